"""Whether some words were a visitor's, and whether they had finished."""

import pytest

from foyer.core.heard import Heard, Hypothesis
from foyer.hearing.endpointing import Decoded, is_for_the_kiosk
from foyer.language.loading import load


@pytest.mark.parametrize(
    ("said", "ending"),
    [
        ("Could you tell me where they?", "unfinished"),
        ("Do you know if we", "unfinished"),
        ("The toilets, where are they?", "complete"),
    ],
)
def test_a_clause_that_has_only_its_subject_is_unfinished(said, ending):
    assert load("en").cues.ending(said) == ending


@pytest.mark.parametrize(
    ("prospect", "words", "confidence", "clarity", "expects_reply", "counts"),
    [
        ("no-answer", 2, 0.5, 0.9, False, False),
        ("urgent", 1, 0.5, 0.9, False, True),
        ("answer", 1, 0.5, 0.9, False, True),
        ("no-answer", 2, 0.5, 0.9, True, True),
        ("no-answer", 6, 0.5, 0.9, False, True),
        ("no-answer", 2, 0.8, 0.9, False, True),
        ("no-answer", 2, 0.5, 0.99, False, True),
    ],
)
def test_only_a_doubtful_word_or_two_with_no_answer_is_taken_for_a_sneeze(
    prospect, words, confidence, clarity, expects_reply, counts
):
    result = Decoded(Heard("speech", (Hypothesis("ask you"),), confidence), prospect, ending="may-go-on", words=words)
    assert is_for_the_kiosk(result, clarity, 30.0, expects_reply) == counts
