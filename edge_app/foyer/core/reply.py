"""What the kiosk says and shows in answer to one question."""

from dataclasses import dataclass, field
from typing import Literal

from foyer.core.heard import AgeGroup
from foyer.core.venue import Entry, Means, Mood

Outcome = Literal["answered", "builtin", "clarify", "found", "unknown", "noise"]

# How long the screen is left as it is, after the last touch or the last word of a reply.
READING_S = 30.0
URGENT_READING_S = 120.0  # time to find a phone and dial the number


@dataclass(frozen=True)
class Candidate:
    id: str
    score: float


@dataclass(frozen=True)
class Table:
    """Hours, events, or a list (one column)."""

    title: str
    rows: tuple[tuple[str, ...], ...]
    header: tuple[str, ...] = ()
    more: str = ""  # says so, when there was more than it holds


@dataclass(frozen=True)
class Passage:
    """A search result in its document."""

    source: str  # such as "documents/history.md"
    title: str
    text: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Step:
    """One sentence of a route, and the stretch that it tells of."""

    text: str
    spoken: str = ""  # empty for the later steps of a long route, which are only shown
    by: Means = "walk"
    map: str = ""  # a picture in media/; empty when the stretch is on no map
    line: tuple[tuple[float, float], ...] = ()  # in percent of the map; one point where it only changes floor


@dataclass(frozen=True)
class Route:
    title: str
    points: tuple[str, ...]  # the names of the points walked, from start to end
    steps: tuple[Step, ...]
    to_take_away: str  # the title and every step, as plain text for a QR code
    step_free: bool = False  # it was asked for without steps


@dataclass(frozen=True)
class Departure:
    """One line of a board, in words."""

    time: str
    route: str
    to: str
    stop: str = ""  # empty when the venue has only one
    day: str = ""  # empty for today


@dataclass(frozen=True)
class Board:
    title: str
    departures: tuple[Departure, ...]  # earliest first
    note: str = ""  # why there are none, or what to bear in mind


@dataclass(frozen=True)
class FurtherAnswer:
    id: str
    slots: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Delivery:
    """How this visitor has asked to be spoken to."""

    pace: float = 1.0  # times the usual speed
    gain_db: float = 0.0  # on top of the kiosk's volume


@dataclass(frozen=True)
class Reply:
    outcome: Outcome
    text: str  # as written, for the screen
    spoken: str  # as said, for the voice
    reason: str  # why this outcome, for the log
    heard: str = ""
    id: str | None = None  # set only when the outcome is `answered`
    topic: str = ""
    slots: dict[str, str] = field(default_factory=dict)  # lexicon names by kind
    confidence: float = 0.0
    speaker: AgeGroup | None = None
    candidates: tuple[Candidate, ...] = ()
    mood: Mood = "neutral"
    show: str | None = None  # a picture or page in the bundle
    places: tuple[Entry, ...] = ()  # to mark on a map, where they have the facts `map`, `x` and `y`
    table: Table | None = None
    route: Route | None = None
    board: Board | None = None
    passage: Passage | None = None
    suggestions: tuple[str, ...] = ()  # things to say or tap next; always the author's words
    next_questions: tuple[str, ...] = ()  # what naturally follows an answer: shown as buttons, never said
    step_free: bool = False  # the visit's routes avoid steps from now on
    ends_visit: bool = False  # a goodbye
    urgent: bool = False  # someone may be in danger, and is sent to help
    also: tuple[FurtherAnswer, ...] = ()  # given in the same reply
    choices: tuple[str, ...] = ()  # the ids of the answers offered, when it asks back
    called_staff: bool = False  # the bell or lamp at the desk was set off
    delivery: Delivery = field(default_factory=Delivery)
    language: str = "en"  # one of the venue's `languages`
    untranslated: tuple[str, ...] = ()  # the parts of `text` that are in the default language instead
    by_language: tuple[tuple[str, str], ...] = ()  # where there are such: each part of `spoken`, after its language

    @property
    def speeches(self) -> tuple[tuple[str, str], ...]:
        """What each language's voice says, in turn."""
        return self.by_language or ((self.language, self.spoken),)
