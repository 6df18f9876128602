"""Finds the events that a question names, by the words of their titles or else of their descriptions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from foyer.core.venue import Entry, Venue
from foyer.language.days import DayMention
from foyer.language.language import Language
from foyer.understanding.directory import Directory
from foyer.understanding.reading import EventMention


class EventTitles:
    def __init__(self, venue: Venue, directory: Directory, language: Language) -> None:
        self._events = venue.events
        self._language = language
        self._text = text = language.text
        general = [*language.cues.general_event_words, *language.days.calendar_words, *text.words(venue.settings.name)]
        self._general = frozenset(map(text.stem, general))
        self._titles = {title: self._stems(title) for title in {event.title for event in venue.events}}
        self._titles_by_stem: dict[str, list[str]] = {}
        for title, stems in self._titles.items():
            for stem in stems:
                self._titles_by_stem.setdefault(stem, []).append(title)
        places = map(directory.named, {event.place for event in venue.events})
        self._kinds_of_place = {entry.kind for entry in places if entry}

    def find(self, unnamed: Sequence[str], subjects: Sequence[Entry], day: DayMention | None) -> EventMention:
        """`unnamed` is the question with an empty word wherever a name stood."""
        text, said = self._text, [word for word in unnamed if word]
        timeless = [word for at, word in enumerate(unnamed) if not (day and at in day.span)]
        place = next((entry for entry in subjects if entry.kind in self._kinds_of_place), None)
        others = [word for entry in subjects if entry is not place for word in text.words(entry.name)]
        titles = self.named_by([*said, *others])
        if titles and self._is_qualified(unnamed, titles):
            return EventMention(unlisted=True)
        if not titles and self._particular(named := [*self._language.cues.events_named(timeless), *others]):
            titles = {title for title, stems in self._described.items() if text.content_stems(named) <= stems}
            if not titles:
                return EventMention(unlisted=True)
        if place and any(text.content_stems(text.words(place.name)) <= self._titles[title] for title in titles):
            place = None  # it was part of the title
        if day and titles and all(self._is_of(unnamed[at], title) for at in day.span for title in titles):
            day = self._language.days.find(["" if at in day.span else word for at, word in enumerate(unnamed)])
        claimed = (
            at
            for at, word in enumerate(unnamed if titles else ())
            if not self._particular([word]) or any(self._is_of(word, title) for title in titles)
        )
        when = day.expression if day else None
        return EventMention(frozenset(titles), frozenset(claimed), False, place, when, span=self._span(unnamed, titles))

    def named_by(self, said: Sequence[str]) -> set[str]:
        """The titles that share the most words with the question, one of them at least being no general word."""
        shared = Counter(title for stem in self._particular(said) for title in self._titles_by_stem.get(stem, ()))
        if not shared:  # a title such as "Open Day" must be said whole
            named = {title for stem in self._text.content_stems(said) for title in self._titles_by_stem.get(stem, ())}
            question = f" {' '.join(said)} "
            several_words = (title for title in named if " " in title or not self._text.has_spaces)
            return {title for title in several_words if f" {self._text.plain(title)} " in question}
        most = max(shared.values())
        return {title for title, count in shared.items() if count == most}

    def _span(self, words: Sequence[str], titles: set[str]) -> range:
        own = [at for at, word in enumerate(words) if any(self._is_of(word, title) for title in titles)]
        start = stop = next((at for at in own if self._particular([words[at]])), 0)
        while stop in own and words[stop] not in self._text.function_words:
            stop += 1
        return range(start, stop)

    def _is_qualified(self, words: Sequence[str], titles: set[str]) -> bool:
        """Whether a word that neither they nor their descriptions have comes before a title's, as in "baby yoga"."""
        known = set().union(*(self._described[title] for title in titles))
        return any(
            cue in self._text.before_a_qualifier
            and word not in self._text.function_words | self._text.neutral_qualifiers
            and self._particular([word]) - known - {""}
            and any(self._is_of(head, title) for title in titles)
            for cue, word, head in zip(words, words[1:], words[2:], strict=False)
        )

    def _particular(self, words: Iterable[str]) -> set[str]:
        return {stem for stem in self._text.content_stems(words) - self._general if not self._text.is_number(stem)}

    def _is_of(self, word: str, title: str) -> bool:
        return self._text.stem(word) in self._titles[title]

    def _stems(self, written: str) -> set[str]:
        return set(map(self._text.stem, self._text.words(written)))

    @cached_property
    def _described(self) -> dict[str, set[str]]:
        stems: dict[str, set[str]] = {}
        for title, description in {(event.title, event.description) for event in self._events}:
            stems.setdefault(title, set()).update(self._stems(f"{title} {description}"))
        return stems
