"""Answers `{departures}` from the venue's timetables, and fills the departure board."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from foyer.answering.lookups.departure_choice import Chooser, Chosen
from foyer.answering.lookups.periods import Period
from foyer.answering.lookups.results import WHICH_DAY, Found, Missing, NotKnown, Result
from foyer.answering.lookups.schedule import DAY, Leaving, Schedule, Selection
from foyer.core.reply import Board, Departure
from foyer.core.venue import Feed, Line, Vehicle, Venue
from foyer.language.statements import Date, Day, Filling, Listing, Statement, Value
from foyer.language.wording import Wording
from foyer.understanding.trip_reader import TripAsked

BOARD_ROWS = 10
LONGEST_WAIT_SAID_MIN = 120
NO_SERVICE = "no-service"
_ALSO: dict[Vehicle, tuple[Vehicle, ...]] = {"train": ("metro",)}  # what people call by another's name


class Departures:
    """In every method, `now` is in the venue's zone, or is None when the clock cannot be trusted."""

    def __init__(self, venue: Venue, wording: Wording) -> None:
        self._venue = venue
        self._wording = wording
        self._zone = ZoneInfo(venue.settings.timezone) if venue.settings.timezone else None

    @cached_property
    def _schedule(self) -> Schedule:
        return Schedule(self._venue.feeds, self._zone)

    def board(self, now: datetime | None) -> Board:
        if now is None:
            return Board(self._say(_that("title")), (), self._say(Statement("dialogue.no-clock")))
        everything = self._schedule.of(range(len(self._schedule.lines)))
        return self._board(everything, now.timestamp(), now)

    def look_up(self, asked: TripAsked, period: Period | None, now: datetime | None) -> Result:
        if isinstance(lines := self._lines(asked), Missing | NotKnown):
            return lines
        if now is None:
            return NotKnown((Statement("dialogue.no-clock"), _that("cannot-tell")), "no-clock")
        today, selection = now.date(), self._schedule.of(lines)
        if period and period.days[-1] < today:
            return WHICH_DAY
        day = max(period.days[0], today) if period else today
        runs_on = day == today and selection.on(today - DAY, now.timestamp())
        if not (runs_on or any(feed.covers(day) for feed in selection.feeds)):
            return NotKnown((_not_covered(selection.feeds, day, today),), "out-of-date")
        chosen = Chooser(selection, asked, period, now).choose()
        told = [one.leaving for one in chosen if one.leaving and not one.gone]
        said = [_that("timetable-only")] if asked.other_matters else []
        said += [sentence for one in chosen for sentence in self._sentences(one, asked, now)]
        said += _doubts(selection.feeds, told[0].day if told else day, day, today, bool(told))
        if not told:
            return NotKnown(tuple(said), NO_SERVICE)
        first = told[0]
        phrase = _that("phrase", service=_service(self._line(first)), when=self._when(first, today))
        is_plain = len(chosen) == 1 and not chosen[0].remarks
        last = max(
            one.leaving.instant for one in chosen if one.leaving and (one.leaving == first or one.role == "then")
        )
        return Found(
            Filling(phrase, () if is_plain and len(said) <= 2 else tuple(said), tuple(said)),
            board=self._board(selection, first.instant, now),
            told=range(first.instant, (last // 60 + 1) * 60),
        )

    def usual_statements(self) -> Iterator[Statement]:
        """Those that open most replies, for the voice to render ahead."""
        for role in ("next", "later", "next-one", "last", "take", "first", "last-one", "first-one"):
            for line in self._schedule.lines:
                yield _that(f"is.{role}", vehicle=_vehicle(line.vehicle), service=_service(line))

    def _lines(self, asked: TripAsked) -> set[int] | Missing | NotKnown:
        lines, route, to = self._schedule.lines, asked.route, asked.to
        wanted = set(range(len(lines)))
        if asked.vehicle:
            kinds = (asked.vehicle, None, *_ALSO.get(asked.vehicle, ()))
            wanted = {number for number in wanted if lines[number].vehicle in kinds}
        if route and not route.lines:
            return _no_service(_that("no-such-route", name=route.said))
        if route:
            wanted = wanted.intersection(route.lines) or set(route.lines)
        if not wanted:
            return _no_service(_that("no-such-vehicle", vehicle=_vehicle(asked.vehicle)))
        if asked.stop and not asked.stop.lines:
            return _no_service(
                _that("only-from", stops=Listing(self._stops)) if self._stops else _that("only-from-here")
            )
        if asked.stop and not (wanted := wanted.intersection(asked.stop.lines)):
            return _no_service(_that("not-from-there"))
        if to is None:
            return wanted
        if to.between:
            return Missing(self._say(_that("stop-word")), to.between)
        if to.is_here:
            return _no_service(_that("that-is-here"))
        if not wanted.isdisjoint(to.lines):
            return wanted.intersection(to.lines)
        name = next(iter(to.lines.values()), to.said)
        if route:
            return _no_service(_that("route-not-to", route=route.said, place=name))
        return _no_service(_that("none-to", vehicle=_vehicle(asked.vehicle, "service"), place=name))

    def _sentences(self, chosen: Chosen, asked: TripAsked, now: datetime) -> Iterator[Statement]:
        """The first has no time in it, so that it can be rendered ahead. No time is said before the one asked for."""
        yield from chosen.remarks
        if (leaving := chosen.leaving) is None:
            return
        line, when = self._line(leaving), self._when(leaving, now.date())
        if chosen.gone:
            yield _that(f"gone.{chosen.role}", when=when)
            return
        if chosen.role == "then":
            yield _that("then", service=_service(line), when=when)
            return
        is_chosen = (asked.route or asked.to or asked.stop) and chosen.role in ("next", "first", "last")
        yield _that(
            f"is.{chosen.role}{'-one' * bool(is_chosen)}", vehicle=_vehicle(line.vehicle), service=_service(line)
        )
        where = self._where(line)
        yield _that("leaves-from" if where else "leaves", when=when, where=where)
        wait = int(leaving.instant - now.timestamp()) // 60
        if asked.how_long and 0 < wait <= LONGEST_WAIT_SAID_MIN:
            yield _that("wait", count=wait)
        if asked.to and not line.to.startswith(call := asked.to.lines[leaving.line]):
            yield _that("calls-at", place=call)
        if line.must_be_booked:
            yield _that("must-be-booked")

    def _when(self, leaving: Leaving, today: date) -> Statement:
        moment = datetime.fromtimestamp(leaving.instant, self._zone)
        at = _that("at-about" if self._line(leaving).approximate else "at", time=moment.time().replace(second=0))
        if moment.date() == today:
            return at
        if moment.date() == today + DAY:
            return _that("tomorrow-at", at=at)
        return _that("day-at", day=Day(moment.date(), today), at=at)

    def _where(self, line: Line) -> Value:
        """Only as much as tells it from the venue's other stops."""
        stop = line.stop if len(self._stops) > 1 else ""
        stop_said: Value = _that("stop-code", code=stop) if 0 < len(stop) <= 2 else stop
        if not line.platform:
            return stop_said
        platform = _that("stop-code" if line.vehicle == "bus" else "platform", code=line.platform)
        return _that("stop-and-platform", stop=stop_said, platform=platform) if stop else platform

    def _board(self, selection: Selection, since: float, now: datetime) -> Board:
        today, rows = now.date(), []
        coming = selection.after(since, datetime.fromtimestamp(since, self._zone).date(), BOARD_ROWS)
        if not any(feed.covers(today) for feed in selection.feeds) and since == now.timestamp():
            coming = [one for one in coming if one.day < today]
            note = [] if coming else [_not_covered(selection.feeds, today, today)]
        else:
            note = [*_doubts(selection.feeds, today, today, today, True)] if coming else [_that("none-coming")]
        for leaving in coming:
            line, moment = self._line(leaving), datetime.fromtimestamp(leaving.instant, self._zone)
            day = Day(moment.date(), today) if moment.date() != today else None
            time = self._say(_that("cell", time=moment.time().replace(second=0)))
            rows.append(Departure(time, line.route, line.to, self._say(self._where(line)), self._say(day)))
        return Board(self._say(_that("title")), tuple(dict.fromkeys(rows)), self._say(*note))

    def _line(self, leaving: Leaving) -> Line:
        return self._schedule.lines[leaving.line]

    def _say(self, *values: Value) -> str:
        return self._wording.say(*values)

    @cached_property
    def _stops(self) -> list[str]:
        return sorted({line.stop for line in self._schedule.lines} - {""})


def _not_covered(feeds: Sequence[Feed], day: date, today: date) -> Statement:
    if coming := [feed.first_day for feed in feeds if feed.first_day and feed.first_day > day]:
        return _that("begins", day=Date(min(coming), year=True))
    last = max(feed.last_day or date.min for feed in feeds)
    return _that("ran-out" if last < today else "ends", day=Date(last, year=True))


def _doubts(feeds: Sequence[Feed], told: date, asked: date, today: date, any_told: bool) -> Iterator[Statement]:
    if not any_told and all(feed.last_day for feed in feeds):
        yield _that("ends", day=Date(max(feed.last_day or date.min for feed in feeds), year=True))
    elif any(feed.last_day and feed.last_day < told for feed in feeds):
        yield _that("partly-ran-out")
    if days := [day for day in (asked, told) if any(day in feed.doubtful_days for feed in feeds)]:
        yield _that("holiday", day=Day(days[0], today))


def _service(line: Line) -> Statement:
    form = "both" if line.route and line.to else "route" if line.route else "to" if line.to else "neither"
    return _that(f"service.{form}", route=line.route, to=line.to)


def _vehicle(vehicle: Vehicle | None, otherwise: str = "departure") -> Statement:
    return _that(f"vehicle.{vehicle or otherwise}")


def _no_service(statement: Statement) -> NotKnown:
    return NotKnown((statement,), NO_SERVICE)


def _that(name: str, /, **values: Value) -> Statement:
    return Statement(f"departures.{name}", **values)
