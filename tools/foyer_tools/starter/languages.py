"""Gives a new venue's tables and settings their further languages.

Each folder under `translations/` has tables whose rows go with the starter's: by `key`, and then in order.
"""

import csv
import json
import re
import tomllib
from collections.abc import Mapping, Sequence

from foyer.core.errors import FoyerError
from foyer.core.venue import code_of
from foyer_tools.tables.layout import AUTHORS_OWN
from foyer_tools.venue_reader.editions.glossary import is_worded
from foyer_tools.venue_reader.folder import SETTINGS_FILE
from foyer_tools.venue_reader.language_tags import english_name
from foyer_tools.venue_reader.layouts import LAYOUTS
from foyer_tools.venue_reader.leftovers import TRANSLATIONS

Tables = dict[str, list[list[str]]]  # each has its headings, then its rows
Cells = dict[str, str]

_KEYS = {"answers": "id", "questions": "question", "lexicon": "name", "kiosks": "name", "events": "title"}
_NAMING = {"answers": ("kiosk",), "hours": ("place",), "events": ("place",), "paths": ("start", "end")}
_SELDOM_TRANSLATED = ("kind", "show", "place", "word", *AUTHORS_OWN)
_SETTING = r'(?ms)^{name} = (?:"[^\n]*"|\[.*?^\])\n'


def with_empty_columns(tables: Tables, settings: str, languages: Sequence[str]) -> tuple[Tables, str]:
    widened = {}
    for name, (headings, *rows) in tables.items():
        added = [f"{column}:{code_of(tag)}" for tag in languages[1:] for column in _worded(name, headings)]
        widened[name] = [headings + added, *(row + [""] * len(added) for row in rows)]
    listed = f"\n# The first is the default, and the language of the plain columns.\nlanguages = {_toml(languages)}\n"
    return widened, settings + listed


def translated(tables: Tables, settings: str, languages: Sequence[str]) -> tuple[Tables, str]:
    """A language that the starter was not written in gets empty columns."""
    default, *others = map(code_of, languages)
    if default != "en" and not (TRANSLATIONS / default).is_dir():
        advice = "put another language first, or add --blank"
        raise FoyerError(f"the starter venue is not written in {english_name(default)}; {advice}")
    names = {row["key"]: row["name"] for table in ("lexicon", "kiosks") for row in _rows(default, table)}
    widened, settings = with_empty_columns(tables, settings, languages)
    for name, (headings, *rows) in widened.items():
        english = [dict(zip(headings, row, strict=True)) for row in rows] + _only_translated(name, [default, *others])
        versions = {code: _in_language(name, english, code) for code in (default, *others)}
        rows = []
        for at, cells in enumerate(english):
            renamed = {
                column: names.get(cells[column], cells[column]) for column in _NAMING.get(name, ()) if column in cells
            }
            further = {f"{column}:{code}": text for code in others for column, text in versions[code][at].items()}
            rows.append([(cells | renamed | versions[default][at] | further).get(heading, "") for heading in headings])
        widened[name] = [headings, *rows]
    return widened, _translated_settings(settings, default, others)


def _worded(table: str, headings: Sequence[str]) -> list[str]:
    layout = LAYOUTS[table]
    if table == "waypoints":  # their names are never said
        return [heading for heading in headings if heading == "floor"]
    facts = [heading for heading in headings if table in ("lexicon", "kiosks") and is_worded(heading, heading)]
    return [one for one in headings if one in (*layout.translated, *facts) and one not in _SELDOM_TRANSLATED]


def _in_language(table: str, english: list[Cells], code: str) -> list[Cells]:
    if code == "en":
        return [
            {column: cells[column] for column in _worded(table, [one for one in cells if ":" not in one])}
            for cells in english
        ]
    waiting: dict[str, list[Cells]] = {}
    for row in _rows(code, table):
        waiting.setdefault(row.pop("key"), []).append(row)
    return [(waiting.get(cells.get(_KEYS.get(table, ""), "")) or [{}]).pop(0) for cells in english]


def _only_translated(table: str, codes: Sequence[str]) -> list[Cells]:
    """The calendar's event is translated by a row with no dates."""
    is_wanted = table == "events" and codes[0] == "en" and any((TRANSLATIONS / code).is_dir() for code in codes)
    return [{"title": "Knitting Circle", "description": "Needles and wool are provided."}] * is_wanted


def _translated_settings(settings: str, default: str, others: Sequence[str]) -> str:
    english = {name: value for name, value in tomllib.loads(settings).items() if name in ("name", "facts")}
    for name, value in _settings(default).items():
        found = re.search(_SETTING.format(name=name), settings)
        settings = settings.replace(found[0], f"{name} = {_toml(value)}\n") if found else settings
    for code in others:
        for name, value in (english if code == "en" else _settings(code)).items():
            settings += f'"{name}:{code}" = {_toml(value)}\n'
    return settings


def _rows(code: str, table: str) -> list[Cells]:
    if not (path := TRANSLATIONS / code / f"{table}.csv").exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _settings(code: str) -> Mapping[str, str | list[str]]:
    path = TRANSLATIONS / code / SETTINGS_FILE
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def _toml(value: str | Sequence[str]) -> str:
    return json.dumps(value, ensure_ascii=False, indent=4 if len(str(value)) > 80 else None)
