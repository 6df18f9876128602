"""Reads the tables `waypoints` and `paths`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import get_args

import rustworkx

from foyer.core.templates import fold
from foyer.core.venue import Entry, Kiosk, Means, Point, WalkingPath
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.venue_reader import typed_dates
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.files import Files
from foyer_tools.venue_reader.layouts import MAX_NAME_LETTERS
from foyer_tools.venue_reader.leftovers import is_the_starters
from foyer_tools.venue_reader.lexicon import per_cent
from foyer_tools.venue_reader.typed_words import in_plain_figures

MAX_METRES = 50_000
MOST_NAMES_GUESSED = 20  # each is compared with every name
FOOT_M = 0.3048

_MEANS: dict[str, Means] = {
    **{means: means for means in get_args(Means)},
    **dict.fromkeys(("walking", "foot", "on foot", "corridor", "path", "door", "level", "bridge"), "walk"),
    **dict.fromkeys(("stair", "steps", "step", "staircase", "stairway"), "stairs"),
    **dict.fromkeys(("lifts", "elevator"), "lift"),
    "slope": "ramp",
    "escalators": "escalator",
}
_METRES = re.compile(r"(\d+(?:[.,]\d*)?|\.\d+) ?(m|metres?|meters?|ft|feet)?")
_ORDINALS = "ground|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\\d+(?:st|nd|rd|th)"
_FLOOR_IN_A_FILES_NAME = re.compile(rf"(?:lower )?(?:{_ORDINALS})(?: floor)?|basement|(?:floor|level) \d+")


@dataclass(frozen=True)
class Paths:
    points: tuple[Point, ...]
    rows: dict[Place, WalkingPath]
    map_shapes: dict[str, float]


def read_paths(
    tables: Mapping[str, list[Row]],
    lexicon: Sequence[Entry],
    kiosks: Sequence[Kiosk],
    cells: Cells,
    files: Files,
    folder: Path,
) -> Paths:
    """The starter's own paths do not hold up an author who has begun to replace its places and maps."""
    if not is_the_starters("paths", tables["paths"]):
        return _read(tables, lexicon, kiosks, cells, files, folder)
    lenient = copy(cells)
    lenient.problems = Problems()
    paths = _read(tables, lexicon, kiosks, lenient, Files(folder, lenient.problems), folder)
    if len(paths.rows) < len(tables["paths"]):
        cause = "is still the starter's, and leads to places that are gone; draw your own, or delete it and waypoints"
        cells.problems.warn(Place(tables["paths"][0].place.source), cause)
        return paths
    return _read(tables, lexicon, kiosks, cells, files, folder)


def _read(
    tables: Mapping[str, list[Row]],
    lexicon: Sequence[Entry],
    kiosks: Sequence[Kiosk],
    cells: Cells,
    files: Files,
    folder: Path,
) -> Paths:
    waypoints = _read_waypoints(tables["waypoints"], cells, files)
    if not tables["paths"]:
        return Paths((), {}, {})
    names = _Names(lexicon, kiosks, waypoints, cells.problems)
    rows = {row.place: path for row in tables["paths"] if (path := _read_path(row, names, cells))}
    joined = dict.fromkeys(fold(name) for path in rows.values() for name in (path.start, path.end))
    for place, waypoint in waypoints.items():
        if fold(waypoint.name) not in joined and not cells.problems.errors:
            cells.problems.warn(place, f"no path leads to the waypoint {quoted(waypoint.name)}")
    points = _with_floors([names.points[key] for key in joined], rows.values(), names.points.values())
    return Paths(tuple(points), rows, _shapes({point.map for point in points if point.spot}, folder, cells.problems))


class _Names:
    """A waypoint, a kiosk and a place that have one name are one point."""

    def __init__(
        self, lexicon: Sequence[Entry], kiosks: Sequence[Kiosk], waypoints: Mapping[Place, Point], problems: Problems
    ) -> None:
        self._problems = problems
        self._guesses = 0
        self.points: dict[str, Point] = {}
        self._apart: set[str] = set()
        for point in (*map(_point_of, lexicon), *map(_point_of, kiosks), *waypoints.values()):
            known = self.points.setdefault(key := fold(point.name), point)
            if known.map and point.map and known.map != point.map:
                self._apart.add(key)
            placed = known if known.spot or not point.map else point
            floor, building = known.floor or point.floor, known.building or point.building
            self.points[key] = replace(placed, name=known.name, floor=floor, building=building)
        owners = Counter(fold(name) for entry in lexicon for name in set(entry.also_called))
        self._other_names = {
            fold(name): fold(entry.name) for entry in lexicon for name in entry.also_called if owners[fold(name)] == 1
        }

    def find(self, written: str, place: Place) -> str | None:
        key = fold(written) if fold(written) in self.points else self._other_names.get(fold(written), "")
        if key in self._apart:
            self._problems.error(place, f"two things on different maps are called {quoted(written)}; rename one")
        elif key:
            return self.points[key].name
        elif written:
            self._guesses += 1
            known = (point.name for point in self.points.values() if self._guesses <= MOST_NAMES_GUESSED)
            advice = suggestion(written, known, "add it to one of them")
            self._problems.error(place, f"{quoted(written)} is not in waypoints, lexicon or kiosks{advice}")
        return None


def _point_of(thing: Entry | Kiosk) -> Point:
    facts = thing.facts
    spot = (float(facts["x"]), float(facts["y"])) if all(map(facts.get, ("map", "x", "y"))) else None
    floor = facts.get("floor") or facts.get("level", "")
    return Point(thing.name, facts.get("map", ""), spot, floor.partition(";")[0].strip(), facts.get("building", ""))


