"""Three answers with two examples each, no lexicon, and default settings."""

import pytest

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer_models.classifiers import training
from foyer_tools.building.build import build_bundle
from support.building import built

ANSWERS = """id,answer,questions
cafe_hours,The café closes at five.,"When does the café close?
How late is the café open?"
wifi,The network is called Guest.,"Is there wifi?
How do I get on the internet?"
welcome,Welcome to the mill.,"Hello
Good morning"
"""


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return built(tmp_path_factory.mktemp("tiny"), answers=ANSWERS)


@pytest.mark.parametrize(
    ("question", "answer_id"),
    [("what time does the cafe shut", "cafe_hours"), ("do you have wi-fi here", "wifi"), ("hello there", "welcome")],
)
def test_new_phrasings_are_answered_and_its_own_answers_win(tiny, question, answer_id):
    assert tiny.visit().answer_text(question).id == answer_id


@pytest.mark.parametrize(
    "question",
    ["when does the pharmacy close", "my cat likes cheese", "where are the toilets"],
)
def test_near_misses_and_other_topics_are_declined(tiny, question):
    assert tiny.visit().answer_text(question).outcome == "unknown"


def test_a_decline_names_the_need_and_does_not_claim_that_the_venue_has_no_answer(tiny):
    reply = tiny.visit().answer_text("is there a cash machine")
    assert reply.text.startswith("Sorry, I couldn't find an answer about cash machines.")


def test_a_place_that_it_has_never_heard_of_is_not_given_the_cafes_hours(tiny):
    assert tiny.visit().answer_text("how late is the tannery open").outcome in ("unknown", "clarify")


def test_smoking_is_no_fire_and_help_is_understood(tiny):
    outcomes = [
        tiny.visit().answer_text(question)
        for question in ("may I smoke inside", "I smell smoke", "help", "can you help me")
    ]
    assert [(reply.outcome, reply.mood) for reply in outcomes] == [
        ("unknown", "sorry"),
        ("builtin", "urgent"),
        ("builtin", "urgent"),
        ("builtin", "neutral"),
    ]


def test_a_small_venue_is_built_with_no_training(tiny, tmp_path, monkeypatch):
    monkeypatch.delattr(training, "_train")
    venue = tiny.bundle.folder.with_name("venue")
    (venue / "answers.csv").write_text(ANSWERS.replace("five", "six"), encoding="utf-8")
    build_bundle(venue, tmp_path / "bundle")
    assert Pipeline(Bundle(tmp_path / "bundle")).visit().answer_text("When does the café close?").text.endswith("six.")
