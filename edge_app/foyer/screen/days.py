"""One day's events and opening hours, in words, for pages/days.js."""

from collections.abc import Iterator
from datetime import date, datetime, time

from foyer.answering.answerer import Answerer
from foyer.answering.lookups.periods import DAY, Period
from foyer.core.venue import Entry, Event
from foyer.language.statements import Date, OpeningTimes, Statement
from foyer.screen.offers import Offers
from foyer.understanding.directory import fact_of
from foyer.understanding.reading import EventMention

Row = dict[str, object]


def day_sheet(day: date, answerer: Answerer, offers: Offers) -> dict[str, object]:
    programme, midnight = answerer.tables.programme, datetime.combine(day, time())
    events = [
        {
            "when": answerer.wording.say(_when(event, midnight)),
            "title": event.title,
            "description": event.description,
            "place": event.place,
            "way": offers.to_entry(answerer.tables.directory.named(event.place)),
        }
        for event in programme.matching(midnight, EventMention(), Period((day,)))
    ]
    later = (event.starts.date() for event in programme.matching(midnight + DAY, EventMention()))
    return {
        "day": day,
        "events": events if answerer.venue.events else None,
        "nextEventDay": None if events else next(later, None),
        "hours": list(_hours(day, answerer)),
    }


def _when(event: Event, midnight: datetime) -> Statement | time:
    starts, ends = event.starts, event.ends
    if ends and ends - starts > DAY:
        last = (ends - DAY.resolution).date()
        if last > midnight.date() and (event.all_day or starts < midnight):
            return Statement("events.when.until", last=Date(last, weekday=False))
        if starts >= midnight and not event.all_day:
            return Statement("range", first=starts.time(), last=Date(last, weekday=False))
    if event.all_day:
        return Statement("events.when.all-day")
    if ends and starts < midnight:
        return Statement("events.when.until", last=ends.time())
    return Statement("range", first=starts.time(), last=ends.time()) if ends else starts.time()


def _hours(day: date, answerer: Answerer) -> Iterator[Row]:
    """The venue's own row has no name."""
    tables = answerer.tables
    places: list[Entry | None] = [None, *filter(tables.has_hours, answerer.venue.lexicon)]
    for entry in places:
        name, opening = entry and entry.name, tables.opening_hours(entry)
        if opening and opening.timetable.knows(day):
            times = opening.timetable.times(day)
            # As in speech, a place's usual hours are not promised on a day when the building's differ.
            note = "doubtful" if opening.in_doubt(day) else "special" if opening.timetable.is_unusual(day) else None
            yield {"name": name, "times": answerer.wording.say(OpeningTimes(times)), "closed": not times, "note": note}
        elif entry and not opening:
            yield {"name": name, "times": fact_of(entry.facts, "hours"), "closed": False, "note": None}
