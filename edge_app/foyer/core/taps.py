"""What a button on the screen can ask for. A tap needs no understanding, so it cannot be misunderstood."""

from dataclasses import dataclass

from foyer.core.venue import Entry


@dataclass(frozen=True)
class Offer:
    """One answer, about one entry of the lexicon or about none."""

    text: str  # shown and logged in place of the visitor's words
    id: str
    entry: Entry | None = None


@dataclass(frozen=True)
class StepFree:
    """Whether the visit's routes are to avoid steps."""

    wanted: bool


@dataclass(frozen=True)
class ChooseLanguage:
    tag: str  # one of the venue's `languages`


Tap = Offer | StepFree | ChooseLanguage
