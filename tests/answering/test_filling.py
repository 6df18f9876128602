from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.core.templates import Placeholder, has_stray_brace, parse, placeholders
from foyer.core.venue import Answer, Entry, Settings
from foyer.understanding.question import Question
from foyer_tools.building.sentences_to_render import MOST_EXTRA_SENTENCES, fixed_texts
from support.conversation import BATHS, SATURDAY_MORNING, Visitor, answerer_of
from support.english import ENGLISH

sentences = ENGLISH.speech.sentences


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("{ Time }", ("time",)),
        ("{coffeeDrink}", ("name", "coffeedrink")),
        ("{Meeting_Room.Seats}", ("fact", "meeting room", "seats")),
        ("{place.hours}", ("entry_hours", "place")),
        ("{kiosk.floor}", ("kiosk", "", "floor")),
        ("{list place by floor}", ("list", "place", "floor")),
        ("{list of shop where type is Place to eat}", ("list", "shop", "type", "place to eat")),
        ("{asked floor}", ("asked", "", "floor")),
    ],
)
def test_placeholders_are_read(written, read):
    assert placeholders(f"Say {written}.") == (Placeholder(written, *read),)


def test_braces_may_be_doubled_but_not_left_open():
    assert parse("a {{b}} c") == ("a {b} c",)
    assert not has_stray_brace("a {{b}} {place}")
    assert has_stray_brace("The {place is upstairs")


@pytest.mark.parametrize(
    ("template", "name", "text"),
    [
        ("The {place} is upstairs.", "Toilets", "The Toilets are upstairs."),
        ("Yes. The {place} doesn't shut.", "Changing Rooms", "Yes. The Changing Rooms don't shut."),
        ("The {place} is upstairs.", "Hall of Mirrors", "The Hall of Mirrors is upstairs."),
        ("The {place} is upstairs.", "Lighthouse Lens", "The Lighthouse Lens is upstairs."),
        ("The way to the {place} is upstairs.", "Toilets", "The way to the Toilets is upstairs."),
        ("{place} is upstairs.", "Boots", "Boots is upstairs."),
        ("The {place} is upstairs.", "Meeting Room 2", "Meeting Room 2 is upstairs."),
        ("Go to the {place}.", "Studio B", "Go to Studio B."),
        ("The {place} is upstairs.", "Model T", "The Model T is upstairs."),
    ],
)
def test_a_sentence_fits_the_name_that_goes_in_it(baths, template, name, text):
    filler = answerer_of(baths).filler
    assert filler.fill(template, Question("", slots={"place": Entry("place", name)}), None).text == text


@given(st.text("{}a. "))
def test_parsing_loses_no_text(text):
    joined = "".join(part if isinstance(part, str) else part.written for part in parse(text))
    assert joined.replace("{", "").replace("}", "") == text.replace("{", "").replace("}", "")


@pytest.mark.parametrize(
    ("template", "question", "text"),
    [
        (
            "I'm {agent_name} of {venue_name}, on the {kiosk.floor} floor.",
            "",
            "I'm Pip of Riverside Baths, on the ground floor.",
        ),
        ("It's {time} on {date}.", "", "It's 10:00 on Saturday 6 March 2027."),
        (
            "{place.__class__}",
            "gym",
            "Sorry, I don't know that. I have no class listed for the Gym. Please ask a member of staff.",
        ),
        ("We have {list coffeeDrink}.", "", "We have latte and mocha."),
        ("Try {list shop where type is restaurant}.", "", "Try Luigi's and Spice Garden."),
        ("Try {list shop by type}.", "any pharmacies near here?", "Try Boots."),
        ("Try {list shop by type}.", "I want a takeaway", "Try Luigi's."),
        ("Try {list shop by type}.", "any shops?", "Which type? Restaurant, takeaway or pharmacy?"),
        ("{list place by floor}.", "what's on the 2nd floor?", "Sauna and Gym."),
        ("{list place by floor}.", "which one is on floor twenty-one?", "Bar."),
        ("{list place by floor}.", "what's on level one?", "Café."),
        ("{list place by floor}.", "which one is on floor 22?", "Which floor? 1, 2, ground or 21?"),
        ("The {place} is in room {place.room}.", "what is in room 101?", "The Café is in room 101."),
        ("{place}: floor {place.floor}.", "what's on floor two?", "Sauna: floor 2. Gym: floor 2."),
        ("{shop} is near.", "is there a pharmacy?", "Boots is near."),
        ("{shop.hours}", "Luigi's", "Opening hours of Luigi's: noon until late."),
        ("{hours}. Come in!", "", "We're open now. We close at 14:40. Come in!"),
        (
            "The {place} is open {place.hours}.",
            "the bar on Sunday",
            "The Bar is open on Friday and Saturday from 20:00 to 02:00. "
            "The Bar is closed on Sunday. It opens again on Friday at 20:00.",
        ),
        ("We have {events}.", "tonight", "We have Quiz night, today at 20:00."),
    ],
)
def test_templates_are_filled(baths_with, template, question, text):
    bundle = baths_with(answers=(Answer("it", template),))
    assert Visitor(bundle, SATURDAY_MORNING, "North").asks(question or "well?", "it").text == text


