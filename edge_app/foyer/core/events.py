"""What the kiosk publishes to its screens, lamp and log, and what visitors do to it."""

import logging
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from foyer.core.heard import Heard
from foyer.core.reply import Reply
from foyer.core.speech import Phoneme
from foyer.core.taps import Tap

State = Literal["idle", "listening", "thinking", "speaking"]
Cause = Literal["button", "motion", "touch"]
BellState = Literal["absent", "ready", "called"]  # absent: none is fitted, or it has failed


@dataclass(frozen=True)
class VisitorArrived:
    cause: Cause


@dataclass(frozen=True)
class VisitorLeft:
    pass


@dataclass(frozen=True)
class StateChanged:
    state: State


@dataclass(frozen=True)
class HeardSoFar:
    """The provisional words of a live caption."""

    text: str


@dataclass(frozen=True)
class Replied:
    reply: Reply


@dataclass(frozen=True)
class Speaking:
    """One sentence has been handed to the loudspeaker. Any change of state silences it."""

    text: str
    phonemes: tuple[Phoneme, ...]
    starts_at: float  # time.monotonic() when its first sample sounds
    duration_s: float


@dataclass(frozen=True)
class TurnFinished:
    reply: Reply
    heard: Heard | None  # None: typed or tapped
    timings_ms: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class TurnFailed:
    """Something raised in the middle of a turn. The kiosk is idle again."""

    error: str  # its kind and place; never a visitor's words


@dataclass(frozen=True)
class Fault:
    part: str  # such as "microphone"
    cause: str
    remedy: str

    @property
    def in_full(self) -> str:
        return " ".join(f"{sentence.rstrip('.')}." for sentence in (self.cause, self.remedy) if sentence)


@dataclass(frozen=True)
class FaultsChanged:
    faults: tuple[Fault, ...]


@dataclass(frozen=True)
class Notice:
    """A message for a technician, such as a stick's progress. Empty text takes it down."""

    text: str
    choices: tuple[str, ...] = ()  # a tap on one comes back as `Chose`


@dataclass(frozen=True)
class VolumeChanged:
    percent: int


Event = (
    VisitorArrived
    | VisitorLeft
    | StateChanged
    | HeardSoFar
    | Replied
    | Speaking
    | TurnFinished
    | TurnFailed
    | FaultsChanged
    | Notice
    | VolumeChanged
)


@dataclass(frozen=True)
class Pressed:
    """The button, the Enter key, or the screen's talk button."""


@dataclass(frozen=True)
class Moved:
    """The PIR sensor saw someone."""


@dataclass(frozen=True)
class Typed:
    """A question typed on the screen, or a tapped suggestion."""

    text: str


@dataclass(frozen=True)
class Tapped:
    """A button whose meaning is known, such as a place in the A to Z."""

    tap: Tap


@dataclass(frozen=True)
class Touched:
    """Someone is using the touch screen. It begins or prolongs a visit, without listening."""


@dataclass(frozen=True)
class Finished:
    """The screen's "Done" button."""


@dataclass(frozen=True)
class WantsStaff:
    """The screen's "Call staff" button."""


@dataclass(frozen=True)
class Chose:
    """A tap on one of a notice's choices."""

    choice: str


@dataclass(frozen=True)
class SetVolume:
    percent: int


Input = Pressed | Moved | Typed | Tapped | Touched | Finished | WantsStaff | Chose | SetVolume


def describe_safely(error: Exception) -> str:
    """An error's kind and place. Its message could hold a visitor's words, which never go to the journal."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"


class Broker:
    """Calls each subscriber on the publisher's thread, so subscribers must not block."""

    def __init__(self) -> None:
        self._subscribers: list[Callable[[Event], None]] = []

    def subscribe(self, subscriber: Callable[[Event], None]) -> None:
        self._subscribers.append(subscriber)

    def publish(self, event: Event) -> None:
        for subscriber in self._subscribers:
            try:
                subscriber(event)
            except Exception as error:
                logging.getLogger(__name__).error("%s on %s", describe_safely(error), type(event).__name__)
