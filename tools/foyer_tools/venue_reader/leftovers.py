"""Finds the starter's invented facts in a venue that has taken a name of its own."""

import csv
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

from foyer.core.templates import placeholders
from foyer.core.venue import Settings
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.venue_reader.folder import SETTINGS_FILE

STARTER = Path(__file__).parents[1] / "starter" / "venue"
TRANSLATIONS = STARTER.with_name("translations")
INVENTED_COLUMNS = {"answers": "answer", "lexicon": "about", "events": "description"}
INVENTED_ROWS = {
    "hours": ("place", "days", "opens", "closes"),
    "paths": ("start", "end", "by", "metres"),
    "departures": ("route", "to", "departs", "days"),
}
INVENTED_CALENDAR = "calendars/groups.ics"
TRUE_ANYWHERE = {"my_name", "my_age", "joke"}
INVENTED_TOWN = "Alderwick"
CAUSE = "is still the starter's invention; rewrite it with your own facts, or delete it"


def find_leftovers(
    folder: Path,
    settings: Settings,
    setting_places: Mapping[str, Place],
    tables: Mapping[str, list[Row]],
    file_names: Iterable[str],
    problems: Problems,
) -> None:
    starter = tomllib.loads((STARTER / SETTINGS_FILE).read_text(encoding="utf-8"))
    if settings.name == starter["name"] or settings.name in _translated_names():
        return
    if not set(settings.facts).isdisjoint(starter["facts"]):
        problems.warn(setting_places["facts"], f"one of the facts {CAUSE}")
    for table, column in INVENTED_COLUMNS.items():
        invented = {row[column] for row in _starter_rows(table) if row.get("id") not in TRUE_ANYWHERE}
        for row in tables[table]:
            copied = row[column] in invented and not placeholders(row[column])
            if copied or (INVENTED_TOWN in row[column] and INVENTED_TOWN not in settings.name):
                problems.warn(row.place, f"the {column} {CAUSE}")
    for table in INVENTED_ROWS:
        if is_the_starters(table, tables[table]):
            problems.warn(Place(tables[table][0].place.source), f"this table {CAUSE}")
    for name in (*file_names, INVENTED_CALENDAR):
        original, copy = STARTER / name, folder / name
        same_size = original.is_file() and copy.is_file() and original.stat().st_size == copy.stat().st_size
        if same_size and original.read_bytes() == copy.read_bytes():
            problems.warn(Place(str(copy)), f"this file {CAUSE}")


def _translated_names() -> set[str]:
    return {tomllib.loads(path.read_text(encoding="utf-8"))["name"] for path in TRANSLATIONS.glob(f"*/{SETTINGS_FILE}")}


def _starter_rows(table: str) -> list[dict[str, str]]:
    with (STARTER / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def is_the_starters(table: str, rows: Iterable[Row]) -> bool:
    own, invented = (
        [[row[name] for name in INVENTED_ROWS[table]] for row in one] for one in (rows, _starter_rows(table))
    )
    return own == invented
