"""Works out the rows that each thing done on a plan changes."""

from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from foyer.core.errors import FoyerError
from foyer.core.templates import fold
from foyer.core.venue import Means, WalkingPath
from foyer_tools.studio.plans.drawing import TABLE_OF, Drawing, Mark
from foyer_tools.tables.editing.tables import Cells, Change
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import quoted
from foyer_tools.tables.text import tidy
from foyer_tools.venue_reader.layouts import MAX_NAME_LETTERS
from foyer_tools.venue_reader.paths import MAX_METRES

PerCent = Annotated[float, Meta(ge=0, le=100)]
Name = Annotated[str, Meta(max_length=MAX_NAME_LETTERS)]
Facing = Literal["", "up", "down", "left", "right"]

_KEYS = {"lexicon": ("kind", "name"), "kiosks": ("name",), "waypoints": ("name",), "paths": ("start", "end", "by")}
_CALLED: dict[Means, str] = {
    "walk": "Corner",
    "stairs": "Stairs",
    "lift": "Lift",
    "ramp": "Ramp",
    "escalator": "Escalator",
}


@dataclass(frozen=True)
class PathName:
    start: str
    end: str
    by: Means


@dataclass(frozen=True)
class Spot:
    map: str
    x: PerCent
    y: PerCent
    on: PathName | None = None  # a path that is to be parted here


@dataclass(frozen=True)
class PathDetails:
    """Only those that are given change."""

    by: Means | UnsetType = UNSET
    metres: Annotated[float, Meta(gt=0, le=MAX_METRES)] | UnsetType | None = UNSET
    direction: Literal["both", "forwards", "backwards"] | UnsetType = UNSET
    closed_from: date | UnsetType | None = UNSET
    closed_until: date | UnsetType | None = UNSET


