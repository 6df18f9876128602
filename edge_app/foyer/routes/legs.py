"""Cuts a way into the stretches that a person would tell of, each with the turn at its start."""

import cmath
import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field

from foyer.core.venue import Means
from foyer.routes.graph import ON_THE_LEVEL, Arc, WalkingGraph

STRAIGHT_DEGREES = 30  # a gentler bend is only the corridor's own
FORK_DEGREES = 10  # unless another path goes on as straight
SLIP_OF_THE_HAND = 0.003  # of the map's width: so short a path points nowhere
IN_SIGHT_M = 10.0  # a door this near to the way is a landmark
AHEAD_DEGREES = 45


@dataclass
class Leg:
    by: Means
    arcs: list[Arc] = field(default_factory=list)
    turn: float | None = None  # degrees to the right; None where nothing shows which way the visitor was facing
    heading: complex | None = None  # at its end
    crosses: bool = False  # it ends on another map or floor than it began on

    @property
    def points(self) -> list[int]:
        return [self.arcs[0].start, *(arc.end for arc in self.arcs)]

    @property
    def metres(self) -> float:
        return sum(arc.metres for arc in self.arcs)

    @property
    def measured(self) -> bool:
        return all(arc.measured for arc in self.arcs)


def legs_of(graph: WalkingGraph, arcs: Iterable[Arc], facing: complex | None = None) -> list[Leg]:
    """`facing` is the way that the visitor faces on the first map, if that is known."""
    legs: list[Leg] = []
    for arc in arcs:
        by, last = arc.path.by, legs[-1] if legs else None
        start, end = graph.points[arc.start], graph.points[arc.end]
        offset = graph.offset(arc.start, arc.end) if by in ON_THE_LEVEL else None
        crosses = offset is None and any(
            one and other and one != other for one, other in ((start.map, end.map), (start.floor, end.floor))
        )
        is_slip = offset is not None and abs(offset) < SLIP_OF_THE_HAND
        heading = facing if is_slip else offset
        turn = _degrees(facing, heading) if facing and heading else None
        if last is None or last.by != by:
            goes_on = False
        elif by != "walk":
            goes_on = turn is None or abs(turn) < STRAIGHT_DEGREES
        elif crosses or last.crosses:
            goes_on = False
        elif turn is None:
            goes_on = (facing is None and heading is None) or all(_is_slip(graph, one) for one in last.arcs)
        else:
            goes_on = abs(turn) < STRAIGHT_DEGREES and not _is_fork(graph, arc, turn)
        if not goes_on:
            legs.append(Leg(by, turn=turn))
        legs[-1].arcs.append(arc)
        legs[-1].crosses |= crosses
        legs[-1].heading = facing = heading
    return legs


def landmark_at(graph: WalkingGraph, points: Sequence[int], usable: Container[int]) -> int | None:
    """One of these points, or else a door beside one. The earlier points are preferred."""
    beside = (
        arc.end
        for point in points
        for arc in sorted(graph.touching[point], key=lambda arc: arc.metres)
        if arc.path.by == "walk" and arc.metres <= IN_SIGHT_M and graph.offset(arc.start, arc.end) is not None
        if len(graph.touching[arc.end]) == 1  # a room; anything else may be further along another corridor
    )
    return next((point for candidates in (points, beside) for point in candidates if point in usable), None)


def lies_ahead(graph: WalkingGraph, leg: Leg, point: int) -> bool:
    """As seen from the start of the leg."""
    if point in leg.points:
        return True
    along, towards = graph.offset(leg.arcs[0].start, leg.arcs[0].end), graph.offset(leg.arcs[0].start, point)
    return bool(along and towards and abs(_degrees(along, towards)) <= AHEAD_DEGREES)


def _degrees(before: complex, after: complex) -> float:
    """A map's y runs downwards, so a positive angle is clockwise."""
    return math.degrees(cmath.phase(after / before))


def _is_slip(graph: WalkingGraph, arc: Arc) -> bool:
    offset = graph.offset(arc.start, arc.end)
    return offset is not None and abs(offset) < SLIP_OF_THE_HAND


def _is_fork(graph: WalkingGraph, arc: Arc, turn: float) -> bool:
    """Whether the way bends slightly to one side, and another path runs close by on the other."""
    if abs(turn) < FORK_DEGREES or not (taken := graph.offset(arc.start, arc.end)):
        return False
    others = (graph.offset(other.start, other.end) for other in graph.touching[arc.start] if other.end != arc.end)
    return any(0 < -math.copysign(1, turn) * _degrees(taken, other) < 2 * STRAIGHT_DEGREES for other in others if other)
