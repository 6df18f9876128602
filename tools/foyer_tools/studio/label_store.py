"""Writes the tables under `studio/`, a step at a time. They are the only record, so undoing outlasts a restart."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.files import replace_file
from foyer.language.text import TextRules
from foyer_tools.studio.history import fingerprint
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.venue_reader.taught import FOLDER, TAUGHT, read_taught, table_path, verdict_of

Cells = dict[str, str]


@dataclass(frozen=True)
class Label:
    seen: str
    question: str  # as corrected; empty for what was garbled or noise
    verdict: str
    id: str


def stamp(paths: Sequence[Path]) -> list[tuple[Path, int, int]]:
    """Changes when one of the files does."""
    return [(path, (status := path.stat()).st_mtime_ns, status.st_size) for path in paths if path.is_file()]


class LabelStore:
    def __init__(self, venue: Path) -> None:
        self._venue = venue
        self._paths = [table_path(venue, name) for name in TAUGHT]
        self._read()

    @property
    def was_edited(self) -> bool:
        """Whether something else has changed the tables."""
        return stamp(self._paths) != self._stamp

    def labels(self, rules: TextRules) -> list[Label]:
        return [_label(row, rules) for row in self._tables["labels"]]

    def steps(self, most: int) -> dict[int, dict[str, list[Cells]]]:
        """The rows of the latest steps by table, newest first."""
        steps = {
            number: {name: list[Cells]() for name in TAUGHT} for number in sorted(self._numbers())[: -most - 1 : -1]
        }
        wanted = {str(number): step for number, step in steps.items()}
        for name, rows in self._tables.items():
            for row in rows:
                if step := wanted.get(row.get("step", "")):
                    step[name].append(row)
        return steps

    def add(self, rows: Mapping[str, Sequence[Cells]]) -> int:
        """Returns the step's number."""
        self._catch_up()
        number = max(self._numbers(), default=0) + 1
        for name in filter(rows.__contains__, TAUGHT):  # an answer goes in before the labels that name it
            if len(self._tables[name]) + len(rows[name]) > TAUGHT[name].max_rows:
                raise FoyerError(
                    f"{table_path(self._venue, name)}: it is at the limit of {TAUGHT[name].max_rows:,} rows"
                )
            self._write(name, self._tables[name] + [row | {"step": str(number)} for row in rows[name]])
        return number

    def undo(self, number: int) -> dict[str, list[Cells]]:
        """Returns the rows that it took out. An answer takes its later labels with it."""
        self._catch_up()
        ids = {row["id"] for row in self._tables["answers"] if row.get("step") == str(number) and row.get("id")}

        def goes(row: Cells) -> bool:
            return row.get("step") == str(number) or row.get("id") in ids

        undone = {name: list(filter(goes, rows)) for name, rows in self._tables.items()}
        if not any(undone.values()):
            raise FoyerError("that step has been undone already")
        for name in filter(undone.get, reversed(TAUGHT)):
            self._write(name, [row for row in self._tables[name] if not goes(row)])
        return undone

    def _numbers(self) -> set[int]:
        written = {row.get("step", "") for rows in self._tables.values() for row in rows}
        return {int(step) for step in written if step.isdecimal() and len(step) < 10}

    def _read(self) -> None:
        self._stamp, self._problems = stamp(self._paths), Problems()
        taught = read_taught(self._venue, self._problems)
        self._tables = {name: [row.cells for row in rows] for name, rows in taught.items()}

    def _catch_up(self) -> None:
        """A table that could not be read whole is never written over."""
        if self.was_edited:
            self._read()
        self._problems.raise_errors()

    def _write(self, name: str, rows: list[Cells]) -> None:
        own = (column.name for column in TAUGHT[name].columns)
        columns = list(dict.fromkeys([*own, *(rows[0] if rows else ())]))  # with any that someone has added
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(columns)
        writer.writerows([_as_text(row.get(column, "")) for column in columns] for row in rows)
        path = table_path(self._venue, name)
        try:
            (self._venue / FOLDER).mkdir(exist_ok=True)
            replace_file(path, text.getvalue().encode("utf-8-sig"), mode=0o666)  # the mark is for Excel
        except OSError as error:
            raise FoyerError(f"{path}: cannot be written ({error.strerror}); is it open in a spreadsheet?") from error
        self._tables[name], self._stamp = rows, stamp(self._paths)


def _label(cells: Cells, rules: TextRules) -> Label:
    row = Row(Place(""), cells)
    return Label(row["seen"] or fingerprint(rules.plain(row["question"])), row["question"], verdict_of(row), row["id"])


def _as_text(cell: str) -> str:
    """A spreadsheet would take it for a formula. The reader drops the apostrophe again, but not from a typed list."""
    return f"'{cell}" if cell.startswith(("=", "+", "@", "-")) and "\n" not in cell else cell
