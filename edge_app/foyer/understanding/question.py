"""What understanding hands to answering: a decision, and the question that it is about. Neither holds the visitor's
words, except those to search for and a name to deny."""

from dataclasses import dataclass, field
from typing import Literal

from foyer.core.templates import fold
from foyer.core.venue import Entry
from foyer.language.cues import HoursAspect
from foyer.language.days import DayExpression
from foyer.understanding.directory import Column, Group
from foyer.understanding.meaning import Meaning
from foyer.understanding.reading import EventMention
from foyer.understanding.trip_reader import TripAsked


@dataclass(frozen=True)
class WayAsked:
    start: Entry | None = None  # None: this kiosk
    unknown_start: bool = False  # the visitor named one that the venue lacks
    among: tuple[Entry, ...] = ()  # the nearest of these is wanted
    nearest_first: bool = False  # of a list
    step_free: bool = False
    shuns_lifts: bool = False
    on_fire: bool = False  # no lift may be used
    only_the_way: bool = False  # it is asked anew, so the rest of the answer is left out
    is_read: bool = False  # it already holds all that this turn's words say of the way


@dataclass(frozen=True)
class Question:
    """One question, perhaps put together from several turns."""

    id: str  # empty when nothing was understood
    slots: dict[str, Entry] = field(default_factory=dict)  # by folded kind
    subjects: tuple[Entry, ...] = ()  # the slots that could have hours or events
    day: DayExpression | None = None
    values: dict[Column, Group] = field(default_factory=dict)
    events: EventMention = field(default_factory=EventMention)
    hours_aspects: frozenset[HoursAspect] = frozenset()
    partly_named: tuple[Entry, ...] = ()
    unwanted: frozenset[Entry] = frozenset()
    way: WayAsked = field(default_factory=WayAsked)
    trip: TripAsked = field(default_factory=TripAsked)
    child: bool = False
    confidence: float = 0.0

    @classmethod
    def of(cls, meaning: Meaning) -> "Question":
        reading = meaning.reading
        return cls(
            id=meaning.id or "",
            slots={fold(kind): entry for kind, entry in meaning.slots.items()},
            subjects=tuple(entry for entry in meaning.slots.values() if entry in reading.subjects),
            day=reading.day.expression if reading.day else None,
            values={value.column: value.group for value in reading.values},
            events=reading.events,
            hours_aspects=reading.hours_aspects,
            partly_named=reading.partly_named.entries if reading.partly_named else (),
            unwanted=reading.unwanted,
            child=meaning.speaker == "child",
            confidence=meaning.confidence,
        )


@dataclass(frozen=True)
class Give:
    question: Question
    reason: str  # each decision's reason goes into the log


@dataclass(frozen=True)
class AskBack:
    questions: tuple[Question, ...]  # the choices to offer
    reason: str


@dataclass(frozen=True)
class Decline:
    reason: str
    but: str = ""  # an answer not to suggest
    unknown_name: str = ""
    near: Question | None = None  # the same, about the name that was inside the unknown one
    unmet_need: str = ""


@dataclass(frozen=True)
class Search:
    query: str
    asked_for: bool  # the visitor said "search for"
    otherwise: Decline


@dataclass(frozen=True)
class Acknowledge:
    """For a yes or a no that leads to no answer."""

    agreed: bool
    reason: Literal["said-no", "nothing-pending"]


@dataclass(frozen=True)
class NoteWish:
    """For "I'm in a wheelchair", before any route was asked for."""


@dataclass(frozen=True)
class SendToHelp:
    question: Question  # a built-in answer, or the venue's own urgent one


@dataclass(frozen=True)
class CallStaff:
    pass


Decision = Give | AskBack | Search | Decline | Acknowledge | NoteWish | SendToHelp | CallStaff
