import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.core.venue import Entry, Settings, Venue
from foyer.understanding.lexicon import Lexicon
from foyer.understanding.reader import Reader
from foyer.understanding.slots import fill_slots
from support.english import ENGLISH, plain, words

CAFE, GYM = Entry("place", "Café", ("coffee shop",)), Entry("place", "Gym")
ENTRIES = [
    CAFE,
    GYM,
    Entry("place", "Makerspace"),
    Entry("place", "Room 2"),
    Entry("place", "Room 2.5"),
    Entry("place", "East Hall", ("hall",)),
    Entry("place", "West Hall", ("hall",)),
    Entry("drink", "coffee"),
    Entry("drink", "iced coffee"),
    Entry("size", "twelve ounce"),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Where’s the CAFÉ?", "where's the cafe"),
        ("Wi-Fi in Room 2.5", "wi fi in room two point five"),
        ("the 3rd floor, 1,500 m", "the third floor one thousand five hundred m"),
        ("fish & chips 😀", "fish and chips"),
    ],
)
def test_the_normal_form(text, expected):
    assert plain(text) == expected


@given(st.text(st.characters(max_codepoint=0x24F), max_size=60))
def test_the_normal_form_is_settled_in_one_step(text):
    assert plain(plain(text)) == plain(text)


@given(st.text(st.characters(max_codepoint=0x24F) | st.sampled_from("’£ﬁ½"), max_size=60))
def test_tokens_are_the_same_words_and_point_into_the_text(text):
    tokens = ENGLISH.text.tokens(text)
    assert [token.word for token in tokens] == words(text)
    assert all(0 <= token.start < token.end <= len(text) for token in tokens)


@given(st.integers(2, 99))
def test_small_numbers_go_back_to_digits(number):
    assert ENGLISH.text.with_numerals(words(f"room {number} please")) == ("room", str(number), "please")


def slots(question):
    filled, guessed = fill_slots(
        Reader(Venue(Settings(), (), (), tuple(ENTRIES)), ENGLISH).read(question), frozenset({"place", "drink", "size"})
    )
    return {kind: entry.name for kind, entry in filled.items()}, guessed


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("the coffee shop", {"place": "Café"}),
        ("the cafe's number", {"place": "Café"}),
        ("a maker space", {"place": "Makerspace"}),
        ("room two", {"place": "Room 2"}),
        ("room two point five", {"place": "Room 2.5"}),
        ("a 12-ounce ice coffee in the gym", {"size": "twelve ounce", "drink": "iced coffee", "place": "Gym"}),
        ("from the cafe to the gym", {"place": "Gym"}),
        ("is the gym near the cafe", {"place": "Gym"}),
        ("where is the hall", {}),
    ],
)
def test_slots(question, expected):
    assert slots(question) == (expected, set())


def test_two_entries_of_one_kind_are_a_guess():
    assert slots("the gym and the cafe")[1] == {"place"}


@given(st.lists(st.sampled_from(["the", "coffee", "shop", "iced", "room", "two", "point", "five", "gym"]), max_size=12))
def test_mentions_never_overlap(question):
    edges = [edge for mention in Lexicon(ENTRIES, ENGLISH).find(question) for edge in (mention.start, mention.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(question) for edge in edges)
