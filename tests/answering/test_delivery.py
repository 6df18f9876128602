"""Slower, louder and once more, for one visit."""

import io

import numpy as np
import pytest
import soundfile

from foyer.core.reply import Delivery
from support.english import ENGLISH

QUESTION = "Can I bring my dog?"
REQUESTS = {
    "slower": ["Slower", "Say that more slowly", "Could you slow down a bit, please?", "You're talking too fast"],
    "louder": ["Louder!", "Speak up", "I can't hear you", "Can you turn the volume up?", "It's too quiet"],
    "quieter": ["That's too loud", "Not so loud", "Turn it down please"],
    "faster": ["Faster", "You're too slow"],
    "louder slower": ["Louder and slower, please"],
    "": ["Is there a quieter room?", "Is there a faster train?", "The lift is too slow", "I can't hear the film"],
}


@pytest.mark.parametrize("asked, said", [(asked, said) for asked, ways in REQUESTS.items() for said in ways])
def test_only_words_about_the_voice_change_it(asked, said):
    assert ENGLISH.cues.signals(said, ENGLISH.text.words(said)).voice == set(asked.split())


def test_the_answer_is_said_again_as_asked_and_so_are_the_rest_of_the_visits(starter_pipeline):
    visit = starter_pipeline.visit()
    first, slower, louder, later = map(visit.answer_text, [QUESTION, "slower", "louder please", "Is there wifi?"])
    assert first.text == slower.text == louder.text
    assert later.delivery.pace == slower.delivery.pace < 1 and later.delivery.gain_db > slower.delivery.gain_db == 0
    usual, slow, loud = (
        soundfile.read(io.BytesIO(starter_pipeline.voice.as_wav(one)))[0] for one in (first, slower, louder)
    )
    assert len(slow) > 1.08 * len(usual) and np.std(loud) > 1.2 * np.std(slow)
    assert starter_pipeline.visit().answer_text(QUESTION).delivery == Delivery()
    visit.answer_text("goodbye")
    assert visit.answer_text(QUESTION).delivery == Delivery()


def test_what_is_not_caught_twice_is_said_more_slowly(starter_pipeline):
    replies = list(map(starter_pipeline.visit().answer_text, [QUESTION, "I didn't catch that", "Pardon?"]))
    assert len({reply.text for reply in replies}) == 1
    assert [reply.delivery.pace < 1 for reply in replies] == [False, False, True]


@pytest.mark.parametrize("said", ["Stop!", "Stop talking, please"])
def test_stop_is_taken_as_wanting_no_more(starter_pipeline, said):
    visit = starter_pipeline.visit()
    visit.answer_text(QUESTION)
    assert visit.answer_text(said).text.startswith("All right")
