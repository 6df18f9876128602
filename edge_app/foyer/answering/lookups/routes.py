"""Finds the way that a visitor asks for, or why there is none."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from foyer.answering.lookups.names import Names
from foyer.answering.lookups.results import Found, NotKnown, Walk
from foyer.answering.lookups.route_steps import StepTeller
from foyer.core.reply import Route, Step
from foyer.core.templates import fold
from foyer.core.venue import Entry, Kiosk, Means, Venue
from foyer.language.language import Language
from foyer.language.statements import DateRange, Day, Filling, Name, Statement
from foyer.language.wording import Wording
from foyer.routes.graph import WITH_STEPS, Arc, Restrictions, WalkingGraph
from foyer.routes.legs import legs_of
from foyer.understanding.question import WayAsked
from foyer.understanding.way_reader import KIOSK

MOST_STEPS_SAID, STEPS_SAID_OF_MORE = 10, 6
FACING = {"up": -1j, "down": 1j, "left": -1 + 0j, "right": 1 + 0j}  # on the map
_LIFT: frozenset[Means] = frozenset({"lift"})


@dataclass(frozen=True)
class When:
    """The days on which a way must be open."""

    first: date
    last: date
    today: date | None  # None: the clock cannot be trusted, so it may be any of those days


class Routes:
    def __init__(self, venue: Venue, language: Language, names: Names, kiosk: Kiosk | None) -> None:
        self.kiosk = kiosk  # where routes start
        self._venue = venue
        self._names = names
        self._cues = language.ways

    @cached_property
    def graph(self) -> WalkingGraph:
        return WalkingGraph(self._venue)

    def leads_to(self, entry: Entry) -> bool:
        return self._start(WayAsked()) is not None and self.graph.number(entry.name) is not None

    def nearest_first(self, entries: Sequence[Entry], asked: WayAsked, when: When) -> list[Entry] | None:
        """Those that can be reached as the visitor wishes come first. None if the paths lead to none of them."""
        start, points = self._start(asked), {entry: self._goals(entry) for entry in entries}
        if start is None or not any(points.values()):
            return None
        ways = self.graph.ways_from(start, self._restrictions(asked, when))
        return sorted(
            entries, key=lambda entry: (not points[entry], min(map(ways.metres_to, points[entry] or [start])))
        )

    def look_up(self, goal: Entry, asked: WayAsked, when: When) -> Found | NotKnown:
        if goal.kind == KIOSK and not goal.name and self.kiosk:  # the way back
            goal = Entry(KIOSK, self.kiosk.name)
        start, goals, name = self._start(asked), self._goals(goal), self._name(goal)
        if not goals:
            return NotKnown((Statement("routes.none-known", place=name),), "no-route")
        if start is None:
            named = asked.start or asked.unknown_start
            return NotKnown((Statement("routes.none-from-there" if named else "routes.none-from-here"),), "no-route")
        if start in goals:
            there = Statement("routes.same-place" if asked.start else "routes.already-there", place=name)
            return Found(Filling(there, sentences=(there,)), places=(goal,))
        wanted = self._restrictions(asked, when)
        for restrictions, remarks in self._attempts(wanted, asked, when):
            if arcs := self._arcs(start, goals, restrictions):
                remarks += self._closures(start, goals, arcs, restrictions, when)
                return self._found(arcs, goal, asked, remarks)
        return NotKnown(tuple(self._why_not(start, goals, name, wanted, when)), "no-route")

    def _attempts(
        self, wanted: Restrictions, asked: WayAsked, when: When
    ) -> Iterator[tuple[Restrictions, list[Statement]]]:
        """What to settle for, in turn."""
        if asked.shuns_lifts:
            yield replace(wanted, barred=wanted.barred | _LIFT), []
        remarks = [Statement("routes.needs-the-lift")] if asked.shuns_lifts else []
        yield wanted, remarks
        if when.today is None:
            yield replace(wanted, closed=frozenset()), []

    def _closures(
        self, start: int, goals: Sequence[int], arcs: Sequence[Arc], used: Restrictions, when: When
    ) -> Iterator[Statement]:
        """Why the way is not the usual one. With no clock, that it may be closed."""
        closed = self.graph.closed_between(when.first, when.last)
        if when.today is None:
            for path in [arc.path for arc in arcs if arc.path in closed][:1]:
                dates = DateRange(path.closed_from, path.closed_until)
                yield Statement("routes.may-be-closed", what=Statement(f"routes.part.{path.by}"), dates=dates)
        elif closed:
            usual = self._arcs(start, goals, replace(used, closed=frozenset()))
            yield from self._closed_on(usual, when, {arc.path.by for arc in arcs})

    def _closed_on(self, arcs: Sequence[Arc], when: When, still_used: Container[Means] = ()) -> list[Statement]:
        """It is not "the lift" that is closed, if the visitor is then sent to another."""
        closed, day = self.graph.closed_between(when.first, when.last), Day(when.first, when.today)
        means = ["walk" if arc.path.by in still_used else arc.path.by for arc in arcs if arc.path in closed]
        return [Statement(f"routes.closed.{by}", day=day) for by in means[:1]]

    def _why_not(
        self, start: int, goals: Sequence[int], name: Name, wanted: Restrictions, when: When
    ) -> Iterator[Statement]:
        usual = self._arcs(start, goals, replace(wanted, closed=frozenset()))
        yield from self._closed_on(usual, when)
        if wanted.barred >= WITH_STEPS and self._arcs(start, goals, Restrictions()):
            yield Statement("routes.none-step-free", place=name)
        else:
            yield Statement("routes.none-other" if usual else "routes.none-known", place=name)

    def _found(self, arcs: Sequence[Arc], goal: Entry, asked: WayAsked, remarks: list[Statement]) -> Found:
        name, graph = self._name(goal), self.graph
        facing = FACING.get(self.kiosk.facts.get("facing", "").lower()) if self.kiosk and not asked.start else None
        steps = tuple(self._teller.steps(legs_of(graph, arcs, facing), name))
        said = [step.statement for step in steps]
        if len(said) > MOST_STEPS_SAID:
            floor = self._teller.floor_of(arcs[-1].end)
            on_floor = [Statement("routes.is-on", place=name, floor=floor)] if floor else []
            said = [*said[:STEPS_SAID_OF_MORE], Statement("routes.more-steps"), *on_floor]
        if asked.start:
            remarks.append(Statement("routes.start-at", place=self._name(asked.start)))
        elif len(asked.among) > 1:
            remarks.append(Statement("routes.nearest", goal=name))
        if asked.step_free:
            remarks.append(Statement("routes.step-free"))
        start = self._name(asked.start) if asked.start else None
        walk = Walk(
            Statement("routes.title-from" if start else "routes.title", start=start, goal=name),
            tuple(graph.points[point].name for point in (arcs[0].start, *(arc.end for arc in arcs))),
            steps,
            asked.step_free,
        )
        sentences = (*remarks, *said)
        places = tuple(entry for entry in (goal, asked.start) if entry and entry.kind != KIOSK)
        return Found(Filling(Statement("routes.as-follows"), sentences, sentences), places=places, walk=walk)

    def _arcs(self, start: int, goals: Sequence[int], restrictions: Restrictions) -> list[Arc]:
        ways = self.graph.ways_from(start, restrictions)
        return [] if (goal := ways.nearest(goals)) is None else ways.arcs_to(goal)

    def _restrictions(self, asked: WayAsked, when: When) -> Restrictions:
        barred = (WITH_STEPS if asked.step_free else frozenset()) | (_LIFT if asked.on_fire else frozenset())
        return Restrictions(barred, self.graph.closed_between(when.first, when.last))

    def _start(self, asked: WayAsked) -> int | None:
        start = asked.start or self.kiosk
        return self.graph.number(start.name) if start and not asked.unknown_start else None

    def _goals(self, entry: Entry) -> list[int]:
        if (point := self.graph.number(entry.name)) is None:
            return []
        means = self._cues.means_named(entry.name)
        return self.graph.joined_by(point, means) if means else [point]

    def _name(self, entry: Entry) -> Name:
        return self._names.as_subject(entry)

    @cached_property
    def _teller(self) -> StepTeller:
        points = ((self.graph.number(entry.name), entry) for entry in reversed(self._venue.lexicon))
        names = {point: self._name(entry) for point, entry in points if point is not None}
        return StepTeller(self.graph, names, self._cues)


def in_words(walk: Walk, wording: Wording, spoken_form: Callable[[str], str] = str) -> Route:
    title, texts = wording.say(walk.title), [wording.say(step.statement) for step in walk.steps]
    said = len(texts) if len(texts) <= MOST_STEPS_SAID else STEPS_SAID_OF_MORE
    steps = tuple(
        Step(text, spoken_form(text) if number < said else "", step.by, step.map, step.line)
        for number, (text, step) in enumerate(zip(texts, walk.steps, strict=True))
    )
    return Route(title, walk.points, steps, "\n".join([title, *texts]), walk.step_free)


def try_route(
    venue: Venue, language: Language, start: str, end: str, *, step_free: bool, today: date | None
) -> Route | str:
    """Between any two points of a venue that need not have been built, or else why there is no way."""
    kiosk = next((kiosk for kiosk in venue.kiosks if fold(kiosk.name) == fold(start)), None)
    routes = Routes(venue, language, Names(venue.answers, language.grammar), kiosk)
    entries = {fold(entry.name): entry for entry in reversed(venue.lexicon)}
    first, last = (entries.get(fold(name)) or Entry(KIOSK, name) for name in (start, end))
    asked = WayAsked(start=None if kiosk else first, step_free=step_free)
    result = routes.look_up(last, asked, When(today or date.min, today or date.max, today))
    if isinstance(result, NotKnown):
        return language.wording.say(*result.statements)
    return in_words(result.walk, language.wording) if result.walk else language.wording.say(*result.filling.sentences)