def _read_waypoints(rows: list[Row], cells: Cells, files: Files) -> dict[Place, Point]:
    waypoints: dict[Place, Point] = {}
    first_rows: dict[str, int] = {}
    for row in rows:
        name = cells.name(row, "name", MAX_NAME_LETTERS)
        if (first := first_rows.setdefault(fold(name), row.place.row)) != row.place.row and name:
            cells.problems.error(row.place, f"the waypoint {quoted(name)} is already in row {first}; rename one")
        if (row["x"] or row["y"]) and not (row["map"] and row["x"] and row["y"]):
            cells.problems.error(row.place, "a mark on the map needs all of map, x and y")
        picture = (files.picture(row["map"], row.place) or "") if row["map"] else ""
        x, y = (cells.read(row, axis, per_cent) for axis in "xy")
        spot = (float(x), float(y)) if picture and x and y else None
        waypoints[row.place] = Point(name, picture, spot, cells.text(row, "floor", MAX_NAME_LETTERS))
    return waypoints


def _read_path(row: Row, names: _Names, cells: Cells) -> WalkingPath | None:
    def day(text: str) -> date:
        return cells.dated(text)[0]

    start, end = (names.find(cells.name(row, column, MAX_NAME_LETTERS), row.place) for column in ("start", "end"))
    by, metres = cells.worded(row, "by", _means) or "walk", cells.read(row, "metres", _metres)
    one_way = cells.worded(row, "one_way", _is_one_way) or False
    first, last = cells.read(row, "closed_from", day), cells.read(row, "closed_until", day)
    if first and last and last < first:
        cells.problems.error(row.place, f"closed_until {quoted(row['closed_until'])} is before closed_from")
    if start and start == end:
        cells.problems.error(row.place, f"starts and ends at {quoted(start)}; change one end, or delete the row")
    return WalkingPath(start, end, by, metres, one_way, first, last) if start and end and start != end else None


def _means(text: str) -> Means:
    if (means := _MEANS.get(text.lower().removeprefix("by ").rstrip("."))) is None:
        raise ValueError(f"should be one of {', '.join(get_args(Means))}")
    return means


def _metres(text: str) -> float:
    text = in_plain_figures(text)
    if re.fullmatch(r"[1-9]\d?,\d{3}\D*", text):
        raise ValueError("could be a decimal or thousands; write it with a full stop, or with no comma")
    if not (found := _METRES.fullmatch(text.lower())) or (number := float(found[1].replace(",", "."))) > MAX_METRES:
        raise ValueError(f"should be a length from 0 to {MAX_METRES:,} metres, or empty")
    return number * FOOT_M if found[2] in ("ft", "feet") else number


def _is_one_way(text: str) -> bool:
    word = text.lower().replace("-", " ")
    if word not in typed_dates.YES | typed_dates.NO | {"y", "x", "✓", "one way", "n", "both", "two way", "both ways"}:
        raise ValueError("should be yes, no or empty")
    return word in typed_dates.YES | {"y", "x", "✓", "one way"}


def _with_floors(points: list[Point], paths: Iterable[WalkingPath], everything: Iterable[Point]) -> list[Point]:
    """A point is on the floor, and in the building, of the places that can be walked to from it on its own map."""
    numbers = {point.name: number for number, point in enumerate(points)}
    level: rustworkx.PyGraph[Point, None] = rustworkx.PyGraph()
    level.add_nodes_from(points)
    walks = ((numbers[path.start], numbers[path.end]) for path in paths if path.by == "walk")
    level.add_edges_from_no_data([(one, other) for one, other in walks if points[one].map == points[other].map])
    by_map: dict[str, list[Point]] = {}
    for point in everything:
        by_map.setdefault(point.map, []).append(point)
    of_maps = {name: _shared(own) if name else ("", "") for name, own in by_map.items()}
    for group in rustworkx.connected_components(level):
        own, name = [points[number] for number in group], points[min(group)].map
        floor, building = (near or far for near, far in zip(_shared(own), of_maps[name], strict=True))
        if not any(point.floor for point in by_map[name]):
            floor = _floor_named_by(name)
        # Where the floors that were typed differ, each is kept. Otherwise "2" and "second" are made one.
        for number in group:
            point = points[number]
            points[number] = replace(point, floor=floor or point.floor, building=point.building or building)
            if point.floor and floor_key(point.floor) != floor_key(floor):
                points[number] = replace(points[number], floor=point.floor)
    return points


def _shared(points: Sequence[Point]) -> tuple[str, str]:
    """The floor and the building, each only if all that have one agree."""
    floors = {floor_key(point.floor): point.floor for point in reversed(points) if point.floor}
    buildings = {fold(point.building): point.building for point in points if point.building}
    floor, building = (next(iter(one.values())) if len(one) == 1 else "" for one in (floors, buildings))
    return floor, building


def floor_key(floor: str) -> str:
    bare = re.sub(r"\b(?:the|floor|level)\b|(?<=\d)(?:st|nd|rd|th)\b", "", floor.lower()).strip()
    words = _ORDINALS.split("|")
    return str(words.index(bare)) if bare in words else "0" if bare == "g" else bare


def _floor_named_by(picture: str) -> str:
    words = " ".join(re.findall(r"\d+(?:st|nd|rd|th)?|[a-z]+", Path(picture).stem.lower()))
    return words if _FLOOR_IN_A_FILES_NAME.fullmatch(words) else ""


def _shapes(pictures: set[str], folder: Path, problems: Problems) -> dict[str, float]:
    from foyer_tools.venue_reader.map_shapes import map_shape  # slow to import

    shapes = {}
    for name in sorted(pictures):
        if shape := map_shape(folder / "media" / name):
            shapes[name] = shape
        else:
            cause = "does not show its width and height, so routes on it have no left or right; save it again"
            problems.warn(Place(str(folder / "media" / name)), cause)
    return shapes
