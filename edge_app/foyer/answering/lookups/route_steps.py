"""Tells each leg of a way as one short sentence. A left or a right is said only where the map shows one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from foyer.core.venue import Means
from foyer.language.statements import Name, Statement, Value
from foyer.language.ways import WayCues
from foyer.routes.graph import WalkingGraph
from foyer.routes.legs import FORK_DEGREES, IN_SIGHT_M, STRAIGHT_DEGREES, Leg, landmark_at, lies_ahead

TURN_DEGREES, SHARP_DEGREES, BACK_DEGREES = 55, 140, 172
SHORTEST_SAID_M = 8


@dataclass(frozen=True)
class Told:
    """A step that is not yet in words."""

    statement: Statement
    by: Means
    map: str
    line: tuple[tuple[float, float], ...]


class StepTeller:
    def __init__(self, graph: WalkingGraph, names: Mapping[int, Name], cues: WayCues) -> None:
        """`names` is of the points that a visitor would find a sign for."""
        self._graph = graph
        self._names = names
        self._cues = cues
        # "Go past the lift" is too easily heard as "go to the lift".
        self._landmarks = {
            point
            for point, name in names.items()
            if all(arc.path.by == "walk" for arc in graph.touching[point]) and not cues.means_named(name.text)
        }

    def steps(self, legs: Sequence[Leg], goal: Name) -> Iterator[Told]:
        unused = self._landmarks - {legs[0].arcs[0].start, legs[-1].arcs[-1].end}
        for leg, following in zip(legs, [*legs[1:], None], strict=True):
            if leg.by != "walk" or leg.crosses:
                statement = self._change(leg, unused)
            elif following is None and (side := self._side(leg)) and leg is not legs[0]:
                statement = Statement(f"routes.on-your-{side}", place=goal)
            else:
                statement = self._walk(leg, following, goal, unused)
            yield self._told(statement, leg.by, leg.points[:1] if leg.crosses else leg.points)
        if legs[-1].by != "walk" or legs[-1].crosses:
            yield self._told(Statement("routes.arrive", goal=goal), "walk", legs[-1].points[-1:])

    def floor_of(self, point: int) -> Statement | None:
        return self._cues.floor(floor) if (floor := self._graph.points[point].floor) else None

    def _walk(self, leg: Leg, following: Leg | None, goal: Name, unused: set[int]) -> Statement:
        turn, points = self._turn(leg, unused), leg.points
        to: Value = goal if following is None else None
        if following and following.by != "walk":
            named = self._names.get(points[-1])
            is_its_name = named and self._cues.means_named(named.text) == following.by
            to = named if is_its_name else Statement(f"routes.the.{following.by}")
        elif leg.turn is None and following and points[-1] in unused:
            to = self._take(points[-1], unused)
        passed = landmark_at(self._graph, points[-2:0:-1], unused)
        far: Statement | None = None
        if leg.measured and leg.metres >= SHORTEST_SAID_M:
            far = Statement("routes.far", count=_rounded(leg.metres))
        elif leg.measured and to is None and passed is None:
            far = Statement("routes.not-far")
        if leg.turn is None and to is None and passed is None:
            ahead = landmark_at(self._graph, points[-1:], unused)
            if ahead is not None and lies_ahead(self._graph, leg, ahead):
                return Statement("routes.go-towards", far=far, place=self._names[ahead])
            ways_on = (self._graph.offset(arc.start, arc.end) for arc in self._graph.touching[points[0]])
            has_choice = leg.heading and sum(map(bool, ways_on)) > 1
            return Statement("routes.follow-the-map" if has_choice else "routes.go-on", far=far)
        past: Statement | None = None
        if passed is not None:  # "ten metres past the Café" would mean beyond it
            past = Statement("routes.passing" if far else "routes.past", place=self._take(passed, unused))
        if turn and not (far or past or to):
            return Statement("routes.only-turn", turn=turn)
        end = Statement("routes.on-to" if far and past else "routes.to", place=to) if to else None
        form = "turn-and-go" if turn else "go" if leg.turn is None else "go-straight"
        return Statement(f"routes.{form}", turn=turn, far=far, past=past, to=end)

    def _change(self, leg: Leg, unused: set[int]) -> Statement:
        """Of floor, of building or of map."""
        start, end = (self._graph.points[point] for point in (leg.points[0], leg.points[-1]))
        where: Statement | None = None
        if end.building and end.building != start.building:
            where = Statement("routes.to", place=Name(end.building, definite=True))
        elif end.floor and end.floor != start.floor and (start.floor or leg.by != "walk" or start.map):
            below, above = self._cues.height(start.floor), self._cues.height(end.floor)
            is_plain = below is None or above is None or below == above or leg.by == "walk"
            way = "to" if is_plain else "up-to" if (above or 0) > (below or 0) else "down-to"
            where = Statement(f"routes.{way}", place=self._cues.floor(end.floor))
        elif leg.points[-1] in unused:
            where = Statement("routes.to", place=self._take(leg.points[-1], unused))
        elif leg.crosses:
            where = Statement("routes.to-next-map" if leg.by == "walk" else "routes.to-floor-on-map")
        if leg.by == "walk":
            return Statement("routes.carry-on", where=where)
        turn, means = self._turn(leg, unused), Statement(f"routes.the.{leg.by}")
        return Statement("routes.turn-and-take" if turn else "routes.take", turn=turn, means=means, where=where)

    def _turn(self, leg: Leg, unused: set[int]) -> Statement | None:
        if leg.turn is None:
            return None
        side, size = "right" if leg.turn > 0 else "left", abs(leg.turn)
        if size < (FORK_DEGREES if leg.by == "walk" else STRAIGHT_DEGREES):
            return None
        sharpness = "bear" if size < TURN_DEGREES else "turn" if size < SHARP_DEGREES else "sharp"
        corner = landmark_at(self._graph, leg.points[:1], unused - set(leg.points[1:]))
        at = None if corner is None else Statement("routes.at", place=self._take(corner, unused))
        return Statement(f"routes.turn.{'back' if size > BACK_DEGREES else f'{sharpness}-{side}'}", at=at)

    def _side(self, leg: Leg) -> str | None:
        """Of a goal whose door is beside the way."""
        if leg.turn is None or len(leg.arcs) > 1 or leg.metres > IN_SIGHT_M:
            return None
        return ("right" if leg.turn > 0 else "left") if TURN_DEGREES <= abs(leg.turn) < SHARP_DEGREES else None

    def _take(self, point: int, unused: set[int]) -> Name:
        unused.discard(point)
        return self._names[point]

    def _told(self, statement: Statement, by: Means, numbers: Sequence[int]) -> Told:
        points = [point for point in map(self._graph.points.__getitem__, numbers) if point.spot]
        name = points[0].map if points else ""
        return Told(statement, by, name, tuple(point.spot for point in points if point.spot and point.map == name))


def _rounded(metres: float) -> int:
    step = 5 if metres < 30 else 10 if metres < 200 else 50
    return step * round(metres / step)
