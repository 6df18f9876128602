"""Asks about every stop of some GTFS feeds at seeded times, and checks each reply against the library partridge.

    pip install partridge
    python benchmarks/gtfs_agreement.py FOLDER_OF_ZIPS

The questions go through the reader, the conversation and the wording, with no classifier. Feeds that use frequencies,
blank times or parent stations are left to the tests, since partridge does not expand those.
"""

import argparse
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import partridge

from travel_venues import Kiosk

DAY = timedelta(days=1)
DAYS_AHEAD = 10


class Leaving(NamedTuple):
    moment: datetime
    day: date
    route: str
    calls: frozenset[str]


class Oracle:
    def __init__(self, path: Path) -> None:
        feed = partridge.load_feed(str(path))
        self.zone = ZoneInfo(feed.agency.agency_timezone.iloc[0])
        self.services = partridge.read_service_ids_by_date(str(path))
        self.names = dict(zip(feed.stops.stop_id, feed.stops.stop_name, strict=True))
        calls = feed.stop_times.merge(feed.trips).merge(feed.routes, on="route_id").sort_values("stop_sequence")
        self._trips = [trip.to_dict("records") for _, trip in calls.groupby("trip_id")]
        self.on = cache(lambda stop, day: sorted(self._on(stop, day)))

    def _on(self, stop: str, day: date) -> Iterator[Leaving]:
        start = datetime.combine(day, time(12), self.zone).timestamp() - 12 * 3600
        for trip in (trip for trip in self._trips if trip[0]["service_id"] in self.services.get(day, ())):
            for at, call in enumerate(trip[:-1]):
                if self.names[call["stop_id"]] == stop and call.get("pickup_type") != 1:
                    later = (self.names[one["stop_id"]] for one in trip[at + 1 :] if one.get("drop_off_type") != 1)
                    moment = datetime.fromtimestamp(start + call["departure_time"], self.zone)
                    yield Leaving(moment, day, call["route_short_name"], frozenset(later))


def cases(
    oracle: Oracle, stop: str, now: datetime, chance: random.Random, to_every_place: bool
) -> Iterator[tuple[list[str], Leaving]]:
    today = now.date()
    days = [one for ahead in range(-1, DAYS_AHEAD) for one in oracle.on(stop, today + ahead * DAY)]
    if not (coming := sorted(one for one in days if one.moment.timestamp() >= now.timestamp())):
        return
    yield ["When is the next departure?"], coming[0]
    for after in [one for one in coming if one.moment > coming[0].moment][:1]:
        yield ["When is the next departure?", "And the one after that?"], after
    place, route = chance.choice(sorted(chance.choice(coming).calls)), chance.choice(coming).route
    yield [f"When is the next departure to {place}?"], next(one for one in coming if place in one.calls)
    for each in sorted({name for one in coming for name in one.calls}) if to_every_place else ():
        yield [f"Is there a departure to {each}?"], next(one for one in coming if each in one.calls)
    yield [f"When is the next {route}?"], next(one for one in coming if one.route == route)
    if tomorrow := oracle.on(stop, today + DAY):
        yield ["When is the first departure tomorrow?"], tomorrow[0]
        yield ["When is the last departure tomorrow?"], tomorrow[-1]
        for late in [one for one in tomorrow if one.moment >= datetime.combine(today + DAY, time(18), oracle.zone)][:1]:
            yield ["Is there a departure after six tomorrow?"], late


def says(text: str, wanted: datetime, today: date) -> bool:
    """Whether the first time in the reply is this one, on its day."""
    if not (said := re.search(r"leaves (.*?) ?at (midnight|(\d+)(?::(\d\d))?( [ap]m)?)", text)):
        return False
    hour = int(said[3] or 0) % 12 + 12 * (said[5] == " pm") if said[5] else int(said[3] or 0)
    day = {0: "", 1: "tomorrow"}.get((wanted.date() - today).days, f"on {wanted:%A}")
    return (
        (hour, int(said[4] or 0)) == (wanted.hour, wanted.minute)
        and (said[1] or "").startswith(day)
        and bool(said[1]) == bool(day)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--times", type=int, default=20, help="for each stop")
    arguments, chance, asked, wrong = parser.parse_args(), random.Random(0), 0, 0
    for path in sorted(arguments.folder.glob("*.zip")):
        oracle = Oracle(path)
        days = sorted(oracle.services)[1:-DAYS_AHEAD]
        midnights = {day: datetime.combine(day, time(), oracle.zone) for day in days}
        changes = [day for day, start in midnights.items() if start.utcoffset() != (start + DAY).utcoffset()]
        for stop in sorted(set(oracle.names.values())):
            with tempfile.TemporaryDirectory() as folder:
                (Path(folder) / "timetables").mkdir()
                shutil.copy(path, Path(folder) / "timetables")
                kiosk = Kiosk.with_stop(Path(folder), stop, oracle.zone.key)
                for number, day in enumerate((*chance.sample(days, arguments.times), *changes)):
                    seconds = chance.randrange(3 * 3600 if day in changes else 24 * 3600)
                    now = datetime.fromtimestamp(midnights[day].timestamp() + seconds, oracle.zone)
                    for turns, wanted in cases(oracle, stop, now, chance, to_every_place=number < 2):
                        text, asked = kiosk.reply(turns, now).text, asked + 1
                        if not says(text, wanted.moment, day):
                            wrong += 1
                            print(f"{stop}, {now}: {turns[-1]} {text} Wanted {wanted.moment}")
        print(f"{path.name}: {len(set(oracle.names.values()))} stops by name")
    print(f"{asked - wrong:,} of {asked:,} replies agree")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
