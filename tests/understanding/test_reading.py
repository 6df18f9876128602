import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.understanding.reader import Reader
from support.conversation import BATHS
from support.english import ENGLISH

READER = Reader(BATHS, ENGLISH)


@pytest.mark.parametrize(
    ("question", "unclaimed"),
    [
        ("And what about the gym on Sunday, please?", []),
        ("Where is the hotel gym?", ["where", "hotel"]),
        ("Is the café open on 25/12?", ["open"]),
        ("Can I eat before the sauna tomorrow?", ["eat", "before"]),
    ],
)
def test_the_words_that_no_name_or_day_claims_are_recorded(question, unclaimed):
    reading = READER.read(question)
    assert [reading.words[at] for at in sorted(reading.unclaimed)] == unclaimed


def test_values_titles_and_landmarks_are_found_in_the_one_reading():
    reading = READER.read("Is gentle yoga on the second floor, near the sauna?")
    assert [(value.column, value.group.value) for value in reading.values] == [(("place", "floor"), "2")]
    assert reading.events.titles == {"Gentle yoga"}
    assert [name.entries[0].name for name in reading.landmarks] == ["Sauna"]


WORDS = "the gym sauna floor two 21 next Friday week 6/3 Christmas fair yoga and it no from restaurant"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=10))
def test_every_content_word_is_claimed_or_recorded(words):
    reading = READER.read(" ".join(words))
    claimed = {at for name in reading.names for at in name.span}.union(reading.day.span if reading.day else ())
    assert reading.content - claimed == reading.unclaimed
    assert len(reading.stems) == len(reading.words) > max(claimed, default=-1)
