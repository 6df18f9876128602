"""Finds the events that a question asks about, by day, place and title."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import accumulate, islice, takewhile

from foyer.answering.directory import Directory
from foyer.answering.question import NotKnown, Question, Told
from foyer.core.reply import Table
from foyer.core.venue import Entry, Event, Venue
from foyer.english import event_wording as say
from foyer.english.calendar_words import CalendarWords
from foyer.english.cues import stem, telling_words
from foyer.english.days import Period, find_period
from foyer.english.event_wording import EventWording
from foyer.english.phrases import as_sentence, joined
from foyer.understanding.words import words

MOST_SAID = 4
MOST_DATES_SAID = 3  # of one title
MOST_SHOWN = 12
ASSUMED_LENGTH = timedelta(hours=1)  # for how long an event with no end is still listed


class Programme:
    def __init__(self, venue: Venue, directory: Directory, calendar: CalendarWords) -> None:
        self._events = sorted(venue.events, key=lambda event: event.starts)
        self._directory = directory
        self._calendar = calendar
        self._all_over_by = list(accumulate(map(_end, self._events), max))
        self._general = say.general_stems(words(venue.settings.name))
        self._titles = {title: set(map(stem, words(title))) for title in {event.title for event in self._events}}
        self._titles_by_stem: dict[str, list[str]] = {}
        for title, stems in self._titles.items():
            for word in stems:
                self._titles_by_stem.setdefault(word, []).append(title)
        self._places = {place: directory.named(place) for place in {event.place for event in self._events}}
        self._kinds_of_place = {entry.kind for entry in self._places.values() if entry}

    def has_title(self, said: Sequence[str]) -> bool:
        """Whether these words do no more than name an event."""
        return any(telling_words(said) - self._general <= self._titles[title] for title in self._titles_named(said))

    def tell(self, question: Question, now: datetime | None, built: date, as_phrase: bool) -> Told | NotKnown:
        """With no clock, the list starts from `built`, since what ended before the build is surely over."""
        place = next((entry for entry in question.subjects if entry.kind in self._kinds_of_place), None)
        others = [word for entry in question.subjects if entry is not place for word in words(entry.name)]
        titles = self._titles_named([*question.words, *others])
        if not titles and (named := (say.event_named(question.words) | telling_words(others)) - self._general):
            titles = {title for title, stems in self._described.items() if named <= stems}
            if not titles:
                return NotKnown(say.NOT_LISTED, "unknown-name")
        if place and any(telling_words(words(place.name)) <= self._titles[title] for title in titles):
            place = None  # it was part of the title

        wording = EventWording(self._calendar, now)
        since = now or self._start_without_clock(built)
        period = self._period(question, titles, now.date()) if now else None
        events = list(islice(self._matching(since, titles, place, period), MOST_SHOWN))
        coming = events or list(islice(self._matching(since, titles), MOST_SHOWN))
        table = Table(say.TITLE, tuple(map(wording.row, coming)), say.HEADER) if coming else None
        if as_phrase:
            phrases = [wording.phrase(event) for event in events[:MOST_SAID]]
            return Told(joined(phrases) if phrases else say.NOTHING, table)
        when = wording.period(period, now) if period and now else ""
        if titles and coming:
            held_in = tuple(filter(None, [self._places[coming[0].place]]))
            return Told(self._dates_of_title(coming, wording, when, bool(events)), table, held_in)
        if titles:
            return Told(say.NO_MORE_DATES)
        if not events:
            text = say.nothing_on(when, self._directory.the(place) if place else "")
            return Told(text if when or place else say.NONE_COMING, table)
        opening = say.whats_on(when) if when else say.COMING_UP if now else say.WITH_DATES
        return Told(self._listing(opening, events, wording, period), table)

    def _dates_of_title(self, events: list[Event], wording: EventWording, when: str, as_asked: bool) -> str:
        first, *later = events
        if wording.now is None:
            sentences = [say.WITH_DATES]
        elif as_asked:
            sentences = [say.whats_on(when) if when else say.NEXT]
        else:
            sentences = [say.NOT_THEN if when else say.NOT_THERE, say.NEXT]
        sentences.append(wording.sentence(first, self._place_of(first)))
        if first.description:
            sentences.append(as_sentence(first.description))
        later = later[: MOST_DATES_SAID - 1]
        if later and all((event.title, event.place) == (first.title, first.place) for event in later):
            return " ".join([*sentences, wording.also(later)])
        return " ".join(sentences + [wording.sentence(event, self._place_of(event)) for event in later])

    def _listing(self, opening: str, events: list[Event], wording: EventWording, period: Period | None) -> str:
        only_day = period.days[0] if period and len(period.days) == 1 else None
        if period is None:  # one date each, or a daily class would be all there is
            events = [
                event for index, event in enumerate(events) if event.title not in (e.title for e in events[:index])
            ]
        said = [
            wording.sentence(event, self._place_of(event), with_day=event.starts.date() != only_day)
            for event in events[:MOST_SAID]
        ]
        return " ".join([opening, *said, *([say.MORE] if period and len(events) > MOST_SAID else [])])

    def _place_of(self, event: Event) -> str:
        entry = self._places[event.place]
        return self._directory.the(entry) if entry else event.place

    def _titles_named(self, said: Sequence[str]) -> set[str]:
        """The titles that share the most words with the question, one of them at least being no general word."""
        stems = telling_words(said)
        shared = Counter(title for word in stems - self._general for title in self._titles_by_stem.get(word, ()))
        if not shared:  # a title such as "Open Day" must be said whole
            named = {title for word in stems for title in self._titles_by_stem.get(word, ())}
            text = f" {' '.join(said)} "
            return {title for title in named if " " in title and f" {' '.join(words(title))} " in text}
        most = max(shared.values())
        return {title for title, count in shared.items() if count == most}

    def _period(self, question: Question, titles: set[str], today: date) -> Period | None:
        """The "Christmas" of "Christmas Fair" names no day."""
        period = question.period(today)
        if period and titles and all(set(map(stem, period.said.split())) <= self._titles[title] for title in titles):
            return find_period([word for word in question.words if word not in period.said.split()], today)
        return period

    def _matching(
        self, since: datetime, titles: set[str], place: Entry | None = None, period: Period | None = None
    ) -> Iterator[Event]:
        windows = _windows(period) if period else [(since, datetime.max)]
        if period and period.days[-1] < since.date():  # a past day was asked for
            since = windows[0][0]
        first = bisect_right(self._all_over_by, max(since, windows[0][0]))
        for event in takewhile(lambda event: event.starts < windows[-1][1], islice(self._events, first, None)):
            if (titles and event.title not in titles) or (place and self._places[event.place] != place):
                continue
            if any(event.starts < end and _end(event) > max(start, since) for start, end in windows):
                yield event

    def _start_without_clock(self, built: date) -> datetime:
        start = datetime.combine(built, time())
        return start if self._all_over_by and self._all_over_by[-1] > start else datetime.min

    @cached_property
    def _described(self) -> dict[str, set[str]]:
        stems: dict[str, set[str]] = {}
        for title, description in {(event.title, event.description) for event in self._events}:
            stems.setdefault(title, set()).update(map(stem, words(description)))
        return stems


def _end(event: Event) -> datetime:
    if event.ends and event.ends > event.starts:
        return event.ends
    return event.starts + (timedelta(days=1) if event.all_day else ASSUMED_LENGTH)


def _windows(period: Period) -> list[tuple[datetime, datetime]]:
    start, end = (timedelta(hours=hour) for hour in period.hours)
    return [(midnight + start, midnight + end) for midnight in (datetime.combine(day, time()) for day in period.days)]
