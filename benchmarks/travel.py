"""Times a route among 5,000 waypoints, and a departure from a feed of a million stop times.

Each figure is the CPU time of `Dialogue.respond`: from a question that has been read to the reply in its spoken form.
"""

import random
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from time import process_time

from answering import name
from travel_venues import Kiosk, not_understood

FLOORS, ACROSS, DOWN, ROOMS = 5, 40, 25, 500
ROUTES, TRIPS_A_ROUTE, CALLS, ROUTES_HERE = 100, 250, 40, 40
REPEATS = 200
NOW = datetime(2027, 3, 1, tzinfo=UTC)


def table(*rows: Iterable[object]) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def building(folder: Path, chance: random.Random) -> Kiosk:
    grid = list(product(range(FLOORS), range(ACROSS), range(DOWN)))
    spots = {key: (f"{key[0]}.svg", 2 + 2.4 * key[1], 2 + 3.9 * key[2]) for key in grid}
    paths: list[tuple[object, ...]] = [("start", "end", "by", "metres"), ("Door", grid[0], "walk", 2)]
    for floor, x, y in grid:
        ends = [((floor, x + 1, y), "walk"), ((floor, x, y + 1), "walk")]
        ends += [((floor + 1, x, y), "lift" if x == 10 else "stairs")] * (x % 10 == y % 10 == 0)
        paths += [((floor, x, y), end, by, chance.randint(2, 6)) for end, by in ends if end in spots]
    doors = chance.sample(grid, ROOMS)
    paths += [(door, f"{name(number)} Room", "walk", 3) for number, door in enumerate(doors)]

    def cell(value: object) -> object:
        return " ".join(map(str, value)) if isinstance(value, tuple) else value

    rooms = (
        ("place", f"{name(n)} Room", door[0], *spots[door][:2], spots[door][2] + 2) for n, door in enumerate(doors)
    )
    files = {
        "answers.csv": "id,answer,questions\nway,{place.route},Where is the {place}?\n",
        "kiosks.csv": "name,map,x,y\nDoor,0.svg,1,1\n",
        "lexicon.csv": table(("kind", "name", "floor", "map", "x", "y"), *rooms),
        "waypoints.csv": table(("name", "map", "x", "y"), *((cell(key), *spot) for key, spot in spots.items())),
        "paths.csv": table(*(map(cell, row) for row in paths)),
    }
    files |= {f"media/{n}.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 5"/>' for n in range(FLOORS)}
    (folder / "media").mkdir()
    for file, text in files.items():
        (folder / file).write_text(text)
    return Kiosk(folder)


def city(folder: Path, chance: random.Random) -> Kiosk:
    """The venue is at a hub, which two in five of the city's trips pass."""
    stops = range(1, 3000)
    calls = [chance.sample(stops, CALLS) for _ in range(ROUTES)]
    for own in calls[:ROUTES_HERE]:
        own[5] = 0
    trips = list(product(range(ROUTES), range(TRIPS_A_ROUTE)))
    times = (
        (f"{route}-{trip}", at, stop, f"{(minute := 300 + 4 * trip + route + 2 * at) // 60}:{minute % 60:02}:00")
        for route, trip in trips
        for at, stop in enumerate(calls[route])
    )
    week = "monday,tuesday,wednesday,thursday,friday,saturday,sunday"
    tables = {
        "agency": "agency_timezone\nEurope/London\n",
        "calendar": table(
            ("service_id", week, "start_date", "end_date"),
            *((n, runs, 20270101, 20371231) for n, runs in enumerate(["1,1,1,1,1,0,0", "0,0,0,0,0,1,1"])),
        ),
        "stops": table(("stop_id", "stop_name"), *((stop, f"{name(stop)} Road") for stop in (0, *stops))),
        "routes": table(("route_id", "route_short_name", "route_type"), *((n, n + 1, 3) for n in range(ROUTES))),
        "trips": table(("trip_id", "route_id", "service_id"), *((f"{r}-{trip}", r, trip % 2) for r, trip in trips)),
        "stop_times": table(("trip_id", "stop_sequence", "stop_id", "departure_time"), *times),
    }
    (folder / "timetables").mkdir()
    with zipfile.ZipFile(folder / "timetables/city.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file, text in tables.items():
            archive.writestr(f"{file}.txt", text)
    start = process_time()
    kiosk = Kiosk.with_stop(folder, "0", "Europe/London")
    size = kiosk.bundle.path("venue.json").stat().st_size
    print(
        f"Reading {len(trips) * CALLS:,} stop times: {process_time() - start:.1f} s; {size / 1000:.0f} kB in the bundle"
    )
    return kiosk


def measure(kiosk: Kiosk, chance: random.Random, questions: dict[str, Callable[[], str]]) -> None:
    kiosk.reader.warm()
    kiosk.answerer.warm()
    for title, question in questions.items():
        times_ms = []
        for _ in range(REPEATS):
            meaning, dialogue = not_understood(kiosk.reader.read(question())), kiosk.dialogue()
            now, start = NOW + timedelta(minutes=chance.randrange(60 * 24 * 28)), process_time()
            reply = dialogue.respond(meaning, now)
            times_ms.append(1000 * (process_time() - start))
            assert reply.route or reply.board or reply.reason == "no-service", reply.text
        print(f"{title}: median {median(times_ms):.1f} ms, 95th percentile {quantiles(times_ms, n=20)[-1]:.1f} ms")


def main() -> None:
    chance = random.Random(0)

    def room() -> str:
        return f"the {name(chance.randrange(ROOMS))} Room"

    with tempfile.TemporaryDirectory() as folder:
        ways = {
            "Route from the kiosk": lambda: f"Where is {room()}?",
            "Step-free route from the kiosk": lambda: f"I'm in a wheelchair, where is {room()}?",
            "Route from a named place": lambda: "From the {} Room to the {} Room".format(
                *map(name, chance.sample(range(ROOMS), 2))
            ),
        }
        measure(building(Path(folder), chance), chance, ways)
    with tempfile.TemporaryDirectory() as folder:
        kiosk = city(Path(folder), chance)
        places = [place for line in kiosk.bundle.venue.feeds[0].lines for place in line.calls]
        trips = {
            "Next departure": lambda: "When is the next bus?",
            "Last departure of a route": lambda: f"When is the last {chance.randint(2, ROUTES_HERE)} tomorrow?",
            "Departure to a stop": lambda: f"Is there a bus to {chance.choice(places)} after six?",
            "A place that none goes to": lambda: "When is the next bus to the airport?",
        }
        measure(kiosk, chance, trips)


if __name__ == "__main__":
    main()