def test_a_fact_is_never_read_as_a_template(baths_with):
    entry = Entry("place", "The Hub", facts={"room": "{time}."})
    assert Visitor(baths_with(lexicon=(entry,))).asks("the hub", "where").text == "The Hub is in room {time}."


def test_a_list_goes_to_the_screen_and_can_be_followed_up(baths):
    visitor = Visitor(baths)
    assert visitor.asks("what's upstairs", "floor").suggestions == ("1", "2", "ground", "21")
    reply = visitor.asks("the second one")
    assert reply.text == "On floor 2 you'll find the Sauna and the Gym."
    assert reply.table.rows == (("Sauna",), ("Gym",))
    assert [entry.name for entry in reply.places] == ["Sauna", "Gym"]
    assert visitor.asks("where is it", "where").outcome == "clarify"
    visitor.asks("what's on the ground floor", "floor")
    assert visitor.asks("what about floor one?").text == "On floor 1 you'll find the Café."
    assert visitor.asks("what's its number?", "phone").slots == {"place": "Café"}


def test_a_long_list_is_cut_short_aloud(baths_with):
    bundle = baths_with(
        answers=(Answer("all", "{list bird}."),), lexicon=tuple(Entry("bird", f"B{n}") for n in range(100))
    )
    assert Visitor(bundle).asks("birds", "all").text == "B0, B1, B2, B3, B4, B5 and 94 more."


def test_with_no_clock_the_time_is_not_told(baths):
    reply = Visitor(baths, at=None).asks("what time is it", "time")
    assert reply.text == "Sorry, I can't be sure of the time or the date. Enjoy your swim."


def test_an_american_venue_hears_its_own_times_and_dates(baths_with):
    bundle = baths_with(settings=Settings(timezone="America/New_York"))
    assert (
        Visitor(bundle, "2027-03-06T19:40").asks("time?", "time").text.startswith("It's 2:40 pm on Saturday, March 6,")
    )


def test_what_is_said_first_was_rendered_at_build_time(baths):
    rendered = {sentence for text in fixed_texts(BATHS, ENGLISH) for sentence in sentences(text)}
    for question in [
        ("how much", "price"),
        ("where's the sauna", "where"),
        ("what's on the second floor", "floor"),
        ("phone number", "phone"),
        ("are you open", "open"),
        ("are you open on Sunday", "open"),
        ("is the bar open", "open"),
        ("what's on tonight", "events"),
        ("swim cost", "price", "unsure"),
        ("my cat likes cheese",),
    ]:
        assert sentences(Visitor(baths).asks(*question).spoken)[0] in rendered, question


def test_fixed_answers_are_all_rendered_and_the_rest_is_capped():
    lexicon = [Entry("exhibit", f"Exhibit {n}") for n in range(400)] + [Entry("number", str(n)) for n in range(1500)]
    fixed = [Answer(f"fixed{n}", f"Answer {n}.") for n in range(500)]
    templates = [Answer(f"one{n}", f"{{exhibit}} is in case {n}.") for n in range(20)]
    pairs = Answer("pair", "{exhibit} weighs {number} tons.")
    venue = replace(BATHS, answers=(*fixed, pairs, *templates), lexicon=tuple(lexicon))
    texts = fixed_texts(venue, ENGLISH)
    assert sum(text.startswith("Answer") for text in texts) == 500
    assert (
        len(texts)
        == len(fixed_texts(replace(venue, answers=(), hours=(), events=()), ENGLISH)) + 500 + MOST_EXTRA_SENTENCES
    )
    assert not any("weighs" in text for text in texts)
