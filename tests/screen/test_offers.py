"""What the kiosk offers to a finger: the A to Z, the buttons under an answer, a day's sheet, and a route's parts."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.core.reply import Reply
from foyer.core.venue import Answer, Entry, Example
from foyer.screen.caption import Words
from foyer.screen.codes import in_parts
from foyer.screen.days import day_sheet
from foyer.screen.next_buttons import next_buttons
from foyer.screen.offers import Offers
from support.conversation import BATHS, SATURDAY_MORNING, Visitor, answerer_of, bundle_of, event, moment
from support.english import ENGLISH

NOW = moment(SATURDAY_MORNING)
VENUE = replace(
    BATHS,
    answers=(Answer("about", "{place.about}"), Answer("pool_hours", "The pool is open {hours}."), *BATHS.answers),
    examples=(Example("Tell me about the gym", "about"), *BATHS.examples),
    lexicon=(*BATHS.lexicon, Entry("place", "Roof", facts={"about": "It has a view."}), Entry("shop", "Gym")),
    events=(
        *BATHS.events,
        event("Night swim", "2027-05-01T22:00", "2027-05-02T01:00"),
        event("Camp", "2027-06-01T15:00", "2027-06-03T11:00"),
        *(event(f"Heat {number}", "2027-07-01T09:00") for number in range(50)),
    ),
)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return bundle_of(VENUE, tmp_path_factory.mktemp("offers") / "bundle")


@pytest.fixture(scope="module")
def answerer(bundle):
    return answerer_of(bundle)


@pytest.fixture(scope="module")
def offers(answerer):
    return Offers(answerer)


def test_the_a_to_z_lists_whatever_has_an_answer_and_finds_it_by_category(offers):
    listed = {(entry.kind, entry.name): offers.other_names(entry) for entry in offers.listed()}
    assert {(entry.kind, entry.name) for entry in VENUE.lexicon} - listed.keys() == {("size", "large")}
    assert (listed["place", "Café"], listed["shop", "Luigi's"]) == (["canteen"], ["restaurant", "takeaway"])


@pytest.mark.parametrize(
    ("kind", "name", "answer_id"), [("place", "Gym", "where"), ("place", "Roof", "about"), ("shop", "Gym", "distance")]
)
def test_a_tap_gives_the_way_there_or_else_what_is_known(offers, kind, name, answer_id):
    offer = offers.tapped(kind, name, "", NOW)
    assert (offer.id, offer.entry.kind, offer.entry.name) == (answer_id, kind, name)


@pytest.mark.parametrize("tap", [("place", "Moon", ""), ("size", "large", ""), ("place", "Gym", "foyer.fire")])
def test_a_tap_on_what_was_never_offered_is_nothing(offers, tap):
    assert offers.tapped(*tap, NOW) is None


@pytest.mark.parametrize(
    ("asked", "answer_id", "labels"),
    [
        ("Where is the café?", "where", ["Opening hours", "What is the Café’s phone number?"]),
        ("Where is the bar?", "where", ["Opening hours", "What’s on there"]),
        ("When does the bar close?", "open", ["Where is the Bar?", "What’s on there", "Other days"]),
        ("Is there a restaurant nearby?", "nearby", ["Luigi's", "Spice Garden"]),
        ("How much is a swim?", "price", ["More: prices"]),
        ("Who won the cup?", None, []),
    ],
)
def test_the_next_questions_are_those_that_have_an_answer(bundle, answerer, offers, asked, answer_id, labels):
    buttons = next_buttons(Visitor(bundle).asks(asked, answer_id), answerer, offers, NOW)
    assert [button["label"] for button in buttons] == labels
    assert all(offers.tapped(*button["tap"].values(), NOW) for button in buttons if "tap" in button)


def test_nothing_is_offered_in_an_emergency(answerer, offers):
    reply = Reply("answered", "Leave.", "", "", slots={"place": "Café"}, next_questions=("And then?",), urgent=True)
    assert next_buttons(reply, answerer, offers, NOW) == []


@pytest.mark.parametrize(
    ("day", "shown"),
    [
        ("2027-03-06", ["10:00 to 11:00", "20:00 to 22:00"]),
        ("2027-04-05", ["Until 10 April"]),
        ("2027-04-10", ["All day"]),
        ("2027-04-11", []),
        ("2027-05-01", ["22:00 to 01:00"]),
        ("2027-05-02", ["Until 01:00"]),
        ("2027-06-01", ["15:00 to 3 June"]),
        ("2027-06-02", ["Until 3 June"]),
        ("2027-06-03", ["Until 11:00"]),
        ("2027-07-01", ["09:00"] * 50),
    ],
)
def test_a_day_has_all_its_events_with_that_days_times(answerer, offers, day, shown):
    assert [row["when"] for row in day_sheet(date.fromisoformat(day), answerer, offers)["events"]] == shown


def test_an_empty_day_points_to_the_next_that_has_an_event(answerer, offers):
    assert day_sheet(date(2027, 3, 10), answerer, offers)["nextEventDay"] == date(2027, 3, 16)


def test_a_places_usual_hours_are_not_promised_while_the_building_is_closed(answerer, offers):
    hours = {
        row["name"]: (row["times"], row["note"]) for row in day_sheet(date(2027, 8, 30), answerer, offers)["hours"]
    }
    assert hours == {
        None: ("Closed", "special"),
        "Café": ("09:00 to 12:30 and 13:30 to 17:00", "doubtful"),
        "Bar": ("Closed", None),
        "Luigi's": ("noon until late", None),
    }


def test_each_step_is_found_among_the_captions_words_once_and_in_order():
    spans = Words(ENGLISH.text).find(
        "Like so: turn left. Walk on. Turn left. See the screen.", ["Turn left.", "Turn left.", "Stop."]
    )
    assert list(spans) == [(2, 4), (6, 8), None]


@given(st.text("aé語\n", max_size=60), st.integers(4, 20))
def test_a_text_in_parts_loses_nothing_and_no_part_is_too_long(text, most_bytes):
    parts = in_parts(text, most_bytes)
    assert "".join(parts) == text
    assert all(0 < len(part.encode()) <= most_bytes for part in parts)
