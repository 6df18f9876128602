"""What the visit log keeps, and what a kiosk sends home."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from msgspec import Meta

from foyer.core.events import Fault
from foyer.core.heard import AgeGroup, Hypothesis
from foyer.core.keys import KeyBytes
from foyer.core.reply import Candidate, Outcome

DAY_S = 24 * 3600
WORDS_KEPT_S = 90 * DAY_S
LEAP_DOUBTED_S = 7 * DAY_S  # time for someone to put right a clock that has leapt, before it deletes anything

# Bounded, since the laptop reads them from a stick: they fit SQLite's integers and Python's dates.
Count = Annotated[int, Meta(ge=0, lt=2**53)]
Seconds = Annotated[float, Meta(ge=0, lt=2**34)]


@dataclass(frozen=True)
class Turn:
    """One question and what came of it, with nothing that the visitor said."""

    id: str  # random, so unique among all kiosks
    visit: str  # shared by one visitor's turns
    at: Seconds | None  # since 1970; None: the clock was not trusted
    bundle: str  # its version
    outcome: Outcome
    reason: str
    answer: str | None = None  # its id
    topic: str = ""
    confidence: float = 0.0
    candidates: tuple[Candidate, ...] = ()
    speaker: AgeGroup | None = None  # None: typed or tapped
    timings_ms: dict[str, float] = field(default_factory=dict)
    urgent: bool = False  # someone may have been in danger, so its words must never be quoted
    language: str = "en"  # the reply's, as the venue writes it; 0.1.0 spoke only English


@dataclass(frozen=True)
class Words:
    """What the visitor said or typed."""

    heard: str
    hypotheses: tuple[Hypothesis, ...] = ()  # the N-best list
    slots: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class SealedTurn:
    """A turn as it leaves the kiosk."""

    number: Count  # its place in the log, whatever the clock did
    age_s: Seconds  # when it was collected
    turn: Turn
    words: bytes | None  # `Words` as JSON, sealed to the key of the day
    sound: bytes | None  # FLAC, sealed likewise


@dataclass(frozen=True)
class Report:
    """A kiosk's account of itself."""

    kiosk_id: str
    name: str | None
    log_id: str  # changes when the log starts afresh
    collected: Seconds  # by a trusted clock, or else when the stick was prepared
    foyer_version: str
    bundle_format: Count  # the newest that it reads
    bundle: str | None  # the version in use
    key: str  # its fingerprint
    newest_serial: Count
    faults: tuple[Fault, ...] = ()
    health: dict[str, Any] = field(default_factory=dict)
    results: tuple[str, ...] = ()  # what it did with the stick
    clock_trusted: bool = False  # so `collected` is the kiosk's own time
    clock_leap_s: Seconds = 0.0  # how far its clock has leapt ahead, which has not yet aged its log
    signer: KeyBytes | None = None  # the kiosk's own key, which signed this and its turns; 0.1.0 signed nothing
    supersedes: tuple[str, ...] = ()  # the names of its own unfinished log exports that it found on the stick
    system: str | None = None  # its version; None: it takes no system from a stick
    system_result: str = ""  # what became of the last system that it tried
    format: int = 1

    @property
    def title(self) -> str:
        return f"{self.name} ({self.kiosk_id})" if self.name else self.kiosk_id
