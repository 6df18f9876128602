"""One question and its reply, from when the reply is made until it has been said or taken back."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from foyer.core.heard import Heard
from foyer.core.reply import Reply
from foyer.hearing.listening import Listening

JOINS_WITHIN_S = 1.4  # a pause of a second, and the soft sounds on either side of it
UNHEARD_S = 0.5  # a voice this early in an answer cannot be a response to it, however long the answer took to come
MAX_BRIEF_JOINS = 3  # in a row
SURE_OF_A_WORD = 0.5  # the confidence that it takes to give up an answer for a brief word that has none


@dataclass
class Turn:
    reply: Reply
    heard: Heard | None  # None: typed or tapped
    listening: Listening | None  # which can resume, if the visitor was only pausing
    timings_ms: dict[str, float]
    replied_at: float
    take_back: Callable[[], None]  # puts the conversation back to before the question
    shown: bool = False
    sounded_at: float = math.inf
    finished: bool = False  # it is in the log
    withdrawn: bool = False  # it was half a question, and the whole has taken its place
    joins: int = 0
    _brief_joins: int = 0
    _adds_words: bool = True

    @property
    def is_miss(self) -> bool:
        return self.reply.outcome in ("unknown", "noise") and not self.reply.urgent

    @property
    def joins_until(self) -> float:
        """A voice that begins before then is the same question going on."""
        silent_from = self.replied_at - (self.timings_ms["reply"] + self.timings_ms.get("silence", 0)) / 1000
        return max(silent_from + JOINS_WITHIN_S, self.sounded_at + UNHEARD_S)

    @property
    def may_be_own_voice(self) -> bool:
        """Of a turn that came of a brief sound over an answer."""
        return self._brief_joins >= MAX_BRIEF_JOINS or not self._adds_words or (self.is_miss and not self.joins)

    def is_worth_an_answer(self, brief: bool) -> bool:
        """Whether words that came over an answer are worth losing that one for."""
        if not self.is_miss or self.reply.called_staff:
            return True
        sure = self.heard is not None and self.heard.confidence >= SURE_OF_A_WORD
        return self.reply.outcome != "noise" and (sure or not brief)

    def follow_on(self, half: "Turn", brief: bool) -> None:
        self.joins, self._brief_joins = half.joins + 1, half._brief_joins + 1 if brief else 0
        self._adds_words = self.reply.heard != half.reply.heard

    def note_sounding(self, starts_at: float) -> None:
        self.sounded_at = min(self.sounded_at, starts_at)
        self.timings_ms["voice"] = 1000 * (self.sounded_at - self.replied_at)
