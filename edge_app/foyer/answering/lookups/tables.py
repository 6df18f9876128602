"""Looks one placeholder up in the venue's tables."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property, partial

from foyer.answering.clock import LocalTime
from foyer.answering.lookups.departures import Departures
from foyer.answering.lookups.events import Programme
from foyer.answering.lookups.hours import OpeningHours
from foyer.answering.lookups.lists import look_up_list
from foyer.answering.lookups.names import Names
from foyer.answering.lookups.periods import Period, resolve
from foyer.answering.lookups.results import MOST_CHOICES_SHOWN, WHICH_DAY, Found, Missing, NotKnown, Result
from foyer.answering.lookups.routes import Routes, When
from foyer.answering.lookups.timetable import Timetable
from foyer.answering.staff import where_help_is
from foyer.core.templates import Placeholder, fold
from foyer.core.venue import Entry, Hours, Venue
from foyer.language.days import DayExpression
from foyer.language.language import Language
from foyer.language.statements import Date, Filling, Name, Statement
from foyer.understanding.directory import Directory, fact_of
from foyer.understanding.question import Question


def period_of(day: DayExpression | None, now: LocalTime | None) -> Period | Missing | None:
    """With no clock, no day can be worked out, and answers give their dates in full."""
    return resolve(day, now.reached.date()) or WHICH_DAY if day and now else None


class Tables:
    def __init__(
        self, venue: Venue, directory: Directory, language: Language, built: date, kiosk_name: str | None
    ) -> None:
        self.directory = directory
        self.names = Names(venue.answers, language.grammar)
        self._venue = venue
        self._built = built
        here = [kiosk for kiosk in venue.kiosks if kiosk_name is None or fold(kiosk.name) == fold(kiosk_name)]
        self.kiosk = here[0] if len(here) == 1 else None
        self.routes = Routes(venue, language, self.names, self.kiosk) if venue.paths else None
        self.departures = Departures(venue, language.wording) if venue.feeds else None
        self._timetables: dict[str | None, Timetable] = {}

    def look_up(
        self, wanted: Placeholder, beside: Sequence[Placeholder], question: Question, now: LocalTime | None
    ) -> Result:
        """`beside` is all the placeholders of the same answer."""
        settings = self._venue.settings
        match wanted.form:
            case "name":
                entry = question.slots[wanted.kind]
                return Found(Filling(Name(entry.name)), places=(entry,))
            case "fact" if wanted.is_route:
                return self._route(question.slots[wanted.kind], beside, question, now)
            case "fact":
                return self._fact(question.slots[wanted.kind], wanted.fact)
            case "entry_hours":
                return self._hours(question.slots[wanted.kind], question, now)
            case "hours":
                subjects = [*filter(self.has_hours, question.subjects), *question.subjects]
                return self._hours(subjects[0] if subjects else None, question, now)
            case "events":
                if isinstance(period := period_of(question.events.day, now), Missing):
                    return period
                return self.programme.look_up(question.events, period, now.reached if now else None, self._built)
            case "departures" if self.departures:
                if isinstance(period := period_of(question.day, now), Missing):
                    return period
                return self.departures.look_up(question.trip, period, now.exact if now else None)
            case "departures" if entry_named := question.slots.get("departures"):  # a kind that the lexicon has
                return Found(Filling(Name(entry_named.name)), places=(entry_named,))
            case "time" if now:
                return Found(Filling(now.shown.time()))
            case "date" if now:
                return Found(Filling(Date(now.shown.date(), year=True)))
            case "list":
                in_order = partial(self._nearest_first, question, now) if question.way.nearest_first else list
                return look_up_list(wanted, question, self.directory, self.names, in_order)
            case "asked":
                for chosen in (found for found in beside if found.is_chosen_by_visitor and found.fact == wanted.fact):
                    group = question.values.get((chosen.kind, chosen.fact))
                    return Found(Filling(group.value)) if group else self.look_up(chosen, beside, question, now)
            case "venue_name":
                return Found(Filling(settings.name or Statement("dialogue.unnamed-venue")))
            case "agent_name":
                return Found(Filling(settings.agent_name))
            case "kiosk" if self.kiosk:
                if value := fact_of(self.kiosk.facts, wanted.fact) if wanted.fact else self.kiosk.name:
                    return Found(Filling(value))
        return NotKnown()

    def with_nearest(self, question: Question, now: LocalTime | None) -> Question:
        """About the nearest by walking, where any of several places would do."""
        if not (self.routes and question.way.among and (when := self._when(question, now))):
            return question
        for entry in (self.routes.nearest_first(question.way.among, question.way, when) or [])[:1]:
            return replace(question, slots=question.slots | {fold(entry.kind): entry}, subjects=(entry,))
        return question

    def opening_hours(self, entry: Entry | None) -> OpeningHours | None:
        """An entry's, or the venue's; None where `hours` has no row for it."""
        if (timetable := self._timetable(entry.name if entry else None)) is None:
            return None
        return (
            OpeningHours(timetable, self.names.as_subject(entry), self._timetable(None))
            if entry
            else OpeningHours(timetable)
        )

    def has_hours(self, entry: Entry) -> bool:
        return entry.name in self._hours_rows or fact_of(entry.facts, "hours") is not None

    @cached_property
    def programme(self) -> Programme:
        return Programme(self._venue.events, self.directory, self.names)

    def _fact(self, entry: Entry, fact: str) -> Result:
        if (value := fact_of(entry.facts, fact)) is not None:
            return Found(Filling(value), places=(entry,))
        lacking = Statement("dialogue.no-fact", fact=fact, place=self.names.as_subject(entry))
        return NotKnown((Statement("dialogue.unknown"), lacking))

    def _route(self, entry: Entry, beside: Sequence[Placeholder], question: Question, now: LocalTime | None) -> Result:
        if self.routes is None or fact_of(entry.facts, "route"):
            return self._fact(entry, "route")
        if (when := self._when(question, now)) is None:
            return WHICH_DAY
        result = self.routes.look_up(entry, question.way, when)
        if isinstance(result, NotKnown) and any(found.form == "fact" and not found.is_route for found in beside):
            # Where the place is remains worth saying.
            said = (*result.statements, where_help_is(self._venue.settings))
            return Found(Filling(Statement("routes.not-known"), said, said), places=(entry,))
        return result

    def _nearest_first(self, question: Question, now: LocalTime | None, entries: Sequence[Entry]) -> Sequence[Entry]:
        when = self._when(question, now)
        return (self.routes and when and self.routes.nearest_first(entries, question.way, when)) or entries

    def _when(self, question: Question, now: LocalTime | None) -> When | None:
        """None if the day that the visitor named is unclear."""
        if now is None:
            return When(self._built, date.max, None)
        if isinstance(period := period_of(question.day, now), Missing):
            return None
        days = period.days if period else (now.reached.date(),)
        return When(days[0], days[-1], now.reached.date())

    def _hours(self, entry: Entry | None, question: Question, now: LocalTime | None) -> Result:
        if opening := self.opening_hours(entry):
            if isinstance(period := period_of(question.day, now), Missing):
                return period
            return opening.look_up(question, period, now.reached if now else None, self._built)
        place = self.names.as_subject(entry) if entry else None
        if entry and (written := fact_of(entry.facts, "hours")):
            return Found(Filling(written, sentences=(Statement("hours.as-written", place=place, hours=written),)))
        if entry is None and (places := list(filter(None, map(self.directory.named, filter(None, self._hours_rows))))):
            return Missing(places[0].kind, tuple(place.name for place in places[:MOST_CHOICES_SHOWN]))
        return NotKnown((Statement("hours.unknown", place=place),))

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
