"""Judges a pause: how long it must last to end the turn, and whether what came before it was a visitor's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from foyer.core.heard import Heard
from foyer.language.cues import Ending

# A visitor who pauses for up to a second may not have finished. The rest is for the detector to notice them.
RESUMES_WITHIN_S = 1.2
# The silence that ends a turn, where one who goes on can stop the answer.
SHORT_AFTER_WHOLE_QUESTION_S = 0.06
SHORT_AFTER_WHAT_MAY_GO_ON_S = 0.22
SHORT_AFTER_NO_ANSWER_S = 0.35
# And where they cannot.
AFTER_WHOLE_QUESTION_S = 0.22
AFTER_WHAT_MAY_GO_ON_S = 0.44
AFTER_NO_ANSWER_S = 0.85
# Between the first two, by how often the venue's questions go on from the same words.
HOLDS_S = {0.5: AFTER_WHOLE_QUESTION_S, 0.8: AFTER_WHAT_MAY_GO_ON_S}
# Noise hides the ends of words, so that pauses seem longer.
NOISY_BELOW_DB, NOISY_EXTRA_S = 35.0, 0.35
SURELY_GOES_ON = 0.6  # a recogniser that cannot tell gives 1
OFTEN_GOES_ON = 0.42  # only such words are given that extra time

# A voice that does not stand out of the room's hubbub counts only if it clearly asks something that has an answer.
PLAIN_CLARITY, PLAIN_PROMINENCE_DB = 0.85, 6.0
SURE_PROMINENCE_DB = 15.0  # whatever its clarity, which echo lowers
CLEAR_CONFIDENCE, CLEAR_WORDS = 0.4, 3
# A sneeze is heard as a word or two that have no answer, though neither the detector nor the recogniser is sure.
GRUNT_CLARITY, GRUNT_CONFIDENCE = 0.95, 0.65


# What the kiosk would say to some words. No voice can stop an urgent answer.
Prospect = Literal["no-answer", "answer", "urgent"]


@dataclass(frozen=True)
class Decoded:
    heard: Heard
    prospect: Prospect = "no-answer"
    goes_on: float = 0.0
    ending: Ending = "unfinished"
    words: int = 0

    @property
    def answerable(self) -> bool:
        return self.prospect != "no-answer"


def hold_s(result: Decoded, prominence_db: float, can_be_interrupted: bool) -> float:
    if result.ending == "unfinished":
        return RESUMES_WITHIN_S
    if not result.answerable:
        least_s = SHORT_AFTER_NO_ANSWER_S if can_be_interrupted else AFTER_NO_ANSWER_S
        # Asking back over the rest of "May I have a small ..." may drown it, and there is no answer to keep waiting.
        return RESUMES_WITHIN_S if SURELY_GOES_ON <= result.goes_on < 1 else least_s
    goes_on = 1.0 if result.ending == "may-go-on" else result.goes_on
    if can_be_interrupted and result.prospect != "urgent":
        return float(np.interp(goes_on, list(HOLDS_S), [SHORT_AFTER_WHOLE_QUESTION_S, SHORT_AFTER_WHAT_MAY_GO_ON_S]))
    usual_s = float(np.interp(goes_on, list(HOLDS_S), list(HOLDS_S.values())))
    at_risk = prominence_db < NOISY_BELOW_DB and result.goes_on >= OFTEN_GOES_ON
    return usual_s + (NOISY_EXTRA_S * result.goes_on if at_risk else 0)


def is_for_the_kiosk(result: Decoded, clarity: float, prominence_db: float, expects_reply: bool) -> bool:
    heard = result.heard
    if heard.kind != "speech":
        return False
    doubtful = clarity < GRUNT_CLARITY and heard.confidence < GRUNT_CONFIDENCE
    if doubtful and result.words <= CLEAR_WORDS and not (result.answerable or expects_reply):
        return False
    if prominence_db >= (PLAIN_PROMINENCE_DB if clarity >= PLAIN_CLARITY else SURE_PROMINENCE_DB):
        return True
    long_enough = expects_reply or result.words >= CLEAR_WORDS
    whole = result.answerable and result.ending != "unfinished"
    return whole and long_enough and heard.confidence >= CLEAR_CONFIDENCE
