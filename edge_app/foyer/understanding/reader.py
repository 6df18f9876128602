"""Makes the one reading of a question, from the language's rules and the venue's tables."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property

from foyer.core.templates import fold
from foyer.core.venue import Entry, Venue
from foyer.language.clauses import Clause
from foyer.language.days import DayMention
from foyer.language.language import Language
from foyer.language.text import Token
from foyer.understanding.directory import Directory
from foyer.understanding.event_titles import EventTitles
from foyer.understanding.fact_values import FactValues
from foyer.understanding.lexicon import Mention
from foyer.understanding.reading import EventMention, Positions, Reading
from foyer.understanding.requirements import AnswerRequirements
from foyer.understanding.things import things_in
from foyer.understanding.trip_reader import TripReader
from foyer.understanding.way_reader import WayReader
from foyer.understanding.whole_names import WholeNames

MOST_PARTS = 3


class Reader:
    def __init__(self, venue: Venue, language: Language) -> None:
        self.venue = venue
        self.language = language
        self.directory = Directory(venue.lexicon, language)
        self.requirements = AnswerRequirements(venue, language.text)
        self.ways = WayReader(venue, self.directory, language) if venue.paths else None
        self.trips = TripReader(venue, language) if venue.feeds else None
        self._text = language.text
        self._names = WholeNames(venue, self.directory.lexicon, language.text)
        self._values = FactValues(self.directory, self.requirements, language.text)
        self._is_a_day = cache(self._names_a_day)

    def warm(self) -> None:
        """Builds ahead what the first question would otherwise wait for."""
        names = [entry.name for entry in self.venue.lexicon[-1:]]
        words = [self._text.definite_article, *names, "1", self.language.calendar.weekday_names[0]]
        reading = self.read(" ".join(words))
        if self.ways:
            self.ways.warm(reading)
        if self.trips:
            self.trips.read(reading)

    def read(self, text: str) -> Reading:
        return self._read_whole(text, self._text.tokens(text))

    def with_name(self, reading: Reading, span: range, name: Sequence[str]) -> Reading:
        """The reading as it would be, had these words been that name."""
        tokens, end = list(reading.tokens), reading.tokens[span.stop - 1].end if span.stop else 0
        tokens[span.start : span.stop] = [Token(word, end, end) for word in name]
        return replace(self._read_whole(reading.text, tokens), unwanted=reading.unwanted)

    def part(self, reading: Reading, span: range) -> Reading:
        return self._read(reading.text, reading.tokens[span.start : span.stop])

    def _read_whole(self, text: str, tokens: Sequence[Token]) -> Reading:
        whole = self._read(text, tokens)
        kept = self._corrected(whole) or [tokens[at] for at in _positions(c for c in whole.clauses if not c.rules_out)]
        if len(kept) < len(tokens) and (rest := self._read(text, kept)).content:
            signals = replace(rest.signals, carries_on=True) if not rest.rest else rest.signals
            events = replace(rest.events, unwanted=whole.events.unwanted)
            rest = replace(rest, unwanted=whole.unwanted, events=events, signals=signals, parts=self._parts(rest))
            return replace(whole, kept=rest)
        return replace(whole, parts=self._parts(whole))

    def _read(self, text: str, tokens: Sequence[Token]) -> Reading:
        language, words = self.language, tuple(token.word for token in tokens)
        stems = tuple(map(self._text.stem, words))
        found, unknown = self._names.find(text, tokens)
        # A day may be in the lexicon too, and is still a day.
        named = {at for name in found if not self._is_a_day(name.entries[0].name) for at in name.span}
        unnamed = _without(words, named)
        day = self._day(text, tokens, unnamed)
        spans = [*(name.span for name in found), *([day.span] if day else [])]
        inside, starts = {at for span in spans for at in span[1:]}, {span.start for span in spans}
        if day and (other := language.days.find(_without(unnamed, day.span))):
            starts.add(other.span.start)
        clauses = tuple(language.cues.clauses.split(text, tokens, inside, starts))
        ruled_out = set(_positions(clause for clause in clauses if clause.rules_out))
        names = tuple(name for name in found if name.start not in ruled_out)
        unwanted = [entry for name in found if name.start in ruled_out for entry in name.entries]
        if day:
            timely = _without(unnamed, {*ruled_out, *_positions(clause for clause in clauses if clause.past)})
            day = (day := self._day(text, tokens, timely)) and language.days.checked(day, timely)
        wanted = _without(unnamed, ruled_out)
        subjects = [entry for name in names if name.start in named for entry in name.entries if self._is_subject(entry)]
        landmarks = frozenset(name for name in names if self._is_landmark(words, name))
        beyond_names = self._beyond_padding(wanted, beside_a_name=bool(named))
        content = frozenset(at for at, word in enumerate(words) if self._text.is_content(word))
        free = (beyond_names & content).difference(day.span if day else ())
        things = tuple(thing for thing in things_in(words, language) if thing.span.start not in ruled_out)
        values = tuple(self._values.find(_without(stems, named | ruled_out), names, beyond_names))
        events = EventMention()
        if titles := self._event_titles:
            foremost = sorted(subjects, key=lambda entry: any(entry in name.entries for name in landmarks))
            refused = titles.named_by([words[at] for at in sorted(ruled_out)])
            events = replace(titles.find(wanted, foremost, day), unwanted=frozenset(refused))
        return Reading(
            text=text,
            tokens=tuple(tokens),
            words=words,
            stems=stems,
            clauses=clauses,
            names=names,
            landmarks=landmarks,
            subjects=frozenset(subjects),
            unknown_names=(
                *(name for name in unknown if name.span.start not in ruled_out),
                *self._names.qualified(words, [name for name in names if name not in landmarks], free, clauses),
            ),
            partly_named=self._names.partly_named(words, [thing for thing in things if free.issuperset(thing.span)]),
            unwanted=frozenset(unwanted).difference(subjects),
            things=things,
            day=day,
            values=values,
            events=events,
            hours_aspects=language.cues.hours_aspects([word for word in wanted if word]),
            signals=language.cues.signals(text, words),
            beyond_names=beyond_names,
            content=content,
        )

    def _day(self, text: str, tokens: Sequence[Token], words: Sequence[str]) -> DayMention | None:
        day = self.language.days.find_in_figures(text, tokens)
        # The figures may be a name's, as in "Room 2/3".
        return day if day and all(words[at] for at in day.span) else self.language.days.find(words)

    def _corrected(self, reading: Reading) -> list[Token]:
        """After "sorry, I mean the gym", the gym takes the place of the name before. Empty with no correction."""
        start = max((clause.span.start for clause in reading.clauses[1:] if clause.corrects), default=0)
        if not start:
            return []
        before, after = (self._read(reading.text, part) for part in (reading.tokens[:start], reading.tokens[start:]))
        if after.unclaimed:
            return list(after.tokens)
        if before.day and after.day:
            old, new = before.day.span, after.day.span
        elif after.names and (before.names or before.things):
            old, new = (before.names or before.things)[-1].span, after.names[0].span
        else:
            return []
        moved = [Token(word, *[before.tokens[old.start].start] * 2) for word in after.words[new.start : new.stop]]
        return [*before.tokens[: old.start], *moved, *before.tokens[old.stop :]]

    def _parts(self, reading: Reading) -> tuple[Reading, ...]:
        """What only sets the scene goes with the question that follows it."""
        ends = [clause.span.stop for clause in reading.clauses if clause.asks and reading.content & set(clause.span)]
        if not 1 < len(ends) <= MOST_PARTS:
            return ()
        edges = zip([0, *ends[:-1]], [*ends[:-1], len(reading.words)], strict=True)
        return tuple(self.part(reading, range(start, end)) for start, end in edges)

    def _names_a_day(self, name: str) -> bool:
        words = self._text.words(name)
        day = self.language.days.find(words)
        return day is not None and len(day.span) == len(words)

    def _is_subject(self, entry: Entry) -> bool:
        return fold(entry.name) != fold(self.venue.settings.name)

    def _is_landmark(self, words: Sequence[str], name: Mention) -> bool:
        before = (word for word in reversed(words[: name.start]) if word not in self._text.determiners)
        after = words[name.end : name.end + 2]  # a postposition may have a particle before it
        return next(before, "") in self._text.before_a_landmark or not self._text.after_a_landmark.isdisjoint(after)

    def _beyond_padding(self, unnamed: Sequence[str], beside_a_name: bool) -> Positions:
        padding = self._text.padding
        if beside_a_name or self._text.definite_article in unnamed:
            padding |= self._text.stand_ins
        return frozenset(at for at, word in enumerate(unnamed) if word and word not in padding)

    @cached_property
    def _event_titles(self) -> EventTitles | None:
        gives_events = any(found.form == "events" for found in self.requirements.placeholders)
        return EventTitles(self.venue, self.directory, self.language) if gives_events else None


def _positions(clauses: Iterable[Clause]) -> list[int]:
    return [at for clause in clauses for at in clause.span]


def _without(words: Sequence[str], positions: Collection[int]) -> list[str]:
    """With an empty word at each of these, so that the rest keep their places."""
    return ["" if at in positions else word for at, word in enumerate(words)]
