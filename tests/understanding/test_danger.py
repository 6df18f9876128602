from dataclasses import replace

import pytest

from foyer.app.pipeline import Pipeline
from foyer.core.heard import Heard, Hypothesis
from foyer.core.venue import Answer, Example
from foyer_tools.evaluation.calibration import understanding_only


@pytest.mark.parametrize(
    ("said", "words"),
    [
        ("I've taken all my tablets, the whole packet", "emergency services"),
        ("I'm in labour", "first aid"),
        ("My child swallowed bleach", "first aid"),
        ("My husband hits me", "You can get help"),
        ("someone is following me", "You can get help"),
        ("I don't want to be alive any more", "face it alone"),
        ("that man has a knife", "somewhere safe"),
        ("we're stuck in the lift", "don't try to force"),
        ("there's smoke coming from the stairs", "nearest exit"),
        ("my dad has dementia and I can't find him", "start looking"),
    ],
)
def test_each_kind_of_danger_gets_its_own_words_and_nothing_is_asked(hospital, said, words):
    reply = hospital.visit().answer_text(said)
    assert (reply.urgent, reply.outcome, reply.id, reply.also, reply.suggestions) == (True, "builtin", None, (), ())
    assert words in reply.text and "?" not in reply.text


@pytest.mark.parametrize(
    "said", ["Is there a defibrillator?", "I've got an appointment at the chest pain clinic", "I'm dying for a coffee"]
)
def test_a_look_alike_raises_no_alarm(hospital, said):
    assert not hospital.visit().answer_text(said).urgent


def test_grief_gets_the_venues_answer_or_else_a_kind_word(hospital):
    fear = hospital.visit().answer_text("Is my mother going to die?")
    assert fear.id is None and "loss" not in fear.text and "staff" in fear.text
    assert "sorry" in hospital.visit().answer_text("my wife has died").text


def test_someone_who_asked_the_way_still_gets_it(hospital):
    reply = hospital.visit().answer_text("My son can't breathe, where is A&E?")
    assert (reply.urgent, reply.id) == (True, None)
    assert [(one.id, one.slots) for one in reply.also] == [("where", {"place": "Emergency Department"})]
    assert reply.text.endswith("Follow the red line.")


def test_it_is_caught_when_badly_heard_and_while_asking_back(hospital):
    visit = hospital.visit()
    assert visit.answer_text("what's the phone number for the ward").outcome == "clarify"
    heard = Heard("speech", (Hypothesis("a man has col apps", -0.5), Hypothesis("a man has collapsed", -0.9)), 0.05)
    assert visit.answer_heard(heard).urgent


def test_a_venues_examples_cannot_weaken_it_and_its_own_words_are_used(hospital_venue, tmp_path):
    overdose = "I've taken all my tablets"
    venue = replace(
        hospital_venue,
        settings=replace(hospital_venue.settings, help_place="Reception", emergency_number="2222"),
        answers=(*hospital_venue.answers, Answer("flood", "Leave by the stairs.", mood="urgent")),
        examples=(*hospital_venue.examples, Example(overdose, "wifi"), Example("The basement is flooding", "flood")),
    )
    pipeline = Pipeline(understanding_only(venue, tmp_path / "bundle"))
    reply = pipeline.visit().answer_text(overdose)
    assert reply.urgent and reply.text.endswith("You'll find staff at Reception. In an emergency, call 2222.")
    flood = pipeline.visit().answer_text("the basement is flooding")
    assert (flood.urgent, flood.id) == (True, "flood")
    assert pipeline.visit().answer_text("who won the war").text.endswith("ask a member of staff at Reception.")


@pytest.mark.parametrize("said", ["I want a person", "a man has collapsed"])
@pytest.mark.parametrize("rings", [True, False])
def test_it_says_that_it_has_called_only_when_it_has(hospital, monkeypatch, said, rings):
    monkeypatch.setattr(hospital, "ring", lambda: rings)
    reply = hospital.visit().answer_text(said)
    assert reply.called_staff == ("I've called" in reply.text) == rings
    assert "staff" in reply.text


def test_an_ordinary_question_rings_nothing(hospital, monkeypatch):
    monkeypatch.setattr(hospital, "ring", pytest.fail)
    assert hospital.visit().answer_text("where is the pharmacy").outcome == "answered"


def test_a_kiosk_that_keeps_nothing_says_so(hospital, monkeypatch):
    assert "written note" in hospital.visit().answer_text("Are you recording me?").text
    monkeypatch.setattr(hospital, "keeps_words", lambda: False)
    assert hospital.visit().answer_text("Are you recording me?").text == "I keep nothing that you say."
