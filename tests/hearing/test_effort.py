"""Work is done while the visitor speaks, is not repeated, and grows only with doubt."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.app.pipeline import Pipeline
from foyer.core.heard import Heard, Hypothesis
from foyer.core.inference import Cancellation
from foyer.core.samples import RATE_HZ
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.steered.drafts import continued
from foyer.hearing.recognisers.steered.likeness import Guides, sounds_of
from foyer.hearing.recognisers.steered.spellings import Spellings
from foyer.hearing.recognisers.steered.tree import END, START, TokenTree
from foyer.hearing.recognisers.steered.views import ECHOING_DB, echo_db
from foyer.understanding.short_replies import as_reply
from foyer_models.simulation import acoustics

LONG = "Could you tell me where I can find the library, and whether it is open on Saturday?"


def counted(monkeypatch, kind, method):
    calls, original = [], getattr(kind, method)
    monkeypatch.setattr(kind, method, lambda self, *given: calls.append(self) or original(self, *given))
    return calls


def test_a_clear_question_is_heard_once(starter_pipeline, visitor_voice, monkeypatch):
    encodings = counted(monkeypatch, Moonshine, "listen")
    heard = starter_pipeline.visit().hear_recording(np.pad(visitor_voice("Where is the library?"), RATE_HZ))
    assert (heard.kind, len(encodings)) == ("speech", 1)


@pytest.mark.parametrize("effort", ["reduced", "full"])
def test_a_doubtful_one_goes_to_the_larger_model(starter_pipeline, visitor_voice, monkeypatch, effort):
    chooser, encodings = np.random.default_rng(1), counted(monkeypatch, Moonshine, "listen")
    echoed = acoustics.convolve(
        np.pad(visitor_voice("Where is the library?"), RATE_HZ), acoustics.room(0.8, 0, chooser)
    )
    visit = Pipeline(starter_pipeline.bundle, effort=effort).visit()
    heard = visit.hear_recording(acoustics.mix(echoed, chooser.standard_normal(9 * RATE_HZ), 10, chooser))
    assert len(set(encodings)) == 2
    assert visit.answer_heard(heard).slots == {"place": "Library"}


def test_what_was_read_before_a_pause_is_quick_to_read_again(starter_pipeline, visitor_voice, monkeypatch):
    recogniser, sound, going = starter_pipeline.hearing.recogniser, visitor_voice(LONG), Cancellation()
    earlier = recogniser.transcribe(sound[: -RATE_HZ // 2], None, going)
    runs = counted(monkeypatch, TokenTree, "grow")
    afresh, runs_afresh = recogniser.transcribe(sound, None, going), len(runs)
    again = recogniser.transcribe(sound, earlier, going)
    assert again.hypotheses[0].text == afresh.hypotheses[0].text
    assert len(runs) - runs_afresh < 0.7 * runs_afresh


def test_a_cancelled_reading_gives_no_words(starter_pipeline, visitor_voice):
    (cancelled := Cancellation()).set()
    assert not starter_pipeline.hearing.recogniser.transcribe(visitor_voice(LONG), None, cancelled).hypotheses


TOKENS = st.lists(st.integers(3, 8), max_size=8).map(lambda tokens: (START, *tokens))


@given(TOKENS, st.lists(TOKENS.map(lambda tokens: (*tokens, END)), max_size=3))
def test_a_draft_only_ever_adds_to_a_decoding(tokens, drafts):
    longer = continued(tokens, drafts)
    assert longer[: len(tokens)] == tokens and END not in longer


def test_wrong_words_with_the_right_sounds_point_to_the_right_ones():
    def sounds(text):
        return "".join(map(sounds_of, text.split()))

    guides = Guides([sounds("20 arts house copy")])
    like, unlike = (
        guides.matched(sounds(text), whole=True) for text in ("twenty ounce house coffee", "a bit of sugar")
    )
    assert like > 0 > unlike


def test_a_rare_word_is_offered_as_the_model_spells_it():
    spellings = Spellings(["<unk>", "<s>", "</s>", "▁B", "▁Br", "▁Bre", "rew", "▁"])
    assert " b" in spellings.beginnings([" brew"])


def test_echo_is_found_only_where_there_is_some(visitor_voice):
    chooser, sound = np.random.default_rng(0), visitor_voice(LONG)
    noisy = acoustics.mix(sound, chooser.standard_normal(9 * RATE_HZ), 12, chooser)
    assert echo_db(noisy) < ECHOING_DB < echo_db(acoustics.convolve(sound, acoustics.room(0.5, -6, chooser)))


def test_a_question_with_a_long_pause_after_a_whole_one_is_heard_out(starter_pipeline, visitor_voice):
    parts = (
        visitor_voice("Where is the gym?"),
        np.zeros(RATE_HZ // 2, np.float32),
        visitor_voice("No, I mean the library."),
    )
    assert "I mean" in starter_pipeline.visit().hear_recording(np.concatenate(parts)).hypotheses[0].text


@pytest.mark.parametrize(("gap", "chosen"), [(1.0, "No."), (4.0, "Now.")])
def test_after_asking_back_a_close_reply_beats_a_stray_word(starter_pipeline, gap, chosen):
    heard = Heard("speech", (Hypothesis("Now."), Hypothesis("No.", -gap), Hypothesis("Yes.", -gap - 3)), 0.8)
    assert as_reply(heard, starter_pipeline.reader).hypotheses[0].text == chosen


@pytest.mark.parametrize(("gap", "outcome"), [(0.2, "clarify"), (4.0, "answered")])
def test_two_names_that_are_nearly_as_likely_are_asked_about(starter_pipeline, gap, outcome):
    heard = Heard("speech", (Hypothesis("Where is the gym?"), Hypothesis("Where is the garden?", -gap)), 0.9)
    assert starter_pipeline.visit().answer_heard(heard).outcome == outcome
