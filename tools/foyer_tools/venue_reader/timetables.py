"""Reads a venue's timetables: the GTFS feeds in timetables/, and the table `departures`."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import lru_cache
from pathlib import Path

from foyer.core.templates import fold, placeholders
from foyer.core.venue import Answer, Example, Feed, Vehicle, Venue
from foyer.language.language import Language
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.departures import TypedTimetable
from foyer_tools.venue_reader.folder import is_litter
from foyer_tools.venue_reader.gtfs import FeedRead, read_feed
from foyer_tools.venue_reader.gtfs_zip import FeedError

FOLDER = "timetables"
MAX_FEEDS = 20
RUNS_OUT_SOON = timedelta(days=30)


def read_timetables(
    folder: Path, rows: list[Row], venue: Venue, stops_place: Place, cells: Cells, language: Language
) -> tuple[Feed, ...]:
    settings = venue.settings
    problems, errors = cells.problems, len(cells.problems.errors)
    feeds: dict[Place, Feed] = {}
    found, names = set[str](), list[str]()
    paths = list(_zips(folder, problems))
    if paths and not settings.stops:
        problems.error(
            stops_place, f'add a line such as stops = ["Mill Lane"], to say which stops of {FOLDER}/ are yours'
        )
    for path in paths if settings.stops else ():
        try:
            read = _read_once(path, path.stat().st_mtime_ns, path.stat().st_size, settings.stops)
        except FeedError as cause:
            problems.error(Place(str(path)), str(cause))
            continue
        found, names = found | read.found, [*names, *read.stop_names]
        if read.feed:
            feeds[Place(str(path))] = read.feed
        else:
            problems.warn(Place(str(path)), "has no departure from any of `stops`, so it is not used")
    if rows:
        usual = _usual_vehicle(venue.answers, venue.examples, language)
        typed = TypedTimetable(rows, settings, cells, language.departures.vehicles, usual)
        found |= {stop for stop in settings.stops if fold(stop) in typed.stops}
        names += typed.stops.values()
        if feed := typed.feed():
            feeds[Place(rows[0].place.source)] = feed
    for stop in settings.stops if len(problems.errors) == errors else ():
        if stop not in found and names:
            longer = [quoted(name) for name in sorted(set(names)) if stop.casefold() in name.casefold()]
            advice = suggestion(stop, sorted(names), f"there is {', '.join(longer[:5])}" if longer else "")
            problems.error(stops_place, f"no timetable has the stop {quoted(stop)}{advice}")
    for place, feed in feeds.items():
        _check_dates(feed, place, problems)
    return tuple(feeds.values())


def _usual_vehicle(answers: Iterable[Answer], examples: Iterable[Example], language: Language) -> Vehicle | None:
    """A typed timetable seldom says that it is of buses. The examples of the answer that gives it do."""
    ids = {row.id for row in answers if any(found.form == "departures" for found in placeholders(row.text))}
    cues, named = language.departures, set[Vehicle]()
    for words in (language.text.words(example.text) for example in examples if example.id in ids):
        places = {at for span in cues.find("station", words) for at in span}
        named |= {cues.vehicles[word] for at, word in enumerate(words) if word in cues.vehicles and at not in places}
    return named.pop() if len(named) == 1 else None


@lru_cache(MAX_FEEDS)
def _read_once(path: Path, changed_ns: int, size: int, stops: tuple[str, ...]) -> FeedRead:
    """The studio reads a venue again at every change, and a city's feed takes seconds."""
    return read_feed(path, stops)


def _zips(folder: Path, problems: Problems) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.lower() == FOLDER and path.is_dir():
            files = sorted(file for file in path.iterdir() if not is_litter(file))
            zips = [file for file in files if file.suffix.lower() == ".zip" and file.is_file()]
            for file in (file for file in files if file not in zips):
                problems.warn(
                    Place(str(file)), "is not read; a GTFS feed stays zipped, and a typed table is departures.csv"
                )
            if len(zips) > MAX_FEEDS:
                problems.error(Place(str(path)), f"passes the limit of {MAX_FEEDS} feeds")
            else:
                yield from zips


def _check_dates(feed: Feed, place: Place, problems: Problems) -> None:
    today = date.today()
    if feed.last_day and feed.last_day < today + RUNS_OUT_SOON:
        ends = "ran out" if feed.last_day < today else "runs out"
        problems.warn(
            place, f"{ends} on {feed.last_day}, after which the kiosk gives none of its times; get a newer one"
        )
    elif feed.first_day and feed.first_day > today:
        problems.warn(place, f"begins on {feed.first_day}, before which the kiosk gives none of its times")
