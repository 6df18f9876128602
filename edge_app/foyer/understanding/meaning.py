"""What one question means by itself, with no memory of the conversation."""

from dataclasses import dataclass, field
from typing import Literal

from foyer.core.heard import AgeGroup
from foyer.core.reply import Candidate
from foyer.core.venue import Entry
from foyer.understanding.danger import Concern
from foyer.understanding.reading import Reading, UnknownName

Verdict = Literal["sure", "unsure", "unknown", "noise"]
Reason = Literal["understood", "tapped", "silence", "not-speech", "misheard", "low-score", "off-topic", "unknown-name"]


@dataclass(frozen=True)
class Meaning:
    reading: Reading  # of the words that were typed, or of the hypothesis that was chosen
    verdict: Verdict  # sure: answer; unsure: ask back; unknown: search, or decline
    reason: Reason
    id: str | None = None  # the best answer, the venue's or a built-in one; set when sure or unsure
    confidence: float = 0.0
    candidates: tuple[Candidate, ...] = ()  # the venue's own answers, best first
    topic: str = ""
    slots: dict[str, Entry] = field(default_factory=dict)  # by kind; filled whatever the verdict
    speaker: AgeGroup | None = None  # None: typed
    choices: tuple[str, ...] = ()  # the venue's own answers that are worth offering
    related: tuple[str, ...] = ()  # and those that are worth suggesting
    unknown_name: UnknownName | None = None
    unmet_need: str = ""
    concern: Concern = field(default_factory=Concern)
    parts: "tuple[Meaning, ...]" = ()  # of each question, where it holds several
