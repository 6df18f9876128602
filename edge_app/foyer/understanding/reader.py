"""Makes the one reading of a question, from the language's rules and the venue's tables."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from foyer.core.templates import fold
from foyer.core.venue import Venue
from foyer.language.language import Language
from foyer.language.text import Token
from foyer.understanding.directory import LONGEST_VALUE_WORDS, Column, Directory
from foyer.understanding.event_titles import EventTitles
from foyer.understanding.lexicon import Mention
from foyer.understanding.needs import AnswerNeeds
from foyer.understanding.reading import EventMention, Positions, Reading, ValueMention
from foyer.understanding.things import things_in


class Reader:
    def __init__(self, venue: Venue, language: Language) -> None:
        self.venue = venue
        self.language = language
        self.directory = Directory(venue.lexicon, language)
        self.needs = AnswerNeeds(venue, language.text)
        self._text = language.text
        self._is_a_day = cache(self._names_a_day)

    def warm(self) -> None:
        """Builds ahead what the first question would otherwise wait for."""
        self.read(self.language.calendar.weekday_names[0])

    def read(self, text: str) -> Reading:
        return self._read(text, self._text.tokens(text))

    def with_name(self, reading: Reading, span: range, name: Sequence[str]) -> Reading:
        """The reading as it would be, had these words been that name."""
        tokens = self._text.tokens(reading.text)
        tokens[span.start : span.stop] = [Token(word, tokens[span[0]].start, tokens[span[-1]].end) for word in name]
        return self._read(reading.text, tokens)

    def _read(self, text: str, tokens: list[Token]) -> Reading:
        language, words = self.language, tuple(token.word for token in tokens)
        stems = tuple(map(self._text.stem, words))
        names = tuple(self.directory.lexicon.find(words))
        # A day may be in the lexicon too, and is still a day.
        things = [name for name in names if not self._is_a_day(name.entries[0].name)]
        named = {at for name in things for at in name.span}
        unnamed = ["" if at in named else word for at, word in enumerate(words)]
        day = language.days.find_in_figures(text, tokens)
        if day is None or not named.isdisjoint(day.span):  # the figures may be a name's, as in "Room 2/3"
            day = language.days.find(unnamed)
        venue_name = fold(self.venue.settings.name)
        subjects = [entry for name in things for entry in name.entries if fold(entry.name) != venue_name]
        landmarks = frozenset(name for name in names if self._is_landmark(words, name))
        beyond_names = self._beyond_padding(unnamed, beside_a_name=bool(things))
        foremost = sorted(subjects, key=lambda entry: any(entry in name.entries for name in landmarks))
        return Reading(
            text=text,
            words=words,
            stems=stems,
            names=names,
            landmarks=landmarks,
            subjects=frozenset(subjects),
            things=tuple(things_in(words, language)),
            day=day,
            values=tuple(self._values(stems, names, named, beyond_names)),
            events=self._event_titles.find(unnamed, foremost, day) if self._event_titles else EventMention(),
            hours_aspects=language.cues.hours_aspects([word for word in unnamed if word]),
            signals=language.cues.signals(text, words),
            beyond_names=beyond_names,
            content=frozenset(at for at, word in enumerate(words) if self._text.is_content(word)),
        )

    def _names_a_day(self, name: str) -> bool:
        words = self._text.words(name)
        day = self.language.days.find(words)
        return day is not None and len(day.span) == len(words)

    def _is_landmark(self, words: Sequence[str], name: Mention) -> bool:
        before = (word for word in reversed(words[: name.start]) if word not in self._text.determiners)
        return next(before, "") in self._text.before_a_landmark

    def _beyond_padding(self, unnamed: Sequence[str], beside_a_name: bool) -> Positions:
        padding = self._text.padding
        if beside_a_name or self._text.definite_article in unnamed:
            padding |= self._text.stand_ins
        return frozenset(at for at, word in enumerate(unnamed) if word and word not in padding)

    def _values(
        self, stems: Sequence[str], names: Sequence[Mention], named: set[int], beyond_names: Positions
    ) -> Iterator[ValueMention]:
        """A value may be a lexicon entry as well, and then the visitor may have used another name for it."""
        unnamed = ["" if at in named else stem for at, stem in enumerate(stems)]
        present = set(unnamed)
        for column, needs_naming in self._columns.items():
            if needs_naming and present.isdisjoint(self.directory.stems_of_fact(column[1])):
                continue
            if found := self._value(column, unnamed, beyond_names):
                yield found
                continue
            for name in names:
                own = [self._text.stem(word) for word in self._text.words(name.entries[0].name)]
                if found := self._value(column, own, frozenset(range(len(own)))):
                    yield ValueMention(column, found.group, frozenset(name.span))
                    break

    def _value(self, column: Column, stems: Sequence[str], said: Positions) -> ValueMention | None:
        """A number counts only whole, and alone or beside the fact's name: "is one on floor 21?" names just 21."""
        groups, fact = self.directory.groups(*column), self.directory.stems_of_fact(column[1])
        for length in range(min(LONGEST_VALUE_WORDS, len(stems)), 0, -1):
            for start in range(len(stems) - length + 1):
                if (key := tuple(stems[start : start + length])) in groups:
                    span = frozenset(range(start, start + length))
                    beside = {*stems[max(0, start - 1) : start], *stems[start + length : start + length + 1]}
                    labelled = bool(beside & fact) and not any(map(str.isdigit, beside))
                    if labelled or said == span or not all(map(self._text.is_number, key)):
                        return ValueMention(column, groups[key], span | {at for at in said if stems[at] in fact})
        return None

    @cached_property
    def _columns(self) -> dict[Column, bool]:
        """Those by whose values an answer may be chosen, and whether the visitor must name the column too."""
        wanted = sorted(self.needs.placeholders, key=lambda found: found.written)
        columns = {(found.kind, found.fact): True for found in wanted if found.form == "fact"}
        lists = [(found.kind, found.fact) for found in wanted if found.is_chosen_by_visitor]
        return columns | dict.fromkeys([*lists, *self.directory.categories], False)

    @cached_property
    def _event_titles(self) -> EventTitles | None:
        gives_events = any(found.form == "events" for found in self.needs.placeholders)
        return EventTitles(self.venue, self.directory, self.language) if gives_events else None
