"""What the Plans tab can ask for. Each step is saved at once, and remembered so that it can be undone."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from foyer.answering.lookups.routes import try_route
from foyer.core.errors import FoyerError
from foyer.core.files import replace_file
from foyer.core.reply import Route
from foyer.core.templates import fold
from foyer.core.venue import Means
from foyer.routes.graph import ON_THE_LEVEL
from foyer_tools.studio.authors_tables import open_tables
from foyer_tools.studio.plans.drawing import DRAWN, Drawing
from foyer_tools.studio.plans.edits import Edit, Facing, Name, PathDetails, PathName, Spot
from foyer_tools.studio.plans.pictures import picture_of, save_plan
from foyer_tools.studio.teaching import Json
from foyer_tools.studio.workspace import Workspace
from foyer_tools.tables.editing.tables import Change, apply
from foyer_tools.tables.problems import Problems, quoted
from foyer_tools.venue_reader.files import Files

MOST_STEPS = 200

Page = Annotated[int, Meta(ge=1, le=10_000)]


@dataclass(frozen=True)
class Step:
    words: str
    changes: list[Change]


@dataclass
class Steps:
    done: list[Step] = field(default_factory=list)
    undone: list[Step] = field(default_factory=list)
    count: int = 0  # rises with every change to the two lists


class PlanEditor:
    def __init__(self, workspace: Workspace, home: Path) -> None:
        self._workspace = workspace
        self._record = home / "plan-steps.json"
        self._steps = Steps()
        self._drawn: Drawing | None = None
        with suppress(OSError, msgspec.DecodeError):
            self._steps = msgspec.json.decode(self._record.read_bytes(), type=Steps)

    def view(self) -> Json:
        with self._workspace.up_to_date():
            steps = self._steps
            undo, redo = (some[-1].words if some else "" for some in (steps.done, steps.undone))
            history = {"undo": undo, "redo": redo, "as_of": steps.count}
            try:
                return history | _shown(self._drawing(), self._workspace.folder)
            except FoyerError as error:
                return history | {"errors": str(error).splitlines()}

    def picture(self, plan: str) -> str:
        folder = self._workspace.folder
        if not (name := Files(folder, Problems()).on_disk(f"media/{plan}")):
            raise FoyerError(f"there is no {quoted(plan)} in media")
        return picture_of(name, (folder / name).read_bytes()).address

    def preview(self, file: str, content: bytes, page: Page = 1) -> Json:
        picture = picture_of(file, content, page)
        return {"picture": picture.address, "pages": picture.pages}

    def add_plan(self, title: Name, file: str, content: bytes, page: Page = 1) -> str:
        return save_plan(self._workspace.folder, title, picture_of(file, content, page))

    def place(self, name: Name, role: Literal["place", "kiosk"], at: Spot) -> Json:
        return self._do(lambda edit: edit.place(name, role, at))

    def move(self, name: str, to: Spot) -> Json:
        return self._do(lambda edit: edit.move(name, to))

    def remove(self, name: str) -> Json:
        return self._do(lambda edit: edit.remove(name))

    def rename(self, name: str, to: Name) -> Json:
        return self._do(lambda edit: edit.rename(name, to))

    def face(self, name: str, facing: Facing) -> Json:
        return self._do(lambda edit: edit.face(name, facing))

    def name_floor(self, plan: str, floor: Name) -> Json:
        return self._do(lambda edit: edit.name_floor(plan, floor))

    def join(self, start: str | Spot, end: str | Spot, by: Means = "walk") -> Json:
        return self._do(lambda edit: edit.join(start, end, by))

    def describe(self, path: PathName, details: PathDetails) -> Json:
        return self._do(lambda edit: edit.describe(path, details))

    def cut(self, path: PathName) -> Json:
        return self._do(lambda edit: edit.cut(path))

    def undo(self, as_of: int) -> Json:
        return self._reverse(self._steps.done, self._steps.undone, as_of)

    def redo(self, as_of: int) -> Json:
        return self._reverse(self._steps.undone, self._steps.done, as_of)

    def route(self, start: str, end: str, step_free: bool = False, day: date | None = None) -> Route | str:
        with self._workspace.up_to_date():
            draft = self._workspace.draft
        return try_route(draft.venue, draft.language, start, end, step_free=step_free, today=day or date.today())

    def _drawing(self) -> Drawing:
        if not self._drawn or self._drawn.draft is not self._workspace.draft:
            self._drawn = Drawing(self._workspace.folder, self._workspace.draft)
        return self._drawn

    def _do(self, work: Callable[[Edit], str]) -> Json:
        with self._workspace.up_to_date():
            edit = Edit(drawing := self._drawing())
            words = work(edit)
            if edit.changes:
                apply(drawing.tables, edit.changes)
                self._steps.done.append(Step(words, edit.changes))
                self._steps.undone.clear()
                self._remember()
            return self.view() | {"last": edit.last}

    def _reverse(self, source: list[Step], destination: list[Step], as_of: int) -> Json:
        """It needs no drawing, so it works while the tables have errors."""
        with self._workspace.lock:
            if as_of != self._steps.count or not source:
                raise FoyerError("another page has changed the plans meanwhile; look again first")
            changes = [change.reversed() for change in source[-1].changes]
            apply(open_tables(self._workspace.folder, DRAWN), changes)
            destination.append(Step(source.pop().words, changes))
            self._remember()
            return self.view()

    def _remember(self) -> None:
        del self._steps.done[:-MOST_STEPS]
        self._steps.count += 1
        with suppress(OSError):  # a cache may be read-only, and then Undo lasts until the studio stops
            self._record.parent.mkdir(parents=True, exist_ok=True)
            replace_file(self._record, msgspec.json.encode(self._steps))


def _shown(drawing: Drawing, folder: Path) -> Json:
    reach, kinds, graph = drawing.reach(), set(map(fold, drawing.place_kinds)), drawing.graph
    measured = {arc.path: arc.metres for arc in graph.arcs if arc.measured}
    level = (arc for arc in graph.arcs if arc.path.by in ON_THE_LEVEL and graph.offset(arc.start, arc.end))
    scaled = {graph.points[arc.start].map for arc in level if arc.measured}
    used = list(dict.fromkeys(mark.map for mark in drawing.marks.values()))
    sources = {drawing.tables[name].source for name in ("waypoints", "paths")}
    return {
        "errors": [],
        "other_errors": len(drawing.draft.problems.errors),
        "plans": [
            {
                "name": name,
                "used": name in used,
                "floor": drawing.floor_of(name),
                "scaled": name in scaled,
                "edition": str((folder / "media" / name).stat().st_mtime_ns),
            }
            for name in sorted(drawing.pictures, key=[*used, *drawing.pictures].index)
        ],
        "marks": [
            {
                **{name: getattr(mark, name) for name in ("name", "role", "map", "x", "y")},
                "reach": reach.get(key, ""),
                "facing": next((row["facing"].lower() for table, row in mark.rows if table == "kiosks"), ""),
            }
            for key, mark in drawing.marks.items()
            if mark.map
            or mark.role == "kiosk"
            or graph.number(key) is not None
            or any(fold(row["kind"]) in kinds for _, row in mark.rows)
        ],
        "paths": [msgspec.to_builtins(path) | {"length": measured.get(path)} for path, _ in drawing.paths],
        "warnings": [one.cause for one in drawing.draft.problems.warnings if one.place.source in sources],
    }
