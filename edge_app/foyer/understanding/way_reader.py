"""Finds where a visitor wants to go, where from, and what they say of stairs and lifts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

from foyer.core.venue import Entry, Venue
from foyer.language.language import Language
from foyer.language.ways import Wish
from foyer.understanding.directory import Directory
from foyer.understanding.lexicon import Lexicon, Mention, names_of
from foyer.understanding.reading import Reading

KIOSK = "kiosk"  # the kind of the entry that stands for one
TEXTS_REMEMBERED = 64  # the examples of the answers that give routes, and the latest questions
LONGEST_UNKNOWN_START = 4  # words


@dataclass(frozen=True)
class WayMention:
    """What the words would mean to an answer that gives a route."""

    goals: tuple[Entry, ...] = ()  # more than one where they share the name that was said
    any_will_do: bool = False  # so the nearest of them is wanted
    several_goals: bool = False  # different places were named
    start: Entry | None = None
    unknown_start: bool = False
    is_at_start: bool = False  # "I'm at the café", which holds for later questions too
    from_here: bool = False
    from_there: bool = False
    back: bool = False
    asks: bool = False  # it has words that ask the way
    has_wish: bool = False
    other_words: int = 0  # how many may be about something else


class WayReader:
    def __init__(self, venue: Venue, directory: Directory, language: Language) -> None:
        self._venue = venue
        self._directory = directory
        self._language = language
        self._text = language.text
        self._cues = language.ways
        self._wishes = lru_cache(TEXTS_REMEMBERED)(self._find_wishes)

    def warm(self, reading: Reading) -> None:
        self.read(reading)
        self._called.get(())

    def wishes(self, text: str) -> set[Wish]:
        """From all that was said, since a reading leaves out "I don't want the stairs"."""
        return {wish for wish, _ in self._wishes(tuple(self._text.words(text)))}

    def read(self, reading: Reading) -> WayMention:
        words, cues = reading.words, self._cues
        wished = {at for _, span in self._wishes(words) for at in span}
        asking = {at for clause in reading.clauses if clause.asks for at in clause.span}
        names = [name for name in reading.names if wished.isdisjoint(name.span)]
        kiosks = self._kiosks.find(words)
        start = next((name for name in (*names, *kiosks) if self._is_start(words, name.span)), None)
        if len(names) == 2 and names[0].start == min(reading.content, default=0) and not start:
            start = names[0] if cues.says("onward", words[names[0].end : names[1].start]) else None
        start, span = (start, start.span) if start else self._unknown_start(reading, asking, wished)
        said = [one for one in self._places(reading, names) if {*span, *wished}.isdisjoint(one.span)]
        said = said or [one for one in kiosks if set(span).isdisjoint(one.span)]
        said = [one for one in said if one not in reading.landmarks] or said
        said = [one for one in said if one.start in asking] or said
        nearest = cues.says("nearest", words)
        goals, alike = self._goals(reading, said[0], nearest) if said else ((), False)
        claimed = {*wished, *span, *(at for one in (*reading.names, *said) for at in one.span)}
        claimed |= {at for value in reading.values if goals for at in value.positions}
        claimed |= set(reading.day.span if reading.day else ())
        left = reading.content.intersection(asking or reading.content) - claimed
        is_known = start is not None and len(start.entries) == 1
        return WayMention(
            goals=goals,
            any_will_do=nearest or alike,
            several_goals=len({one.entries for one in said}) > 1,
            start=start.entries[0] if start and is_known else None,
            unknown_start=bool(span) and not is_known,
            is_at_start=is_known and cues.marks("is_at", words, span),
            from_here=cues.says("here", words),
            from_there=cues.says("there", words),
            back=cues.says("back", words),
            asks=cues.says("asks", words),
            has_wish=bool(wished),
            other_words=sum(words[at] not in cues.words for at in left),
        )

    def _find_wishes(self, words: tuple[str, ...]) -> list[tuple[Wish, range]]:
        """Not the "wheelchair" of the Wheelchair Service."""
        names = [set(name.span) for name in self._directory.lexicon.find(words)]
        return [(wish, span) for wish, span in self._cues.wishes(words) if not any(set(span) < name for name in names)]

    def _is_start(self, words: Sequence[str], span: range) -> bool:
        marks = self._cues.marks
        return marks("is_at", words, span) or (marks("from", words, span) and not marks("not_from", words, span))

    def _unknown_start(self, reading: Reading, asking: set[int], wished: set[int]) -> tuple[Mention | None, range]:
        """The words beside "from" that are no name. They may be part of a kiosk's: "the entrance"."""
        words, cues = reading.words, self._cues
        if cues.says("here", words) or cues.says("there", words):
            return None, range(0)
        for at in sorted(reading.content - wished):
            is_a_place = at in asking or words[at - 1] in self._text.determiners or len(reading.clauses) == 1
            is_a_day = reading.day is not None and at in reading.day.span
            if not is_a_place or is_a_day:
                continue
            said = list(takewhile(lambda word: not cues.says("to", [word]), words[at : at + LONGEST_UNKNOWN_START]))
            said = said[: next((n for n in range(1, len(said)) if at + n not in reading.content), None)]
            span = range(at, at + len(said))
            if cues.marks("from", words, span) and self._is_start(words, span):
                kiosks = tuple(kiosk for name, kiosk in self._kiosks.names if said and set(said) <= set(name))
                return Mention(at, span.stop, kiosks) if kiosks else None, span
        return None, range(0)

    def _places(self, reading: Reading, names: Sequence[Mention]) -> list[Mention]:
        """By name, by `type`, or by a part of their names, whichever comes first."""
        taken = {at for name in names for at in name.span}
        typed = (value for value in reading.values if value.column in self._directory.categories)
        others = [Mention(min(one.positions), max(one.positions) + 1, tuple(one.group.entries)) for one in typed]
        others += filter(None, [reading.partly_named])
        others += [Mention(at, at + 1, same) for at, stem in enumerate(reading.stems) if (same := self._same_as(stem))]
        return [*names, *[one for one in others if taken.isdisjoint(one.span)][:1]]

    def _goals(self, reading: Reading, said: Mention, nearest: bool) -> tuple[tuple[Entry, ...], bool]:
        """The entries that the words may mean, and whether they are all alike."""
        stems = reading.stems[said.start : said.end]
        alike = self._cues.is_alike(stems)
        goals = list(said.entries)
        if nearest or alike:
            # "The loo" is any that is called a toilet. "The accessible toilet" is not.
            names = {stems, *(self._stems(entry.name) for entry in said.entries if len(stems) == 1)}
            goals += [entry for name in names for entry in self._called.get(name, ()) if nearest or len(name) < 2]
            goals += [entry for name in names for entry in self._of_type(name)]
            goals += self._same_as(stems[0]) if len(stems) == 1 else ()
        for value in reading.values:  # "the toilets on the second floor"
            if value.positions.isdisjoint(said.span):
                goals = [entry for entry in goals if entry in value.group.entries] or goals
        is_a_type = any(said.start in value.positions for value in reading.values) and said not in reading.names
        return tuple(dict.fromkeys(goals)), alike or is_a_type

    def _of_type(self, name: tuple[str, ...]) -> list[Entry]:
        groups = (self._directory.groups(*column).get(name) for column in self._directory.categories)
        return [entry for group in groups if group for entry in group.entries]

    def _same_as(self, stem: str) -> tuple[Entry, ...]:
        names = [(other,) for same in self._cues.same_places if stem in same for other in sorted(same)]
        return tuple(entry for name in names for entry in (*self._called.get(name, ()), *self._of_type(name)))

    def _stems(self, name: str) -> tuple[str, ...]:
        return tuple(map(self._text.stem, self._text.words(name)))

    @cached_property
    def _called(self) -> dict[tuple[str, ...], list[Entry]]:
        """The entries that some stems may stand for, as "toilet" does for "West Toilet" and "Toilet 2"."""
        entries: dict[tuple[str, ...], list[Entry]] = {}
        for entry in self._venue.lexicon:
            for name in filter(None, map(self._text.words, names_of(entry))):
                for short in self._cues.shortenings(tuple(name)):
                    entries.setdefault(short, []).append(entry)
        return entries

    @cached_property
    def _kiosks(self) -> Lexicon:
        return Lexicon((Entry(KIOSK, kiosk.name) for kiosk in self._venue.kiosks), self._language)
