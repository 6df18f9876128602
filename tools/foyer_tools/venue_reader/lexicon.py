"""Reads the two tables whose further columns are facts: `lexicon` and `kiosks`."""

import re

from foyer.core.templates import STANDALONE_NAMES, fold
from foyer.core.venue import Entry, Kiosk
from foyer.language.text import TextRules
from foyer_tools.tables.layout import Layout, Row
from foyer_tools.tables.problems import quoted
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.files import Files
from foyer_tools.venue_reader.layouts import KIOSKS, LEXICON, MAX_ANSWER_LETTERS, MAX_NAME_LETTERS
from foyer_tools.venue_reader.typed_words import in_plain_figures


def read_lexicon(rows: list[Row], cells: Cells, files: Files, rules: TextRules) -> list[Entry]:
    entries: list[Entry] = []
    spellings: dict[str, str] = {}
    first_rows: dict[tuple[str, str], int] = {}
    for row in rows:
        kind, name = cells.name(row, "kind", MAX_NAME_LETTERS).rstrip("."), cells.name(row, "name", MAX_NAME_LETTERS)
        if not kind or not name:
            continue
        if fold(kind) not in spellings and not _can_be_named(kind):
            cells.problems.warn(row.place, f"answers cannot refer to the kind {quoted(kind)}; choose another word")
        kind = spellings.setdefault(fold(kind), kind)
        if not rules.plain(name):
            cells.problems.error(row.place, f"the name {quoted(name)} has no words that a visitor could say")
        elif (first := first_rows.setdefault((kind, name.casefold()), row.place.row)) != row.place.row:
            cells.problems.error(row.place, f"the {kind} {quoted(name)} is already in row {first}; merge the two")
        also_called, say_as = other_names(row, cells, rules), cells.text(row, "say_as", MAX_NAME_LETTERS)
        entries.append(Entry(kind, name, also_called, say_as, read_facts(row, LEXICON, cells, files)))
    return entries


def other_names(row: Row, cells: Cells, rules: TextRules) -> tuple[str, ...]:
    cell = cells.text(row, "also_called", MAX_ANSWER_LETTERS).replace("；", ";")
    names = tuple(filter(rules.plain, map(str.strip, re.split("[;\n]" if ";" in cell else "[,|\n、，]", cell))))
    if any(len(name) > MAX_NAME_LETTERS for name in names):
        cells.problems.error(row.place, f"a name in also_called is longer than {MAX_NAME_LETTERS} letters")
    return names


def read_kiosks(rows: list[Row], cells: Cells, files: Files) -> list[Kiosk]:
    kiosks: list[Kiosk] = []
    first_rows: dict[str, int] = {}
    for row in rows:
        if name := cells.name(row, "name", MAX_NAME_LETTERS):
            if (first := first_rows.setdefault(fold(name), row.place.row)) != row.place.row:
                cells.problems.error(row.place, f"the kiosk {quoted(name)} is already in row {first}; merge the two")
            kiosks.append(Kiosk(name, read_facts(row, KIOSKS, cells, files)))
    return kiosks


def _can_be_named(kind: str) -> bool:
    return fold(kind) not in map(fold, (*STANDALONE_NAMES, "kiosk")) and not re.search("[.{}]", kind)


def read_facts(row: Row, layout: Layout, cells: Cells, files: Files) -> dict[str, str]:
    own = {column.name for column in layout.columns}
    filled = (name for name in row.cells if row[name] and name not in own)
    facts = {name: cells.text(row, name, MAX_ANSWER_LETTERS).replace("；", ";") for name in filled}
    for column in [name for name in facts if name == "map" or (layout is KIOSKS and name.endswith("_map"))]:
        facts[column] = files.picture(facts[column], row.place) or ""
        x, y = (column.removesuffix("map") + axis for axis in "xy")
        if (x in facts) != (y in facts):
            cells.problems.error(row.place, f"a mark on the map needs both {x} and {y}")
        facts |= {axis: cells.read(row, axis, per_cent) or "" for axis in (x, y) if axis in facts}
    return facts


def per_cent(text: str) -> str:
    number = in_plain_figures(text).removesuffix("%").strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", number) or float(number) > 100:
        raise ValueError("should be from 0 to 100: the per cent from the map's left for x, and from its top for y")
    return f"{float(number):g}"
