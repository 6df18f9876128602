"""Writes a new venue: the starter, an invented community centre that uses every feature, or a blank one."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer_tools.starter.languages import translated, with_empty_columns
from foyer_tools.venue_reader import read_folder
from foyer_tools.venue_reader.editions.progress import review_translations
from foyer_tools.venue_reader.files import HOMES
from foyer_tools.venue_reader.folder import SETTINGS_FILE, is_litter
from foyer_tools.venue_reader.layouts import LAYOUTS
from foyer_tools.venue_reader.leftovers import STARTER

BLANK_SETTINGS = Path(__file__).with_name("blank.toml")
WORKBOOK = "venue.xlsx"

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_RELATIVE_DATE = re.compile(r"<([a-z]+|\d\d-\d\d)(?:\+(\d+))?>")  # <today+7>, <sat> or <12-25>: the next such day


def write_starter(
    folder: Path, *, xlsx: bool = False, blank: bool = False, today: date | None = None, languages: Sequence[str] = ()
) -> None:
    """Notices and events are dated from `today`, so that they are current."""
    refuse_other_files(folder)
    if blank:
        tables = {name: [[column.name for column in layout.columns]] for name, layout in LAYOUTS.items()}
        contents = {SETTINGS_FILE: BLANK_SETTINGS.read_bytes()}
    else:
        tables = {name: starter_table(name, today or date.today()) for name in LAYOUTS}
        others = (path for path in STARTER.rglob("*") if path.is_file() and path.suffix != ".csv")
        contents = {path.relative_to(STARTER).as_posix(): path.read_bytes() for path in others}
    if languages:
        settings = contents[SETTINGS_FILE].decode()
        tables, settings = (with_empty_columns if blank else translated)(tables, settings, languages)
        contents[SETTINGS_FILE] = settings.encode()
    if xlsx:
        from foyer_tools.starter.workbook import workbook_bytes

        contents[WORKBOOK] = workbook_bytes(tables)
    else:
        contents |= {f"{name}.csv": _csv_bytes(rows) for name, rows in tables.items()}
    write_files(folder, contents)
    if languages and not blank:
        review_translations(read_folder(folder))  # so that the first edit of an original is noticed


def write_files(folder: Path, contents: dict[str, bytes]) -> None:
    for home in HOMES:
        (folder / home).mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(content)


def starter_table(name: str, today: date) -> list[list[str]]:
    """Its headings, then its rows."""
    text = (STARTER / f"{name}.csv").read_text(encoding="utf-8")
    dated = _RELATIVE_DATE.sub(lambda found: str(_next(found[1], today) + timedelta(int(found[2] or 0))), text)
    return list(csv.reader(io.StringIO(dated)))


def _next(name: str, today: date) -> date:
    days = (today + timedelta(ahead) for ahead in range(366))
    return next(day for day in days if name in ("today", _WEEKDAYS[day.weekday()], f"{day:%m-%d}"))


def _csv_bytes(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles "Café" and "£"


def refuse_other_files(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise FoyerError(f"{folder}: a file is in the way; a venue is a folder, so choose another name")
    if folder.is_dir() and (other := next((path for path in folder.iterdir() if not is_litter(path)), None)):
        raise FoyerError(f"{folder}: already holds {other.name}, and nothing is overwritten; choose a new folder")
