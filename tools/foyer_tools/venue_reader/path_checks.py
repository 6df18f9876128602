"""Names the places that a visitor could not be shown the way to."""

import math
from collections.abc import Iterable, Mapping

from foyer.answering.lookups.routes import FACING
from foyer.core.templates import fold, placeholders
from foyer.core.venue import Venue, WalkingPath
from foyer.routes.graph import WITH_STEPS, Restrictions, WalkingGraph
from foyer_tools.tables.problems import Place, Problems, quoted


def check_paths(venue: Venue, rows: Mapping[Place, WalkingPath], problems: Problems) -> None:
    graph, table = WalkingGraph(venue), Place(next(iter(rows)).source)
    wanted = (found for row in venue.answers for found in placeholders(f"{row.text} {row.child_text}"))
    kinds = {found.kind for found in wanted if found.is_route}
    if not kinds:
        problems.warn(table, "no answer gives a route; put {place.route} into the one that says where a place is")
    entries = [entry for entry in venue.lexicon if "route" not in entry.facts]
    places = {entry.name: graph.number(entry.name) for entry in entries if fold(entry.kind) in kinds}
    places |= {entry.name: point for entry in entries if (point := graph.number(entry.name)) is not None}
    if apart := [name for name, point in places.items() if point is None]:
        problems.warn(table, f"no path leads to {_all(apart)}, which cannot be reached")
    if not venue.kiosks:
        problems.warn(table, "routes start at a kiosk, and the table kiosks has none; add one, and a path from it")
    cut_off: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for kiosk in venue.kiosks:
        if kiosk.facts.get("facing", "up").lower() not in FACING:
            problems.warn(table, f"`facing` of the kiosk {quoted(kiosk.name)} is not one of {', '.join(FACING)}")
        if (start := graph.number(kiosk.name)) is None:
            problems.warn(table, f"no path leaves the kiosk {quoted(kiosk.name)}, so no place can be reached from it")
            continue
        anyhow, step_free = (graph.ways_from(start, one) for one in (Restrictions(), Restrictions(WITH_STEPS)))
        far = {name: point for name, point in places.items() if point is not None}
        far = {name: point for name, point in far.items() if step_free.metres_to(point) == math.inf}
        for how, reached in (("", False), (" without steps", True)):
            if names := tuple(name for name, point in far.items() if (anyhow.metres_to(point) < math.inf) == reached):
                cut_off.setdefault((how, names), []).append(kiosk.name)
    for (how, names), kiosks in cut_off.items():
        problems.warn(table, f"{_all(names)} cannot be reached{how} from the kiosk {_all(kiosks)}")
    _check_floors(graph, rows, problems)


def _check_floors(graph: WalkingGraph, rows: Mapping[Place, WalkingPath], problems: Problems) -> None:
    points, nameless = {point.name: point for point in graph.points}, set[str]()
    for place, path in rows.items():
        start, end = points[path.start], points[path.end]
        for point in (start, end) if path.by != "walk" and start.map != end.map else ():
            if not point.floor and point.map not in nameless:
                nameless.add(point.map)
                cause = f"nothing says which floor {quoted(point.name)} is on"
                problems.warn(place, f"{cause}; fill in `floor` for it, or for a place on its map")


def _all(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))
