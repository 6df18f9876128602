"""What understanding hands to answering."""

from dataclasses import dataclass, field
from typing import Literal

from foyer.core.heard import AgeGroup
from foyer.core.venue import Entry

Verdict = Literal["sure", "unsure", "unknown", "noise"]
Reason = Literal["understood", "silence", "not-speech", "misheard", "low-score", "off-topic", "unknown-name"]


@dataclass(frozen=True)
class Candidate:
    id: str
    score: float


@dataclass(frozen=True)
class Meaning:
    text: str  # the words that were typed, or the hypothesis that was chosen
    verdict: Verdict  # sure: answer; unsure: ask back; unknown: search, or decline
    reason: Reason
    id: str | None = None  # the best answer, the venue's or a built-in one; set when sure or unsure
    confidence: float = 0.0
    candidates: tuple[Candidate, ...] = ()  # the venue's own answers, best first
    topic: str = ""
    slots: dict[str, Entry] = field(default_factory=dict)  # by kind; filled whatever the verdict
    speaker: AgeGroup | None = None  # None: typed
