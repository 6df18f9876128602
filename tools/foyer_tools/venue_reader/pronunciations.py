"""Reads the table `pronunciations`."""

from foyer.core.venue import Pronunciation
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import quoted
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.layouts import MAX_NAME_LETTERS


def read_pronunciations(rows: list[Row], cells: Cells) -> tuple[Pronunciation, ...]:
    found: dict[str, tuple[int, Pronunciation]] = {}
    for row in (row for row in rows if row["say_as"] or not row.translations):
        word, say_as = cells.name(row, "word", MAX_NAME_LETTERS), cells.name(row, "say_as", MAX_NAME_LETTERS)
        if word and say_as:
            first_row, first = found.setdefault(word.casefold(), (row.place.row, Pronunciation(word, say_as)))
            if first.say_as != say_as:
                cause = f"row {first_row} says {quoted(word)} another way; add a neighbouring word to tell them apart"
                cells.problems.error(row.place, cause)
    return tuple(one for _, one in found.values())
