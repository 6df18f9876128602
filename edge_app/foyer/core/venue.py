"""What a venue knows, read and checked. A bundle stores it as `venue.json`.

Dates and times here are naive, in the venue's own time zone.
"""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Literal

from foyer.core.repeats import Repeats

Classifier = Literal["encoder", "svm", "overlap"]
Mood = Literal["neutral", "pleased", "puzzled", "sorry", "urgent"]
Means = Literal["walk", "stairs", "lift", "ramp", "escalator"]
Vehicle = Literal["bus", "train", "tram", "metro", "ferry"]

BUILTIN_PREFIX = "foyer."


def is_builtin(answer_id: str) -> bool:
    """Whether every venue inherits this answer."""
    return answer_id.startswith(BUILTIN_PREFIX)


def code_of(tag: str) -> str:
    """The language without its region: "sv" for "sv-FI"."""
    return tag.partition("-")[0].lower()


@dataclass(frozen=True)
class Settings:
    """The contents of `venue.toml`."""

    name: str = ""
    timezone: str | None = None
    voice: str = "en_US-ljspeech-medium"
    recogniser: str = "moonshine"
    classifier: Classifier = "encoder"
    date_order: Literal["day-first", "month-first"] | None = None
    agent_name: str = "Pip"
    colour: str = "#14606b"
    accent_colour: str = "#f2a541"
    logo: str | None = None  # a file in media/
    facts: tuple[str, ...] = ()  # dropped by the chat loop
    speak_when_idle: bool = False
    quiet_hours: tuple[time, time] | None = None
    record_sound: bool = False
    emergency_number: str = ""
    help_place: str = ""  # where staff are found, such as "the front desk"
    staff_code: str = ""  # digits that unlock the staff panel on a touch screen
    stops: tuple[str, ...] = ()  # the names or ids, in its timetables, of the stops beside the venue
    holidays: str = ""  # whose public holidays a typed timetable means, such as "GB-SCT"
    languages: tuple[str, ...] = ("en",)  # as the author wrote them; the first is that of this edition


@dataclass(frozen=True)
class Answer:
    """One row of `answers`. Dated rows and rows for one kiosk may share an `id` with a general row."""

    id: str
    text: str  # a template; empty when the row is for children alone
    child_text: str = ""
    topic: str = ""
    show: str | None = None  # relative to the venue, such as "media/plan.svg"
    mood: Mood = "neutral"
    starts: datetime | None = None  # `from`
    expires: datetime | None = None  # the first moment after `until`
    kiosk: str | None = None
    untranslated: bool = False  # in an edition: its text is in the default language


@dataclass(frozen=True)
class Example:
    """A question as the author wrote it, perhaps with `{kind}` in it, or one that staff labelled in the studio."""

    text: str
    id: str | None  # None: it must not be answered
    from_visitor: bool = False  # it teaches, but is never shown or said to another visitor


@dataclass(frozen=True)
class Entry:
    """One row of `lexicon`."""

    kind: str
    name: str
    also_called: tuple[str, ...] = ()
    say_as: str = ""
    facts: dict[str, str] = field(default_factory=dict, hash=False)  # lower-case columns; no empty values
    plain_name: str = ""  # in an edition: its name in the default language
    untranslated: tuple[str, ...] = ()  # in an edition: those of its facts that are in the default language's words


@dataclass(frozen=True)
class Pronunciation:
    """One row of `pronunciations`."""

    name: str  # a word or a phrase
    say_as: str


@dataclass(frozen=True)
class Hours:
    """One row of `hours`. While dated rows cover a day, they replace the undated rows of their place."""

    place: str | None  # a lexicon name; None: the venue
    days: tuple[int, ...]  # Monday is 0
    opens: time | None  # None: closed
    closes: time | None  # at or before `opens`: on the next day
    first_day: date | None = None
    last_day: date | None = None


@dataclass(frozen=True)
class Event:
    """From `events` or a calendar: one occurrence, or with `repeats` the first of a series."""

    title: str
    starts: datetime
    ends: datetime | None = None  # for an all-day event, the midnight after its last day
    place: str = ""
    description: str = ""
    all_day: bool = False  # the author gave dates with no times
    repeats: Repeats | None = None


@dataclass(frozen=True)
class Kiosk:
    """One row of `kiosks`."""

    name: str
    facts: dict[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Point:
    """A waypoint, a place or a kiosk that some path leads to."""

    name: str
    map: str = ""  # a file in media/
    spot: tuple[float, float] | None = None  # per cent from the map's left and from its top
    floor: str = ""
    building: str = ""


@dataclass(frozen=True)
class WalkingPath:
    """One row of `paths`. Its ends are the names of points."""

    start: str
    end: str
    by: Means = "walk"
    metres: float | None = None
    one_way: bool = False
    closed_from: date | None = None  # both days are included
    closed_until: date | None = None


@dataclass(frozen=True)
class Line:
    """What departures have in common that differ only in their times and days."""

    route: str
    to: str  # as its sign says
    calls: tuple[str, ...] = ()  # where it sets down after this stop
    stop: str = ""  # one of the venue's
    platform: str = ""
    vehicle: Vehicle | None = None
    long_name: str = ""  # of the route
    approximate: bool = False  # its times come from a frequency, or lie between two that are listed
    must_be_booked: bool = False


@dataclass(frozen=True)
class RunningDays:
    weekdays: tuple[int, ...] = ()  # Monday is 0
    first: date | None = None
    last: date | None = None
    added: tuple[date, ...] = ()
    removed: tuple[date, ...] = ()


@dataclass(frozen=True)
class Times:
    line: int  # in its feed
    days: int  # likewise
    seconds: tuple[int, ...]  # from the start of the day; more than a day's for a trip after midnight


@dataclass(frozen=True)
class Feed:
    """What a GTFS feed, or the table `departures`, has of the venue's own stops."""

    lines: tuple[Line, ...]
    days: tuple[RunningDays, ...]
    times: tuple[Times, ...]
    timezone: str | None = None  # None: it was typed, in the venue's own time
    first_day: date | None = None
    last_day: date | None = None
    not_called_at: tuple[str, ...] = ()  # stops whose names are part of one that a line calls at
    doubtful_days: tuple[date, ...] = ()  # public holidays, of which it says nothing

    def covers(self, day: date) -> bool:
        return (self.first_day or date.min) <= day <= (self.last_day or date.max)


@dataclass(frozen=True)
class Ruling:
    """One row of `needs`: the author's word on which answer settles a need of the library."""

    need: str
    id: str | None  # None: no answer does


@dataclass(frozen=True)
class Venue:
    """The author's tables, followed by the answers and examples that every venue inherits.

    An edition is the same venue in another of its languages. Its lexicon, events, kiosks and points are in the same
    order, and its tables refer to names as that edition has them. It has only the examples that are in its language.
    """

    settings: Settings
    answers: tuple[Answer, ...]
    examples: tuple[Example, ...]
    lexicon: tuple[Entry, ...] = ()
    hours: tuple[Hours, ...] = ()
    events: tuple[Event, ...] = ()
    kiosks: tuple[Kiosk, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    points: tuple[Point, ...] = ()
    paths: tuple[WalkingPath, ...] = ()
    map_shapes: dict[str, float] = field(default_factory=dict, hash=False)  # height over width, by picture
    feeds: tuple[Feed, ...] = ()
    pronunciations: tuple[Pronunciation, ...] = ()
    editions: "tuple[Venue, ...]" = ()  # as read from its folder; a bundle stores each apart

    @property
    def language(self) -> str:
        return self.settings.languages[0]
