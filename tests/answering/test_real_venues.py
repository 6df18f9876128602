"""Venues as they are read from their files, with each question's meaning given."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foyer_tools.starter import write_starter
from foyer_tools.venue_reader import read_venue
from support.conversation import Stages, Visitor, bundle_of
from support.venues import INPUTS


@pytest.fixture(scope="module")
def riverside(tmp_path_factory):
    return bundle_of(read_venue(INPUTS / "clean"), tmp_path_factory.mktemp("riverside") / "bundle")


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    write_starter(folder / "venue")
    return bundle_of(read_venue(folder / "venue"), folder / "bundle")


@pytest.mark.parametrize(
    ("question", "answer_id", "at", "written", "spoken"),
    [
        ("How much is a swim?", "price", None, "£4.50", "four pounds fifty"),
        ("Where is the canteen?", "where", None, "The Café is in room 101.", ""),
        ("Which way to the creche?", "where", None, "The Crèche is in room 3.", ""),
        ("Number for the sauna", "phone", None, "01632960124", "one six three two"),
        ("When do you close today?", "open", "2027-03-06T10:00", "14:40", "twenty to three"),
        ("Are you open?", "open", "2027-03-07T10:00", "closed", "open again on Monday at nine"),
        ("What’s on today?", "events", "2027-03-06T09:00", "Aqua fit", ""),
        ("Is the slide working?", "slide", "2027-03-14T18:00", "The slide is shut for repairs.", ""),
    ],
)
def test_the_small_venue_gives_its_stated_results(riverside, question, answer_id, at, written, spoken):
    reply = Visitor(riverside, at).asks(question, answer_id)
    assert reply.id == answer_id
    assert written in reply.text and spoken in reply.spoken
    assert "Lifesaving" not in reply.text


def test_the_small_venues_notice_expires(riverside):
    assert Visitor(riverside, "2027-03-15T09:00").asks("Is the slide working?", "slide").outcome == "unknown"


def test_every_question_that_the_starter_suggests_is_answered(starter):
    stages = Stages(starter)
    suggested = {key: stages.answerer.suggestion(key, None) for key in stages.answerer.own_ids}
    replies = [Visitor(starter, None, stages=stages).asks(found[1], key) for key, found in suggested.items() if found]
    assert len(replies) > 50
    assert [reply.heard for reply in replies if reply.outcome != "answered"] == []


YEARS = datetime(2026, 1, 1), datetime(2030, 1, 1)
FRAGMENTS = [
    "yes",
    "no",
    "and the gym?",
    "what about Sunday?",
    "where is it?",
    "first",
    "search for it",
    "{hours}",
    "?",
]


@settings(max_examples=60)
@given(st.data())
def test_any_conversation_gets_whole_replies(starter, data):
    venue = starter.venue
    looked_up = [row.id for row in venue.answers if "{" in row.text]
    texts = st.sampled_from(FRAGMENTS) | st.sampled_from([e.text for e in venue.examples if e.id in looked_up])
    ids = st.sampled_from(looked_up) | st.sampled_from([row.id for row in venue.answers])
    visitor = Visitor(starter, data.draw(st.none() | st.datetimes(*YEARS).map(str)))
    for _ in range(8):
        verdict, answer_id = data.draw(st.sampled_from(["sure", "unsure", "unknown"])), data.draw(ids)
        speaker = data.draw(st.sampled_from([None, "child"]))
        reply = visitor.asks(data.draw(texts), None if verdict == "unknown" else answer_id, verdict, speaker=speaker)
        assert reply.spoken and "{" not in reply.text and "None" not in reply.text
        assert (reply.id is not None) == (reply.outcome == "answered")