class Edit:
    """One step. Each method returns what was done, in words, and leaves the rows' changes in `changes`."""

    def __init__(self, drawing: Drawing) -> None:
        self.changes: list[Change] = []
        self.last = ""  # the name of the point that it ended at
        self._drawing = drawing
        self._taken = set(drawing.marks)
        self._taken |= {fold(name) for entry in drawing.draft.venue.lexicon for name in entry.also_called}

    def place(self, name: str, role: Literal["place", "kiosk"], at: Spot) -> str:
        name, drawing = self._plain(name), self._drawing
        others = {fold(other): entry.name for entry in drawing.draft.venue.lexicon for other in entry.also_called}
        known = drawing.marks.get(fold(name)) or drawing.marks.get(fold(others.get(fold(name), "")) * (role == "place"))
        if known and (known.map or known.role != role):
            where = f"on {known.map}" if known.map else f"the name of a {known.role}"
            raise FoyerError(f"{quoted(known.name)} is already {where}; choose another name")
        if known:
            rows = [(table, row) for table, row in known.rows if table == TABLE_OF[role]]
            table, row = min(rows, key=lambda one: one[1]["kind"] not in drawing.place_kinds)
            self._update(table, row, self._position(at))
        elif role == "place":
            kind, floor = drawing.place_kinds[0], drawing.typed_floor(at.map, "lexicon")
            self._add("lexicon", {"kind": kind, "name": name, "floor": floor} | self._position(at))
        else:
            self._add("kiosks", {"name": name} | self._position(at))
        self.last = known.name if known else name
        self._part(at, self.last)
        return f"placing {self.last}"

    def move(self, name: str, to: Spot) -> str:
        mark = self._drawing.mark(name)
        if mark.map != to.map:
            raise FoyerError(f"{quoted(name)} is no longer on this plan")
        for table, row in mark.rows:
            if row["x"]:
                self._update(table, row, {axis: self._position(to)[axis] for axis in "xy"})
        return f"moving {mark.name}"

    def remove(self, name: str) -> str:
        """A place or a kiosk keeps its row, and loses only its position."""
        mark = self._drawing.mark(name)
        for path, row in self._drawing.paths:
            if fold(mark.name) in (fold(path.start), fold(path.end)):
                self._delete("paths", row)
        for table, row in mark.rows:
            if table == "waypoints":
                self._delete(table, row)
            elif row["x"]:
                self._update(table, row, dict.fromkeys(("map", "x", "y"), ""))
        return f"removing {mark.name}"

    def rename(self, name: str, to: str) -> str:
        mark, to = self._drawing.mark(name), self._plain(to)
        if mark.role != "waypoint":
            raise FoyerError(f"rename {quoted(name)} in its own table, since other tables may name it")
        if fold(to) in self._taken - {fold(name)}:
            raise FoyerError(f"{quoted(to)} is already the name of something; choose another")
        self._update(*mark.rows[0], {"name": to})
        for path, row in self._drawing.paths:
            ends = {"start": path.start, "end": path.end}
            self._update("paths", row, {column: to for column, end in ends.items() if fold(end) == fold(name)})
        self.last = to
        return f"renaming {mark.name}"

    def face(self, name: str, facing: Facing) -> str:
        for table, row in self._drawing.mark(name).rows:
            if table == "kiosks":
                self._update(table, row, {"facing": facing})
        return f"turning {name}"

    def name_floor(self, plan: str, floor: str) -> str:
        marks = self._drawing.on(plan)
        if not (rows := [row for mark in marks for table, row in mark.rows if table == "waypoints"]):
            raise FoyerError("draw a corridor on this plan first, since its corners hold the floor's name")
        for row in rows:
            self._update("waypoints", row, {"floor": tidy(floor)})
        return "naming the floor"

    def join(self, start: str | Spot, end: str | Spot, by: Means) -> str:
        if isinstance(start, Spot) and isinstance(end, Spot) and start.on and start.on == end.on:
            raise FoyerError("those two points are on one path already; click its ends, or somewhere else")
        first, self.last = self._point(start, by), self._point(end, by)
        pair = {fold(first), fold(self.last)}
        if len(pair) == 1:
            raise FoyerError("a path needs two different ends")
        parted = [change.after for change in self.changes if change.table == "paths" and change.after]
        if by == "walk" and any({fold(one["start"]), fold(one["end"])} == pair for one in parted):
            return "adding a corner"
        if any({fold(one.start), fold(one.end)} == pair and one.by == by for one, _ in self._drawing.paths):
            return ""
        cells = {"start": first, "end": self.last, "by": by * (by != "walk"), "one_way": "yes" * (by == "escalator")}
        self._add("paths", cells)
        return "drawing a corridor" if by == "walk" else f"adding the {by}"

    def describe(self, path: PathName, details: PathDetails) -> str:
        old, row = self._path(path)
        cells: Cells = {}
        if details.by is not UNSET:
            cells["by"] = details.by
        if details.metres is not UNSET:
            cells["metres"] = _number(max(details.metres, 0.1)) if details.metres else ""
        if details.direction is not UNSET:
            cells["one_way"] = "yes" * (details.direction != "both")
        if details.direction == "backwards":
            cells |= {"start": row["end"], "end": row["start"]}
        days = {"closed_from": details.closed_from, "closed_until": details.closed_until}
        cells |= {column: str(day or "") for column, day in days.items() if day is not UNSET}
        first, last = (getattr(old, column) if day is UNSET else day for column, day in days.items())
        if first and last and last < first:
            raise FoyerError("the last day on which it is closed is before the first")
        if any(day and not 1970 <= day.year < 2200 for day in (first, last)):
            raise FoyerError("give the year in full, with four digits")
        self._update("paths", row, cells)
        return "changing a path"

    def cut(self, path: PathName) -> str:
        """A corner that is left with no path goes too."""
        old, row = self._path(path)
        self._delete("paths", row)
        others = {end for one, other in self._drawing.paths if other is not row for end in (one.start, one.end)}
        for mark in (self._drawing.mark(end) for end in (old.start, old.end) if end not in others):
            if mark.role == "waypoint" and _is_bare(mark):
                self._delete(*mark.rows[0])
        return "removing a path"

    def _point(self, end: str | Spot, by: Means) -> str:
        if isinstance(end, str):
            return self._drawing.mark(end).name
        name = next(name for number in count(1) if fold(name := f"{_CALLED[by]} {number}") not in self._taken)
        self._taken.add(fold(name))
        floor = self._drawing.typed_floor(end.map, "waypoints")
        self._add("waypoints", {"name": name, **self._position(end), "floor": floor})
        self._part(end, name)
        return name

    def _part(self, at: Spot, name: str) -> None:
        """Both parts keep the path's direction, closures and notes, and they share its length."""
        if not at.on:
            return
        path, row = self._path(at.on)
        start, end = (complex(mark.x, mark.y) for mark in map(self._drawing.mark, (path.start, path.end)))
        share = min(abs(complex(at.x, at.y) - start) / abs(end - start), 1) if end != start else 0.5
        lengths = [{"metres": _number(path.metres * part)} if path.metres else {} for part in (share, 1 - share)]
        self._update("paths", row, {"end": name} | lengths[0])
        self._add("paths", row.cells | {"start": name} | lengths[1])

    def _path(self, name: PathName) -> tuple[WalkingPath, Row]:
        for path, row in self._drawing.paths:
            if PathName(path.start, path.end, path.by) == name:
                return path, row
        raise FoyerError("that path is no longer in the tables")

    def _position(self, spot: Spot) -> Cells:
        if spot.map not in self._drawing.pictures:
            raise FoyerError(f"there is no {quoted(spot.map)} in media")
        return {"map": spot.map, "x": _number(spot.x), "y": _number(spot.y)}

    def _plain(self, typed: str) -> str:
        name = tidy(typed).replace("\n", " ")
        if not self._drawing.draft.language.text.plain(name):
            raise FoyerError("give it a name that a visitor could say")
        return name

    def _add(self, table: str, cells: Cells) -> None:
        self.changes.append(Change(table, None, {name: text for name, text in cells.items() if text}))

    def _delete(self, table: str, row: Row) -> None:
        self.changes.append(Change(table, {name: text for name, text in row.cells.items() if text}, None))

    def _update(self, table: str, row: Row, cells: Cells) -> None:
        if any(row[name] != text for name, text in cells.items()):
            before = {name: row[name] for name in (*_KEYS[table], *cells)}
            self.changes.append(Change(table, before, before | cells))


def _is_bare(mark: Mark) -> bool:
    return not any(
        text for name, text in mark.rows[0][1].cells.items() if name not in ("name", "map", "x", "y", "floor")
    )


def _number(value: float) -> str:
    return f"{round(value, 2):g}"
