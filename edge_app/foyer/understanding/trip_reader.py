"""Finds which departure a visitor's words ask for: by what, to where, and when."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from foyer.core.venue import Entry, Vehicle, Venue
from foyer.language.days import DayExpression
from foyer.language.departures import DepartureCue, TimeMention, Unit, Which
from foyer.language.language import Language
from foyer.understanding.lexicon import names_of
from foyer.understanding.reading import Reading
from foyer.understanding.stop_names import Choice, Key, StopNames

LONGEST_ROUTE = 6  # units
CLAIMED = "_"  # stands for a unit that something has already explained


@dataclass(frozen=True)
class TripAsked:
    vehicle: Vehicle | None = None
    route: Choice | None = None
    to: Choice | None = None
    stop: Choice | None = None  # that it leaves from
    which: Which | None = None
    count: int = 0
    time: TimeMention | None = None
    how_long: bool = False
    other_matters: bool = False  # such as delays, which a timetable does not settle
    told: range | None = None  # the seconds, since 1970, from the first departure that was last told to the last
    is_read: bool = False  # it already holds all that this turn's words say


@dataclass(frozen=True)
class TripMention:
    """What the words would mean to an answer that gives departures."""

    asked: TripAsked = field(default_factory=TripAsked)
    day: DayExpression | None = None
    names_transport: bool = False  # a vehicle, a route that there is, or departures as such
    timing: bool = False  # it has words that ask when
    points_back: bool = False
    to_there: bool = False
    other_words: int = 0  # how many may be about something else


class TripReader:
    def __init__(self, venue: Venue, language: Language) -> None:
        self._venue = venue
        self._text = language.text
        self._cues = language.departures
        self.lines = [line for feed in venue.feeds for line in feed.lines]
        self.vehicles = {line.vehicle for line in self.lines}

    @cached_property
    def names(self) -> StopNames:
        return StopNames(self.lines, (name for feed in self._venue.feeds for name in feed.not_called_at), self._cues)

    def destination(self, entry: Entry) -> Choice | None:
        """By whichever of a lexicon entry's names the timetable uses."""
        found = (self.names.destination(self._cues.name_key(name), entry.name) for name in names_of(entry))
        return next((choice for choice in found if choice.lines), None)

    def read(self, reading: Reading) -> TripMention:
        cues = self._cues
        units = cues.units(reading.text, reading.tokens)
        said, keys = [unit.text for unit in units], [cues.name_word(unit.text) for unit in units]
        left = list(said)

        def claim(span: Iterable[int]) -> None:
            for at in span:
                left[at] = CLAIMED

        def says(cue: DepartureCue) -> bool:
            return bool(cues.find(cue, said))

        claim(named := {at for span in (*self._stop_names(said, keys), *cues.find("station", said)) for at in span})
        if time := cues.time(left):
            claim(time[1])
        day = self._day(reading, units, left)
        claim(day[1] if day else ())
        vehicle = next((cues.vehicles[word] for word in left if word in cues.vehicles), None)
        if which := cues.which(left):
            claim(which[2])
        route = self._route(reading, units, left, keys)
        claim(route[1] if route else ())
        asked = TripAsked(
            vehicle,
            route[0] if route else None,
            which=which[0] if which else None,
            count=which[1] if which else 0,
            time=time[0] if time else None,
            how_long=says("how_long"),
            other_matters=says("other_matters"),
        )
        other_words, asking = 0, {at for clause in reading.clauses if clause.asks for at in clause.span}
        for span in self._phrases(reading, units, left, named):
            if placed := self._placed(asked, reading, units, span):
                asked = placed
            elif not asking or units[span.start].span.start in asking:
                other_words += len(span)
        return TripMention(
            asked,
            day[0] if day else None,
            names_transport=bool(vehicle or (asked.route and asked.route.lines)) or says("departures"),
            timing=bool(which or time or day) or says("timing"),
            points_back=says("pointer"),
            to_there=says("there"),
            other_words=other_words,
        )

    def _stop_names(self, said: Sequence[str], keys: Sequence[str]) -> Iterator[range]:
        """Whole names come first, as they may hold any word: "First Avenue", "Terminal 5"."""
        start = 0
        while start < len(said):
            ends = range(min(len(said), start + self.names.longest), start, -1)
            end = next((end for end in ends if self.names.is_a_name(tuple(keys[start:end]))), start)
            is_everyday = all(word in self._cues.words or word.isdigit() for word in said[start:end])
            if end - start > 1 or (end > start and (not is_everyday or self._is_a_goal(said, start))):
                yield range(start, end)
            start = max(end, start + 1)

    def _is_a_goal(self, said: Sequence[str], at: int) -> bool:
        return self._cues.marks("to", said, range(at, at + 1)) and self._cues.words.issuperset(said[at + 1 : at + 2])

    def _day(self, reading: Reading, units: Sequence[Unit], left: list[str]) -> tuple[DayExpression, list[int]] | None:
        if reading.day is None:
            unnamed = self._cues.find("some_day", left)
            return (DayExpression("unclear"), list(unnamed[0])) if unnamed else None
        inside = [at for at, unit in enumerate(units) if unit.span.start in reading.day.span]
        words = [reading.words[at] for at in reading.day.span]
        # "And the first?" is a bus, and no day of the month.
        is_which = reading.day.expression.form == "day-of-month" and self._cues.which(words)
        if is_which or all(left[at] == CLAIMED for at in inside):
            return None
        return reading.day.expression, inside

    def _route(
        self, reading: Reading, units: Sequence[Unit], left: Sequence[str], keys: Sequence[str]
    ) -> tuple[Choice, range] | None:
        """A number is a route whole or not at all: the 42A is not the 42."""
        cues, said = self._cues, [unit.text for unit in units]
        in_a_name = {at for name in reading.names for at in name.span if len(name.span) > 1}
        unknown: tuple[Choice, range] | None = None
        for start in range(len(units)):
            for end in range(min(len(units), start + LONGEST_ROUTE), start, -1):
                words = left[start:end]
                if CLAIMED in words or not self._is_whole(units, left, start, end):
                    continue
                is_labelled = cues.marks("route", said, range(start, end))
                is_marked = is_labelled or "".join(said[end : end + 1]) in cues.vehicles
                is_plain = all(word in cues.words for word in words) and not units[start].typed
                is_picked = words[0] not in ("1", *self._text.articles) and cues.find("which_one", said[:start])
                if is_plain and not (is_marked or is_picked) and len(words) == 1:  # "the one", "a", "service"
                    continue
                code = tuple(
                    "0" if word in self._text.nought else key for word, key in zip(words, keys[start:], strict=False)
                )
                if lines := self.names.route(tuple(keys[start:end])) or self.names.route(code):
                    return Choice(next(iter(lines.values())), lines), range(start, end)
                is_a_code = any(map(str.isdigit, words)) and all(map(self._is_of_a_code, words)) and not is_plain
                is_a_code &= words[0] not in self._text.function_words and units[start].span.start not in in_a_name
                if is_a_code and not unknown and (is_marked or cues.find("which_one", said[:start])):
                    unknown = Choice("".join(code).upper()), range(start, end)
        return unknown

    def _is_whole(self, units: Sequence[Unit], left: Sequence[str], start: int, end: int) -> bool:
        def goes_on(inner: int, outer: int) -> bool:
            if not 0 <= outer < len(units) or left[outer] == CLAIMED:
                return False
            is_a_part = self._is_of_a_code(left[inner]) and self._is_of_a_code(left[outer])
            return units[inner].span == units[outer].span or (is_a_part and left[outer] not in self._cues.words)

        return not goes_on(start, start - 1) and not goes_on(end - 1, end)

    def _is_of_a_code(self, word: str) -> bool:
        return word.isdigit() or self._text.is_a_letter(word) or word in self._text.nought

    def _phrases(self, reading: Reading, units: Sequence[Unit], left: Sequence[str], named: set[int]) -> list[range]:
        """The runs of words that name a place, or that nothing explains."""
        in_lexicon = {at for name in reading.names for at in name.span}
        clause_of = {at: number for number, clause in enumerate(reading.clauses) for at in clause.span}

        for at in sorted(named):  # the full stop of "St. Mary's" ends no clause
            if at - 1 in named:
                clause_of[units[at].span.start] = clause_of[units[at - 1].span.start]

        def run_of(at: int) -> int | None:
            word, position = left[at], units[at].span.start
            is_free = word != CLAIMED and word not in self._cues.vehicles
            is_strange = position in reading.content and word not in self._cues.words and word != ":"
            if at in named or (is_free and (is_strange or position in in_lexicon)):
                return clause_of.get(position, 0)
            return None

        runs = (list(run) for clause, run in groupby(range(len(units)), run_of) if clause is not None)
        return [range(run[0], run[-1] + 1) for run in runs]

    def _placed(self, asked: TripAsked, reading: Reading, units: Sequence[Unit], span: range) -> TripAsked | None:
        """With these words as its stop or its destination. None if they are neither."""
        cues, said = self._cues, [unit.text for unit in units]
        before, key = said[: span.start], tuple(map(cues.name_word, said[span.start : span.stop]))
        positions = range(units[span.start].span.start, units[span.stop - 1].span.stop)
        first, last = reading.tokens[positions[0]], reading.tokens[positions[-1]]
        written = self._text.without_swearing(
            reading.text[first.start : last.end] or self._text.joined(said[span.start : span.stop])
        )
        entries = [entry for name in reading.names if name.span == positions for entry in name.entries]
        to, own = self.names.destination(key, written), self.names.own_stop(key)
        if not (to.lines and self.names.is_a_name(key)):
            to = next(filter(None, map(self.destination, entries)), to)
        is_to, is_from = cues.marks("to", said, span), cues.marks("from", said, span)
        if own and not is_to and (is_from or to.is_here or not to.lines):
            return replace(asked, stop=Choice(written, own))
        if self._is_the_venue(key) and not (to.lines and (is_to or self.names.is_a_name(key))):
            return replace(asked, to=Choice(written, is_here=True)) if is_to else asked
        if is_from:
            return asked if entries and not to.lines else replace(asked, stop=Choice(written))
        if is_to or to.lines or to.between:
            return replace(asked, to=to)
        is_its_kind = cues.find("which_one", before) and "".join(said[span.stop : span.stop + 1]) in cues.vehicles
        return replace(asked, route=Choice(written)) if is_its_kind else None  # "the next airport bus"

    def _is_the_venue(self, key: Key) -> bool:
        return set(key) <= {
            *self._cues.name_key(self._venue.settings.name),
            *map(self._text.stem, self._text.any_venue),
        }
