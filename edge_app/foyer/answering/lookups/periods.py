"""Works out the dates that a visitor's way of naming a day stands for."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta
from dateutil.rrule import DAILY, MONTHLY, YEARLY, rrule

from foyer.language.days import DayExpression, Holiday, PartOfDay
from foyer.language.statements import Month, Statement

DAY, WEEK = timedelta(days=1), timedelta(days=7)
SATURDAY = 5
_HOURS: dict[PartOfDay | None, tuple[int, int]] = {
    None: (0, 24),
    "morning": (0, 12),
    "afternoon": (12, 18),
    "evening": (17, 24),
    "night": (17, 24),
}


@dataclass(frozen=True)
class Period:
    days: tuple[date, ...]
    label: Statement | None = None  # such as "this weekend"; none where the days speak for themselves
    part: PartOfDay | None = None
    holiday: bool = False  # usual hours cannot be relied on
    own_hours: tuple[int, int] | None = None  # of the part, in the visitor's language

    @property
    def hours(self) -> tuple[int, int]:
        return self.own_hours or _HOURS[self.part]


def run_of_days(first: date, count: int) -> tuple[date, ...]:
    return tuple(first + offset * DAY for offset in range(count))


def resolve(said: DayExpression, today: date) -> Period | None:
    """None where the words fit no day, or could mean several."""
    period = _period(said, today)
    if said.later:
        period = Period(tuple(day + said.later * WEEK for day in period.days))
    if said.weekdays and (said.form != "weekdays"):  # a date that does not fall on its weekday was misheard
        days = tuple(day for day in period.days if day.weekday() in said.weekdays)
        period = Period(days, holiday=period.holiday)
    if len(period.days) == 1:
        return replace(period, part=said.part, own_hours=said.hours)
    return period if period.days else None


def _period(said: DayExpression, today: date) -> Period:
    monday = _next(DAILY, today + DAY, byweekday=0)
    match said.form:
        case "unclear":
            return Period(())
        case "date" if said.year:
            return Period((date(2000 + said.year, said.month, said.day),))
        case "date":
            return Period((_next(YEARLY, today, bymonth=said.month, bymonthday=said.day),))
        case "day-of-month":
            return Period((_next(MONTHLY, today, bymonthday=said.day),))
        case "holiday":
            return _holiday(said, today)
        case "from-today":
            label = {0: "period.today", 1: "period.tomorrow"}.get(said.count * said.unit)
            return Period((today + said.count * said.unit * DAY,), Statement(label) if label else None)
        case "days-ahead":
            label = "period.next-days" if said.unit == 1 else "period.next-weeks"
            return Period(run_of_days(today, said.count * said.unit + 1), Statement(label, count=said.count))
        case "weekdays":
            start = {"this": today, "next": today + DAY, "last": today - WEEK, "next-week": monday}[said.which]
            return Period(tuple(day for day in run_of_days(start, 7) if day.weekday() in said.weekdays))
        case "weekend" if said.which == "next" and today.weekday() >= SATURDAY:
            return Period(run_of_days(monday + SATURDAY * DAY, 2), Statement("period.next-weekend"))
        case "weekend":
            days = run_of_days(monday - 2 * DAY, 2)
            return Period(days if said.later else _from(today, days), Statement("period.this-weekend"))
        case "week" if said.which == "next":
            return Period(run_of_days(monday, 7), Statement("period.next-week"))
        case "week":  # asked at the weekend, "this week" is the one that lies ahead
            length = 7 if today.weekday() >= SATURDAY else (monday - today).days
            return Period(run_of_days(today, length), Statement("period.this-week"))
        case "workdays":
            days = tuple(day for day in run_of_days(today, 7) if day.weekday() < SATURDAY)
            return Period(days, Statement("period.workdays"))
        case "month" if said.nth:
            start = today + relativedelta(months=1, day=1) if said.which == "next" else today
            return Period(
                (_next(MONTHLY, start, bymonth=said.month or None, byweekday=said.weekdays, bysetpos=said.nth),)
            )
        case "month":
            ahead = (said.month - today.month) % 12 if said.month else int(said.which == "next")
            first = today + relativedelta(months=ahead, day=1)
            days = run_of_days(first, (first + relativedelta(day=31)).day)
            return Period(_from(today, days), Statement("period.month", month=Month(first.month)))


def _holiday(said: DayExpression, today: date) -> Period:
    import holidays

    holiday = said.holiday or Holiday()
    if holiday.listed_as:
        years, country = range(today.year - 1, today.year + 3), holiday.country
        language = holidays.country_holidays(country).default_language  # or its names follow the computer's locale
        listed = holidays.country_holidays(country, years=years, observed=False, language=language)
        anchors = sorted(listed.get_named(holiday.listed_as, lookup="exact"))
    else:
        anchors = [_next(YEARLY, today, bymonth=said.month, bymonthday=said.day)]
    runs = (_from(today, run_of_days(anchor + holiday.offset * DAY, holiday.length)) for anchor in anchors)
    label = Statement("period.holiday", name=holiday.called) if holiday.called else None
    return Period(next(filter(None, runs), ()), label, holiday=True)


def _next(frequency: Any, start: date, **rule: Any) -> date:
    """The first day that fits the recurrence rule, counting `start`."""
    return next(iter(rrule(frequency, start, **rule))).date()


def _from(today: date, days: tuple[date, ...]) -> tuple[date, ...]:
    return tuple(day for day in days if day >= today)
