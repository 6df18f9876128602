"""Writes the tables under `studio/`, a step at a time. They are the only record, so undoing outlasts a restart."""

import csv
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from foyer.core.bundle import checksum
from foyer.core.errors import FoyerError
from foyer.core.files import replace_file
from foyer.core.venue import code_of
from foyer.language.language import Language
from foyer_tools.studio.history import fingerprint, language_in
from foyer_tools.tables.editing.csv_cells import as_cell
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.venue_reader.taught import (
    EDITED,
    FOLDER,
    LANGUAGE,
    TAUGHT,
    WORDING,
    as_last_edited,
    read_taught,
    table_path,
    verdict_of,
)

WITHHELD = "withheld.txt"
LINKED = ("labels", "needs")  # the tables whose rows name an answer

Cells = dict[str, str]


@dataclass(frozen=True)
class Label:
    seen: str
    question: str  # as corrected; empty for what was garbled or noise
    verdict: str
    id: str
    wording: str = ""
    step: str = ""
    language: str = ""  # its code; empty for the default one


def stamp(paths: Sequence[Path]) -> list[tuple[Path, int, int, int, int]]:
    """A quick sign that one of the files has changed, even if it kept its date."""
    statuses = {path: path.stat() for path in paths if path.is_file()}
    return [(path, one.st_mtime_ns, one.st_ctime_ns, one.st_ino, one.st_size) for path, one in statuses.items()]


def step_of(row: Cells) -> int | None:
    step = row.get("step", "")
    return int(step) if step.isdecimal() and len(step) < 10 else None


class LabelStore:
    def __init__(self, venue: Path) -> None:
        self._venue = venue
        self._paths = [table_path(venue, name) for name in TAUGHT]
        self._highest = 0  # a number is not given twice, or Undo on an old page would take out a new step
        self.read()

    @property
    def edition(self) -> str:
        """Names what the tables hold now."""
        return "".join(checksum(path)[:12] for path in self._paths if path.is_file())

    @property
    def is_readable(self) -> bool:
        return not self._problems.errors

    @property
    def was_edited(self) -> bool:
        """Whether something else has changed the tables."""
        return stamp(self._paths) != self._stamp

    def labels(self, default: Language) -> list[Label]:
        return [_label(row, default) for row in self._tables["labels"]]

    def answers(self) -> list[Cells]:
        """Each as it was last edited."""
        rows = as_last_edited(Row(Place(""), cells) for cells in self._tables["answers"])
        return [row.cells for row in rows if row["answer"]]

    def rulings(self) -> list[Cells]:
        return self._tables["needs"]

    def linked_ids(self) -> set[str]:
        """Those that a label or a ruling names, in small letters."""
        return {row.get("id", "").casefold() for name in LINKED for row in self._tables[name]}

    def steps_with_new_answers(self) -> set[int]:
        return {step for row in self._tables["answers"] if not row.get(EDITED) and (step := step_of(row))}

    def withheld(self) -> set[str]:
        """The fingerprints of questions whose words staff have corrected. No step brings those words back."""
        path = self._venue / FOLDER / WITHHELD
        return set(path.read_text(encoding="utf-8", errors="replace").split()) if path.exists() else set()

    def withhold(self, seen: Sequence[str]) -> None:
        self._save(
            self._venue / FOLDER / WITHHELD, "".join(f"{one}\n" for one in sorted({*self.withheld(), *seen})).encode()
        )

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

    def add(self, rows: Mapping[str, Sequence[Cells]], relink: Callable[[Cells], Cells]) -> int:
        """Returns the step's number. `relink` brings each label and ruling up to date with its answer."""
        self._catch_up()
        number = self._highest + 1
        for name in rows:
            if len(self._tables[name]) + len(rows[name]) > TAUGHT[name].max_rows:
                raise FoyerError(
                    f"{table_path(self._venue, name)}: it is at the limit of {TAUGHT[name].max_rows:,} rows"
                )
        self._highest = number
        for name in filter(rows.__contains__, TAUGHT):  # an answer goes in before the labels that name it
            table = self._tables[name] + [row | {"step": str(number)} for row in rows[name]]
            self._write(name, list(map(relink, table)) if name in LINKED else table)
        return number

    def undo(self, number: int) -> dict[str, list[Cells]]:
        """Returns the rows that it took out. A new answer takes its later edits and labels with it."""
        self._catch_up()
        written = (row for row in self._tables["answers"] if row.get("step") == str(number) and not row.get(EDITED))
        ids = {row["id"] for row in written if row.get("id")}

        def goes(row: Cells) -> bool:
            return row.get("step") == str(number) or row.get("id") in ids

        undone = {name: list(filter(goes, rows)) for name, rows in self._tables.items()}
        if not any(undone.values()):
            raise FoyerError("that step has been undone already")
        for name in filter(undone.get, reversed(TAUGHT)):
            self._write(name, [row for row in self._tables[name] if not goes(row)])
        return undone

    def _numbers(self) -> set[int]:
        return {step for rows in self._tables.values() for row in rows if (step := step_of(row)) is not None}

    def read(self) -> None:
        self._stamp, self._problems = stamp(self._paths), Problems()
        taught = read_taught(self._venue, self._problems)
        self._tables = {name: [row.cells for row in rows] for name, rows in taught.items()}
        self._highest = max([self._highest, *self._numbers()])

    def _catch_up(self) -> None:
        """A table that could not be read whole is never written over."""
        if self.was_edited:
            self.read()
        self._problems.raise_errors()

    def _write(self, name: str, rows: list[Cells]) -> None:
        own = (column.name for column in TAUGHT[name].columns)
        columns = list(dict.fromkeys([*own, *(rows[0] if rows else ())]))  # with any that someone has added
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(columns)
        writer.writerows([as_cell(row.get(column, "")) for column in columns] for row in rows)
        self._save(table_path(self._venue, name), text.getvalue().encode("utf-8-sig"))  # the mark is for Excel
        self._tables[name], self._stamp = rows, stamp(self._paths)

    def _save(self, path: Path, content: bytes) -> None:
        try:
            path.parent.mkdir(exist_ok=True)
            replace_file(path, content, mode=0o666)
        except OSError as error:
            raise FoyerError(f"{path}: cannot be written ({error.strerror}); is it open in a spreadsheet?") from error


def _label(cells: Cells, default: Language) -> Label:
    row = Row(Place(""), cells)
    seen = row["seen"] or fingerprint(language_in(row[LANGUAGE], default).text.plain(row["question"]))
    return Label(seen, row["question"], verdict_of(row), row["id"], row[WORDING], row["step"], code_of(row[LANGUAGE]))
