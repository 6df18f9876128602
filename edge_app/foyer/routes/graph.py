"""A venue's paths as a graph, with each one's length, and the shortest ways from any point."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from statistics import median
from typing import NamedTuple

import rustworkx

from foyer.core.templates import fold
from foyer.core.venue import Means, Point, Venue, WalkingPath

WITH_STEPS: frozenset[Means] = frozenset({"stairs", "escalator"})
ON_THE_LEVEL: frozenset[Means] = frozenset({"walk", "ramp"})
# These stand in for lengths that nobody gave. They choose between ways, and are never said.
USUAL_MAP_WIDTH_M = 50.0
USUAL_M: dict[Means, float] = {"walk": 10, "ramp": 15, "stairs": 12, "escalator": 10, "lift": 20}
SHORTEST_M = 0.001  # so that walking back along a way always gets nearer to its start
SEARCHES_REMEMBERED = 16


class Arc(NamedTuple):
    """A path, in one of its directions."""

    start: int
    end: int
    path: WalkingPath
    metres: float
    measured: bool  # the length was given, or comes from the scale of its own map


@dataclass(frozen=True)
class Restrictions:
    barred: frozenset[Means] = frozenset()
    closed: frozenset[WalkingPath] = frozenset()


class Ways:
    """The shortest from one point."""

    def __init__(self, graph: "WalkingGraph", start: int, lengths: Mapping[int, float], costs: list[float]) -> None:
        self._graph = graph
        self._start = start
        self._lengths = lengths
        self._costs = costs

    def metres_to(self, point: int) -> float:
        """Infinite where there is no way."""
        if point == self._start:
            return 0.0
        return self._lengths[point] if point in self._lengths else math.inf  # noqa: SIM401 (it is not a dict)

    def nearest(self, points: Iterable[int]) -> int | None:
        best = min(points, key=self.metres_to, default=None)
        return best if best is not None and self.metres_to(best) < math.inf else None

    def arcs_to(self, point: int) -> list[Arc]:
        """The point must be within reach. Tracing one way back is far quicker than having the search keep them all."""
        arcs, walked = self._graph.arcs, []
        while point != self._start:
            last = min(self._graph.arriving[point], key=lambda at: self.metres_to(arcs[at].start) + self._costs[at])
            walked.append(arcs[last])
            point = arcs[last].start
        return walked[::-1]


class WalkingGraph:
    """Points are known by their place in `points`."""

    def __init__(self, venue: Venue) -> None:
        self.points = venue.points
        self._shapes = venue.map_shapes
        self._numbers = {fold(point.name): number for number, point in enumerate(self.points)}
        self.arcs = list(self._arcs(venue.paths))
        self.arriving: list[list[int]] = [[] for _ in self.points]
        self.touching: list[list[Arc]] = [[] for _ in self.points]  # each starts there, whichever way it may be walked
        self._closable: dict[WalkingPath, list[int]] = {}
        for at, arc in enumerate(self.arcs):
            self.arriving[arc.end].append(at)
            self.touching[arc.start].append(arc)
            if arc.path.one_way:
                self.touching[arc.end].append(arc._replace(start=arc.end, end=arc.start))
            if arc.path.closed_from or arc.path.closed_until:
                self._closable.setdefault(arc.path, []).append(at)
        self._graph: rustworkx.PyDiGraph[None, int] = rustworkx.PyDiGraph()
        self._graph.add_nodes_from([None] * len(self.points))
        self._graph.add_edges_from([(arc.start, arc.end, at) for at, arc in enumerate(self.arcs)])
        self._open_costs = cache(self._costs_without)
        self.ways_from = lru_cache(SEARCHES_REMEMBERED)(self._search)

    def number(self, name: str) -> int | None:
        return self._numbers.get(fold(name))

    def closed_between(self, first: date, last: date) -> frozenset[WalkingPath]:
        """The paths that are closed on any of these days."""
        return frozenset(
            path
            for path in self._closable
            if (path.closed_from or date.min) <= last and first <= (path.closed_until or date.max)
        )

    def offset(self, start: int, end: int) -> complex | None:
        """Rightwards and downwards, in widths of the map. None unless both points are on one floor of one map."""
        one, other = self.points[start], self.points[end]
        if not (one.spot and other.spot) or one.map != other.map or one.map not in self._shapes:
            return None
        if _are_on_different_floors(one, other):
            return None
        return complex(other.spot[0] - one.spot[0], (other.spot[1] - one.spot[1]) * self._shapes[one.map]) / 100

    def joined_by(self, point: int, means: Means) -> list[int]:
        """Such as every door of one lift."""
        found = [point]
        for one in found:
            found += {arc.end for arc in self.touching[one] if arc.path.by == means}.difference(found)
        return found

    def _search(self, start: int, restrictions: Restrictions) -> Ways:
        costs = self._open_costs(restrictions.barred).copy()
        for path in restrictions.closed:
            for at in self._closable[path]:
                costs[at] = math.inf
        lengths = rustworkx.digraph_dijkstra_shortest_path_lengths(self._graph, start, costs.__getitem__)
        return Ways(self, start, lengths, costs)

    def _costs_without(self, barred: frozenset[Means]) -> list[float]:
        return [math.inf if arc.path.by in barred else max(arc.metres, SHORTEST_M) for arc in self.arcs]

    def _arcs(self, paths: Iterable[WalkingPath]) -> Iterator[Arc]:
        drawn: list[tuple[WalkingPath, int, int, float | None]] = []
        ratios: dict[str, list[float]] = {}
        for path in paths:
            start, end = self._numbers[fold(path.start)], self._numbers[fold(path.end)]
            offset = self.offset(start, end) if path.by in ON_THE_LEVEL else None
            drawn.append((path, start, end, None if offset is None else abs(offset)))
            if offset and path.metres:
                ratios.setdefault(self.points[start].map, []).append(path.metres / abs(offset))
        widths = {name: median(own) for name, own in ratios.items()}
        usual_width = median(widths.values()) if widths else USUAL_MAP_WIDTH_M
        for path, start, end, length in drawn:
            name = self.points[start].map
            if path.metres is not None:
                metres, measured = path.metres, True
            elif length is not None:
                metres, measured = length * widths.get(name, usual_width), name in widths
            else:
                metres, measured = USUAL_M[path.by], False
            yield Arc(start, end, path, metres, measured)
            if not path.one_way:
                yield Arc(end, start, path, metres, measured)


def _are_on_different_floors(one: Point, other: Point) -> bool:
    return bool(one.floor and other.floor) and one.floor != other.floor
