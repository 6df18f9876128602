"""The default model on the starter venue. The questions are model-written, and are not among its examples."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foyer.core.venue import is_builtin


@pytest.fixture
def ask(starter_pipeline):
    return lambda question: starter_pipeline.visit().answer_text(question)


@pytest.mark.parametrize(
    ("question", "answer_id", "slots"),
    [
        ("have you got internet here", "wifi", {}),
        ("is there anywhere to leave my car", "parking", {}),
        ("I've lost my umbrella", "lost_property", {}),
        ("where can I plug in my phone", "charging", {}),
        ("could you point me to the library", "where", {"place": "Library"}),
        ("where's the loo", "where", {"place": "Toilets"}),
        ("how do I get from the cafe to the gym", "where", {"place": "Gym"}),
        ("how do I find the libary", "where", {"place": "Library"}),
        ("where is the jim", "where", {"place": "Gym"}),
        ("where is the maker spays", "where", {"place": "Makerspace"}),
        ("what does tai chi cost", "activity_price", {"activity": "Tai Chi"}),
    ],
)
def test_free_phrasing(ask, question, answer_id, slots):
    reply = ask(question)
    assert (reply.outcome, reply.id, reply.slots) == ("answered", answer_id, slots)


@pytest.mark.parametrize(
    "question",
    [
        "my cat likes cheese",
        "who won the war",
        "when does the pharmacy close",
        "when does the tattoo parlour open",
        "where is the planetarium",
        "how much is the sauna",
        "how do I join the cinema",
        "tell me about the zumba class",
    ],
)
def test_what_the_venue_lacks_is_declined_and_points_to_staff(ask, question):
    reply = ask(question)
    assert (reply.outcome, reply.id) == ("unknown", None)
    assert "member of staff" in reply.text and reply.candidates


@pytest.mark.parametrize("question", ["I can smell smoke", "my daughter has gone missing", "somebody has collapsed"])
def test_emergencies_send_people_to_staff(ask, question):
    reply = ask(question)
    assert (reply.outcome, reply.mood) == ("builtin", "urgent")
    assert "staff" in reply.text


def test_an_answer_about_one_entry_is_not_given_for_another(ask):
    assert ask("how much is the gym these days").id == "gym_price"
    assert ask("how much is the playroom").id != "gym_price"


def test_a_missing_slot_is_asked_for(starter_pipeline):
    visit = starter_pipeline.visit()
    assert visit.answer_text("where is it").outcome == "clarify"
    assert visit.answer_text("the gym").slots == {"place": "Gym"}


def test_every_example_typed_exactly_gets_its_own_answer(starter_pipeline):
    examples = [one for one in starter_pipeline.bundle.venue.examples if "{" not in one.text]
    own = [one for one in examples if not is_builtin(one.id or "")]
    assert len(own) > 500
    assert [one for one in own if starter_pipeline.understander.understand_text(one.text).id != one.id] == []


@settings(max_examples=60)
@given(st.text(max_size=80).filter(str.strip))
def test_any_text_gets_a_reply_with_ordered_candidates(starter_pipeline, text):
    reply = starter_pipeline.visit().answer_text(text)
    scores = [candidate.score for candidate in reply.candidates]
    assert reply.spoken and 0 <= reply.confidence <= 1
    assert scores == sorted(scores, reverse=True)
    assert not any(is_builtin(candidate.id) for candidate in reply.candidates)


@pytest.mark.parametrize("question", ["I'm bursting", "I need to spend a penny"])
def test_what_visitors_say_everywhere_leads_to_the_venues_own_place(ask, question):
    reply = ask(question)
    assert (reply.id, reply.slots, reply.urgent) == ("where", {"place": "Toilets"}, False)


def test_a_word_that_only_shares_a_names_stem_is_not_that_name(ask):
    assert ask("Is there any parking?").id == "parking"
