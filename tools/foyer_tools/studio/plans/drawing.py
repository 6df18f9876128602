"""What the tables put on the plans, with the rows that say so."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from foyer.core.errors import FoyerError
from foyer.core.templates import fold
from foyer.core.venue import WalkingPath
from foyer.routes.graph import WITH_STEPS, Restrictions, WalkingGraph
from foyer.screen.files import is_picture
from foyer_tools.studio.authors_tables import open_tables
from foyer_tools.studio.draft import Draft
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Problems, quoted
from foyer_tools.venue_reader.files import Files
from foyer_tools.venue_reader.layouts import KIOSKS, LEXICON, PATHS, WAYPOINTS
from foyer_tools.venue_reader.lexicon import per_cent

Role = Literal["place", "kiosk", "waypoint"]

TABLE_OF: dict[Role, str] = {"place": LEXICON.name, "kiosk": KIOSKS.name, "waypoint": WAYPOINTS.name}
DRAWN = {layout.name: layout for layout in (LEXICON, KIOSKS, WAYPOINTS, PATHS)}


@dataclass(frozen=True)
class Mark:
    """A place, a kiosk or a waypoint. Those that share a name are one, as they are in `paths`."""

    name: str
    role: Role
    rows: tuple[tuple[str, Row], ...]  # each with its table
    map: str = ""  # empty until it has a position
    x: float = 0
    y: float = 0


class Drawing:
    """Raises FoyerError while its tables have errors, since it could then show only part of them."""

    def __init__(self, folder: Path, draft: Draft) -> None:
        self.draft = draft
        self.tables = open_tables(folder, DRAWN)
        sources = {table.source for table in self.tables.values()}
        if errors := [str(error) for error in draft.problems.errors if error.place.source in sources]:
            raise FoyerError("\n".join(errors))
        self._files = Files(folder, Problems())
        self.pictures = sorted(
            name.removeprefix("media/") for name in self._files.names if name.startswith("media/") and is_picture(name)
        )
        rows = [row for row in self.tables["paths"].rows if row["start"]]
        if len(rows) != len(draft.venue.paths):
            raise FoyerError(f"{self.tables['paths'].source}: it was saved just now by another program; try again")
        self.paths: list[tuple[WalkingPath, Row]] = list(zip(draft.venue.paths, rows, strict=True))
        self.marks: dict[str, Mark] = {}
        for role, table in TABLE_OF.items():
            for row in filter(lambda row: row["name"], self.tables[table].rows):
                self._add(role, table, row)
        self.graph = WalkingGraph(draft.venue)

    def mark(self, name: str) -> Mark:
        if not (mark := self.marks.get(fold(name))):
            raise FoyerError(f"{quoted(name)} is no longer in the tables")
        return mark

    def on(self, plan: str) -> list[Mark]:
        return [mark for mark in self.marks.values() if mark.map == plan]

    def floor_of(self, plan: str) -> str:
        """As routes name it, if its points agree."""
        return self._floors.get(plan, "")

    def typed_floor(self, plan: str, table: str) -> str:
        """What that table's rows on this plan have in `floor`, if they agree."""
        typed = {row["floor"] for mark in self.on(plan) for name, row in mark.rows if name == table} - {""}
        return typed.pop() if len(typed) == 1 else ""

    @cached_property
    def place_kinds(self) -> list[str]:
        """The kinds of entry that belong on a plan, the most usual first."""
        lexicon = self.draft.venue.lexicon
        placed = Counter(entry.kind for entry in lexicon if "map" in entry.facts or "floor" in entry.facts)
        usual = [entry.kind for entry in lexicon if fold(entry.kind) == "place"][:1]
        return list(dict.fromkeys([*usual, *(kind for kind, _ in placed.most_common())])) or ["place"]

    def reach(self) -> dict[str, Literal["steps", "none"]]:
        """Of each point that some kiosk reaches only by steps, or not at all, on a day when nothing is closed."""
        graph = self.graph
        starts = [start for kiosk in self.draft.venue.kiosks if (start := graph.number(kiosk.name)) is not None]
        found: dict[str, Literal["steps", "none"]] = {}
        for start in starts:
            anyhow, step_free = (graph.ways_from(start, one) for one in (Restrictions(), Restrictions(WITH_STEPS)))
            for number, point in enumerate(graph.points):
                if anyhow.metres_to(number) == math.inf:
                    found[fold(point.name)] = "none"
                elif step_free.metres_to(number) == math.inf:
                    found.setdefault(fold(point.name), "steps")
        return found | {key: "none" for key in self.marks if starts and graph.number(key) is None}

    @cached_property
    def _floors(self) -> dict[str, str]:
        floors: dict[str, set[str]] = {}
        for point in self.draft.venue.points:
            floors.setdefault(point.map, set()).add(point.floor)
        return {plan: own.pop() for plan, own in floors.items() if len(own) == 1}

    def _add(self, role: Role, table: str, row: Row) -> None:
        name = row["name"].replace("\n", " ")
        known = self.marks.get(fold(name), Mark(name, role, ()))
        mark = replace(known, rows=(*known.rows, (table, row)), role="kiosk" if role == "kiosk" else known.role)
        if not mark.map and row["map"] and row["x"] and row["y"]:
            picture = self._files.picture(row["map"], row.place) or ""
            mark = replace(mark, map=picture, x=float(per_cent(row["x"])), y=float(per_cent(row["y"])))
        self.marks[fold(name)] = mark
