import pytest

from foyer.core.venue import Entry
from support.conversation import BATHS, Visitor, event

NEXT_YOGA = (
    "Here's the next one. Gentle yoga, on Tuesday at 18:00, in the Gym. Bring a mat. "
    "It's also on Tuesday 16 March at 18:00."
)


@pytest.mark.parametrize(
    ("at", "question", "text"),
    [
        (
            "03-06T09:00",
            "What’s on today?",
            "Here's what's on today. Aqua fit, at 10:00, in the Gym. Quiz night, at 20:00, in the Bar.",
        ),
        (
            "03-06T10:30",
            "Anything in the gym today?",
            "Here's what's on today. Aqua fit, on now until 11:00, in the Gym.",
        ),
        ("03-06T11:00", "What's on today?", "Here's what's on today. Quiz night, at 20:00, in the Bar."),
        ("03-06T09:00", "What's on tonight?", "Here's what's on tonight. Quiz night, at 20:00, in the Bar."),
        ("03-06T09:00", "What's on tomorrow?", "There's nothing listed tomorrow."),
        ("03-06T09:00", "And Tuesday morning?", "There's nothing listed on Tuesday morning."),
        ("03-06T09:00", "What's on in the sauna?", "There's nothing listed in the Sauna."),
        ("03-06T09:00", "And next week?", "Here's what's on next week. Gentle yoga, on Tuesday at 18:00, in the Gym."),
        ("03-06T09:00", "When is the next yoga class?", NEXT_YOGA),
        ("03-06T09:00", "Is there yoga today?", f"It isn't listed for then. {NEXT_YOGA}"),
        ("03-06T09:00", "Is there yoga in the sauna?", f"It isn't listed there. {NEXT_YOGA}"),
        ("03-17T09:00", "When is yoga?", "There are no more dates listed for that."),
        (
            "03-06T09:00",
            "When's the Christmas fair?",
            "Here's the next one. Christmas Fair, on Saturday 4 December at 11:00.",
        ),
        ("04-10T23:00", "What's on today?", "Here's what's on today. Photo show, until Saturday."),
        ("04-11T00:00", "What's on today?", "There's nothing listed today."),
        ("12-05T09:00", "Are there any classes?", "There's nothing coming up in the programme."),
    ],
)
def test_events_are_told(baths, at, question, text):
    reply = Visitor(baths, f"2027-{at}").asks(question, "events")
    assert (reply.outcome, reply.text) == ("answered", text)


def test_an_event_that_is_not_in_the_programme_is_declined(baths_with):
    visitor = Visitor(baths_with(lexicon=(*BATHS.lexicon, Entry("activity", "Judo"))))
    assert visitor.asks("When is the next pilates class?", "events").outcome == "unknown"
    assert visitor.asks("Is judo on today?", "events").outcome == "unknown"
    assert visitor.asks("What's on in the next two weeks?", "events").outcome == "answered"


def test_general_words_and_numbers_in_a_title_do_not_narrow_the_list(baths_with):
    titles = ["Open Day", "Riverside walk", "5 a side", "Saturday Club"]
    visitor = Visitor(baths_with(events=tuple(event(title, "2027-06-05T10:00") for title in titles)))
    assert len(visitor.asks("What's on at Riverside on Saturday the 5th of June?", "events").table.rows) == 4
    assert len(visitor.asks("When is the open day?", "events").table.rows) == 1


def test_an_event_can_be_followed_up(baths):
    visitor = Visitor(baths)
    visitor.asks("where is the café", "where")
    assert visitor.asks("when is yoga?", "events").table.rows[0] == (
        "Tuesday 9 March, 18:00 to 19:00",
        "Gentle yoga",
        "Gym",
    )
    assert "Gentle yoga" in visitor.asks("when does it finish?", "events").text
    assert "Lifesaving, on Saturday 20 March" in visitor.asks("what about lifesaving?").text
    assert visitor.asks("where is it?", "where").text == "The Gym is in room 7."


def test_with_no_clock_events_come_with_their_whole_dates(baths_with):
    bundle = baths_with(events=(event("Old fair", "2026-06-01T10:00"), *BATHS.events))
    text = Visitor(bundle, at=None).asks("What's on today?", "events").text
    assert text.startswith("Here are the events, with their dates. Aqua fit, on Saturday 6 March 2027 at 10:00")
    assert "today" not in text


@pytest.mark.parametrize(
    ("count", "shown", "more"), [(13, 13, ""), (40, 40, ""), (41, 40, "Only the first 40 are shown.")]
)
def test_a_table_holds_every_event_or_says_that_it_does_not(baths_with, count, shown, more):
    talks = tuple(event(f"Talk {number}", f"2027-03-09T10:{number:02}") for number in range(count))
    reply = Visitor(baths_with(events=talks)).asks("What's on next week?", "events")
    assert (len(reply.table.rows), reply.table.more) == (shown, more)
    assert reply.text.endswith("There's more besides.")


def test_the_first_few_dates_of_a_class_do_not_pass_for_all(baths_with):
    classes = tuple(event("Yoga", f"2027-03-{day}T10:00") for day in (10, 11, 12, 13))
    assert Visitor(baths_with(events=classes)).asks("When is yoga?", "events").text.endswith("There's more besides.")
