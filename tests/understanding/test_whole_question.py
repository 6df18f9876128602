"""Each kind of wrong answer that a front desk met, with the right one. The models are real."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foyer.app.commands.ask import clock_at


def replies(pipeline, *turns):
    visit = pipeline.visit()
    return [visit.answer_text(turn) for turn in turns]


@pytest.fixture
def starter(starter_pipeline):
    return starter_pipeline


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("where is ward twenty five", "There is no Ward 25."),
        ("ward 114", "There is no Ward 114."),
        ("Where is ward 14B?", "There is no Ward 14B."),
        ("when can I visit ward one oh one", "There is no Ward 101."),
        ("Where is the police station?", 'Sorry, I know of no "police station".'),
    ],
)
def test_a_name_or_number_matches_whole_or_not_at_all(hospital, question, text):
    (reply,) = replies(hospital, question)
    assert (reply.outcome, reply.slots) == ("unknown", {})
    assert reply.text.startswith(text) and "staff" in reply.text


@settings(max_examples=25)
@given(st.integers(1, 300), st.sampled_from(["Where is ward {}?", "where is ward number {}"]), st.booleans())
def test_a_ward_is_its_own_number_or_none(hospital, number, form, in_words):
    said = " ".join(hospital.language.text.spell(number)) if in_words else number
    (reply,) = replies(hospital, form.format(said))
    assert reply.slots == ({"ward": f"Ward {number}"} if number <= 24 else {})


@pytest.mark.parametrize(
    "question",
    [
        "How do I get to neurology?",
        "Where's the sexual health clinic?",
        "Can I eat before my blood test?",
        "Is the MRI safe with a pacemaker?",
        "How long is the wait in A&E?",
        "How do I appeal a parking fine?",
    ],
)
def test_a_known_word_in_another_question_is_not_answered(hospital, question):
    assert replies(hospital, question)[0].outcome != "answered"


@pytest.mark.parametrize(
    "question",
    [
        "Where is the fire station?",
        "where is the science museum",
        "where is the church hall",
        "church hall",
        "when is the book club",
        "when is baby yoga",
        "where is room 101",
        "where is room 204",
        "Do you sell gift vouchers?",
    ],
)
def test_part_of_a_name_is_not_answered(starter, question):
    assert replies(starter, question)[0].outcome != "answered"


@pytest.mark.parametrize(
    ("question", "answer_id", "slots"),
    [
        ("I haven't got a blue badge, what will it cost to park?", "parking_cost", {}),
        ("I don't need X-ray, I need the blood test", "where", {"place": "Blood Tests"}),
        ("i want ent not a and e", "where", {"place": "ENT"}),
        ("I've just come from cardiology, where's the pharmacy?", "where", {"place": "Pharmacy"}),
        ("where is the pharmacy, sorry, I mean the chapel", "where", {"place": "Chapel"}),
        ("The bus was late and it's pouring and I got soaked, anyway where can I get cash?", "cash", {}),
    ],
)
def test_what_is_ruled_out_or_only_sets_the_scene_is_passed_over(hospital, question, answer_id, slots):
    (reply,) = replies(hospital, question)
    assert (reply.id, reply.slots, reply.also) == (answer_id, slots, ())


def test_a_day_or_an_event_can_be_ruled_out(starter):
    sunday, week = (
        replies(starter, "I can't come today, are you open on Sunday?"),
        replies(starter, "What's on next week apart from yoga?"),
    )
    assert sunday[0].text == replies(starter, "Are you open on Sunday?")[0].text
    titles = {title for _, title, _ in week[0].table.rows}
    assert titles and not any("yoga" in title.lower() for title in titles)


@pytest.mark.parametrize(
    ("question", "first", "second"),
    [
        ("Where is the pharmacy and when does it close?", ("where", "Pharmacy"), ("hours", "Pharmacy")),
        ("where is ward 7 and when can I visit", ("where_ward", "Ward 7"), ("visiting", "Ward 7")),
        ("Where are the chapel and the pharmacy?", ("where", "Chapel"), ("where", "Pharmacy")),
    ],
)
def test_two_questions_get_two_answers(hospital, question, first, second):
    (reply,) = replies(hospital, question)
    assert [(one.id, *one.slots.values()) for one in (reply, *reply.also)] == [first, second]


def test_it_says_when_it_answers_only_one_of_two(hospital):
    (reply,) = replies(hospital, "Where is the pharmacy, and who won the cup final?")
    assert (reply.id, reply.also) == ("where", ()) and "your other question" in reply.text


@pytest.mark.parametrize(
    ("turns", "answer_id", "slots"),
    [
        (("Where is ward 14?", "When can I visit?"), "visiting", {"ward": "Ward 14"}),
        (("Where is ward 14?", "What's their phone number?"), "ward_phone", {"ward": "Ward 14"}),
        (("Where is ward 18?", "I can't manage stairs"), "step_free_ward", {"ward": "Ward 18"}),
        (("Where is X-ray?", "No, I meant MRI"), "where", {"place": "MRI"}),
        (("Where is the pharmacy?", "Where is the dialysis unit?"), None, {}),
        (("Where is the pharmacy?", "Is there wifi?"), "wifi", {}),
    ],
)
def test_a_follow_up_keeps_its_subject(hospital, turns, answer_id, slots):
    reply = replies(hospital, *turns)[-1]
    assert (reply.id, reply.slots) == (answer_id, slots)


def test_it_is_the_class_and_not_the_building(starter):
    assert replies(starter, "When is yoga?", "How much is it?")[-1].id == "activity_price"


def test_part_of_a_name_offers_those_that_have_it(starter):
    asked, reply = replies(starter, "Where is the meeting room?", "Meeting Room 2")
    assert (asked.outcome, asked.suggestions) == ("clarify", ("Meeting Room 1", "Meeting Room 2"))
    assert reply.slots == {"place": "Meeting Room 2"}


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("on 25 Dec", date(2027, 12, 25)),
        ("on Xmas day", date(2027, 12, 25)),
        ("a week on Saturday", date(2027, 12, 25)),
        ("the last Saturday in December", date(2027, 12, 25)),
        ("on the sixth of March", date(2028, 3, 6)),
        ("on the thirteenth", date(2028, 1, 13)),
        ("Sundays in August", date(2028, 8, 6)),
        ("on bank holiday Monday", None),
        ("the day after Easter", None),
        ("on Thanksgiving", None),
        ("on Tuesday the sixth of March", None),
    ],
)
def test_a_day_is_that_day_or_a_question_back(starter, monkeypatch, said, day):
    monkeypatch.setattr(starter, "clock", clock_at(starter.bundle, "2027-12-15T10:00"))
    asked, *later = replies(starter, f"Are you open {said}?", *["the 3rd of January"] * (day is None))
    if day:
        assert f"{day:%A} {day.day} {day:%B}" in asked.text
    else:
        assert (asked.outcome, asked.text[:9]) == ("clarify", "Which day")
        assert "Monday 3 January" in later[0].text
