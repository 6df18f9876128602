"""Fills an answer's placeholders from the question and the venue's tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import islice

from foyer.answering.clock import LocalTime
from foyer.answering.directory import Directory, Group, fact_of
from foyer.answering.lookups.events import Programme
from foyer.answering.lookups.hours import OpeningHours
from foyer.answering.lookups.timetable import Timetable
from foyer.answering.question import Lookup, Missing, NotKnown, Question, Told
from foyer.core.reply import Table
from foyer.core.templates import SLOT_FORMS, Placeholder, fold, parse, placeholders
from foyer.core.venue import Entry, Hours, Venue
from foyer.english import phrases
from foyer.english.calendar_words import CalendarWords
from foyer.english.cues import CATEGORY_FACTS, stem, stems_of_fact
from foyer.english.hours_wording import HoursWording
from foyer.understanding.words import words

MOST_LISTED_ALOUD = 6
MOST_LISTED_ON_SCREEN = 40
MOST_CHOICES_SHOWN = 6
MOST_TOLD_IN_TURN = 3  # entries that one answer is filled for, when a fact's value picks several

_SENTENCE_BREAK = re.compile(r"(?<=[.?!])\s+")
_BETWEEN_SENTENCES = re.compile(r"(?:^|[.?!:\n–—-])\s*\Z")


@dataclass(frozen=True)
class _Context:
    question: Question
    now: LocalTime | None
    wanted: tuple[Placeholder, ...]  # all of the template's


class Filler:
    def __init__(self, venue: Venue, built: date, kiosk_name: str | None = None) -> None:
        self.directory = Directory(venue)
        self._venue = venue
        self._built = built
        self._calendar = CalendarWords.of(venue.settings)
        here = [kiosk for kiosk in venue.kiosks if kiosk_name is None or fold(kiosk.name) == fold(kiosk_name)]
        self.kiosk = here[0] if len(here) == 1 else None
        self._timetables: dict[str | None, Timetable] = {}

    def fill(self, template: str, question: Question, now: LocalTime | None) -> Lookup:
        if now is None:
            template = _without_time_and_date(template)
        context = _Context(question, now, placeholders(template))
        lacking = [found for found in context.wanted if found.form in SLOT_FORMS and found.kind not in question.slots]
        return self._fill_by_fact(template, context, lacking[0].kind) if lacking else self._join(template, context)

    def names_subject(self, wanted: Sequence[Placeholder], said: Sequence[str]) -> bool:
        """Whether these words do no more than name an event, or the value that a list is chosen by."""
        for found in wanted:
            if found.form == "events" and self._programme.has_title(said):
                return True
            if found.is_chosen_by_visitor and self.directory.having(found.kind, found.fact, " ".join(said)):
                return True
        return False

    def opening_hours(self, entry: Entry | None) -> OpeningHours | None:
        """An entry's, or the venue's; None where `hours` has no row for it."""
        timetable = self._timetable(entry.name if entry else None)
        if timetable is None:
            return None
        return OpeningHours(timetable, self.wording(entry), self._timetable(None) if entry else None)

    def _fill_by_fact(self, template: str, context: _Context, kind: str) -> Lookup:
        """With no entry named, "what is in room 101?" still picks one, by a fact."""
        question, said = context.question, set(map(stem, context.question.words))
        facts = [found.fact for found in context.wanted if found.kind == kind and found.form == "fact"]
        facts = [fact for fact in facts if said & stems_of_fact(words(fact))] + list(CATEGORY_FACTS)
        group = next((found for fact in facts if (found := self._group(kind, fact, question))), None)
        entries = group.entries if group else self.directory.of_kind(kind)
        if not entries:
            return NotKnown(phrases.UNKNOWN, "missing-fact")
        if group is None or len(entries) > MOST_TOLD_IN_TURN:
            return _missing(entries[0].kind, [entry.name for entry in entries[:MOST_CHOICES_SHOWN]])
        each = [
            self.fill(template, replace(question, slots=question.slots | {kind: entry}, subjects=(entry,)), context.now)
            for entry in entries
        ]
        told = [lookup for lookup in each if isinstance(lookup, Told)]
        return _combined(" ".join(part.text for part in told), told) if told else each[0]

    def _join(self, template: str, context: _Context) -> Lookup:
        text, looked_up = "", list[Told]()
        before = name = ""  # the last placeholder's, if it was a name
        for part in parse(template):
            if isinstance(part, str):
                text += part[1:] if looked_up and part[:1] == "." == text[-1:] else phrases.agreeing(before, name, part)
                continue
            starts_sentence = bool(_BETWEEN_SENTENCES.search(text))
            found = self._look_up(part, context, as_phrase=not starts_sentence)
            if not isinstance(found, Told):
                return found
            looked_up.append(found)
            before, name = text, found.text if part.form == "name" else ""
            begins = starts_sentence and text.rstrip()[-1:] in ".?!" and found.text.startswith("the ")
            text = phrases.with_name(text, phrases.capitalised(found.text) if begins else found.text)
        afterword = " ".join(filter(None, (found.afterword for found in looked_up)))
        return _combined(f"{phrases.as_sentence(text)} {afterword}" if afterword else text, looked_up)

    def _look_up(self, wanted: Placeholder, context: _Context, as_phrase: bool) -> Lookup:
        question, now = context.question, context.now
        match wanted.form:
            case "name" | "fact":
                entry = question.slots[wanted.kind]
                value = fact_of(entry.facts, wanted.fact) if wanted.fact else entry.name
                if value is None:
                    return NotKnown(phrases.no_fact(self.directory.the(entry), wanted.fact), "missing-fact")
                return Told(value, places=(entry,))
            case "entry_hours":
                return self._hours(question.slots[wanted.kind], context, as_phrase)
            case "hours":
                with_hours = (entry for entry in question.subjects if self.has_hours(entry))
                return self._hours(next(with_hours, next(iter(question.subjects), None)), context, as_phrase)
            case "events":
                return self._programme.tell(question, now.reached if now else None, self._built, as_phrase)
            case "time" if now:
                return Told(self._calendar.clock(now.shown))
            case "date" if now:
                return Told(self._calendar.long_date(now.shown.date(), year=True))
            case "list":
                return self._list(wanted, question)
            case "asked":
                lists = (found for found in context.wanted if found.is_chosen_by_visitor and found.fact == wanted.fact)
                if chosen_by := next(lists, None):
                    group = self._group(chosen_by.kind, chosen_by.fact, question)
                    return Told(group.value) if group else self._list(chosen_by, question)
            case "venue_name":
                return Told(self._venue.settings.name or phrases.UNNAMED_VENUE)
            case "agent_name":
                return Told(self._venue.settings.agent_name)
            case "kiosk" if self.kiosk:
                if value := fact_of(self.kiosk.facts, wanted.fact) if wanted.fact else self.kiosk.name:
                    return Told(value)
        return NotKnown(phrases.UNKNOWN, "missing-fact")

    def _hours(self, entry: Entry | None, context: _Context, as_phrase: bool) -> Lookup:
        if opening := self.opening_hours(entry):
            return opening.tell(context.question, context.now.reached if context.now else None, self._built, as_phrase)
        if entry and (written := fact_of(entry.facts, "hours")):
            return Told(written if as_phrase else self.wording(entry).as_written(written))
        if entry is None and (places := list(filter(None, map(self.directory.named, filter(None, self._hours_rows))))):
            return _missing(places[0].kind, [place.name for place in places])
        return NotKnown(self.wording(entry).unknown(), "missing-fact")

    def _list(self, wanted: Placeholder, question: Question) -> Lookup:
        entries, title = self.directory.of_kind(wanted.kind), ""
        if wanted.value:
            entries, title = self.directory.having(wanted.kind, wanted.fact, wanted.value), wanted.value
        elif wanted.fact and (groups := self.directory.groups(wanted.kind, wanted.fact)):
            group = self._group(wanted.kind, wanted.fact, question)
            if group is None:
                return _missing(wanted.fact, [group.value for group in islice(groups.values(), MOST_CHOICES_SHOWN)])
            entries, title = group.entries, f"{wanted.fact}: {group.value}"
        elif wanted.fact:
            entries = ()
        if not entries:
            return NotKnown(phrases.UNKNOWN, "missing-fact")
        shown = tuple(entries[:MOST_LISTED_ON_SCREEN])
        said = shown if len(shown) <= MOST_LISTED_ALOUD + 1 else shown[:MOST_LISTED_ALOUD]  # never "and 1 more"
        text = phrases.some_of([self.directory.listed(entry) for entry in said], len(entries))
        title = phrases.capitalised(title or phrases.in_words(shown[0].kind))
        return Told(text, Table(title, tuple((entry.name,) for entry in shown)), shown)

    def _group(self, kind: str, fact: str, question: Question) -> Group | None:
        """A value may be a lexicon entry as well, and then the visitor may have used another name for it."""
        names = [words(entry.name) for entry in question.slots.values()]
        named = (self.directory.group_named(kind, fact, said) for said in [question.words, *names])
        return next(filter(None, named), None)

    def has_hours(self, entry: Entry) -> bool:
        return entry.name in self._hours_rows or fact_of(entry.facts, "hours") is not None

    def wording(self, entry: Entry | None) -> HoursWording:
        return HoursWording(self._calendar, self.directory.the(entry) if entry else None)

    def _timetable(self, place: str | None) -> Timetable | None:
        if place not in self._timetables and place in self._hours_rows:
            self._timetables[place] = Timetable(self._hours_rows[place])
        return self._timetables.get(place)

    @cached_property
    def _hours_rows(self) -> dict[str | None, list[Hours]]:
        by_place: dict[str | None, list[Hours]] = {}
        for row in self._venue.hours:
            by_place.setdefault(row.place, []).append(row)
        return by_place

    @cached_property
    def _programme(self) -> Programme:
        return Programme(self._venue, self.directory, self._calendar)


def _missing(name: str, choices: Sequence[str]) -> Missing:
    return Missing(name, phrases.which(name, choices), tuple(choices[:MOST_CHOICES_SHOWN]))


def _combined(text: str, parts: Sequence[Told]) -> Told:
    places = tuple(dict.fromkeys(entry for part in parts for entry in part.places))
    return Told(text, next((part.table for part in parts if part.table), None), places)


def _without_time_and_date(template: str) -> str:
    def tells_time(text: str) -> bool:
        return any(found.form in ("time", "date") for found in placeholders(text))

    if not tells_time(template):
        return template
    return " ".join([phrases.NO_CLOCK, *(text for text in _SENTENCE_BREAK.split(template) if not tells_time(text))])
