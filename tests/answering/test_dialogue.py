import pytest

from foyer.core.reply import Candidate, Passage
from foyer.core.venue import Answer, Entry, Example
from foyer.search.finder import PassageFinder
from support.conversation import BATHS, Stages, Visitor, answerer_of, moment, notice


@pytest.fixture
def visitor(baths):
    return Visitor(baths)


@pytest.fixture
def searches(monkeypatch):
    """Documents that know only about otters. It lists what they were asked."""
    asked = []

    def find(self, query, asked_for):
        asked.append((query, asked_for))
        return Passage("documents/river.md", "The river", "Otters came back in 2019.") if "otter" in query else None

    monkeypatch.setattr(PassageFinder, "find", find)
    return asked


def test_a_sure_question_gets_its_row_with_all_that_the_screen_needs(visitor):
    reply = visitor.asks("How much is a large swim?", "price", near=["open"])
    assert (reply.outcome, reply.id, reply.topic, reply.text) == ("answered", "price", "prices", "A swim costs £4.50.")
    assert "four pounds fifty" in reply.spoken
    assert (reply.show, reply.mood, reply.heard) == ("media/prices.png", "pleased", "How much is a large swim?")
    assert reply.slots == {"size": "large"}
    assert reply.candidates == (Candidate("price", 0.5), Candidate("open", 0.5))


def test_small_talk_has_no_id_and_goodbye_ends_the_visit(visitor):
    hello, goodbye = visitor.asks("hello", "foyer.hello"), visitor.asks("bye", "foyer.goodbye")
    assert (hello.outcome, hello.id, hello.ends_visit) == ("builtin", None, False)
    assert goodbye.ends_visit


def test_silence_mishearing_and_a_low_score_keep_their_own_reasons(visitor):
    replies = [
        visitor.asks("", verdict="noise", reason="silence"),
        visitor.asks("were is a glim", reason="misheard"),
        visitor.asks("my cat likes cheese", reason="low-score"),
    ]
    assert [reply.outcome for reply in replies] == ["noise", "unknown", "unknown"]
    assert [reply.reason for reply in replies] == ["silence", "misheard", "low-score"]
    assert len({reply.text for reply in replies}) == 3


@pytest.mark.parametrize(
    "yes", ["yes", "Yes, please!", "yeah that's right", "OK", "I did", "that's the one", "Yes, I don't mind"]
)
def test_an_unsure_question_is_asked_back_with_its_own_slot(visitor, yes):
    asked = visitor.asks("sauna whereabouts", "where", "unsure")
    assert (asked.outcome, asked.id, asked.suggestions) == ("clarify", None, ("Yes", "No"))
    assert asked.text == 'Did you mean, "Where is the Sauna?"'
    reply = visitor.asks(yes)
    assert (reply.id, reply.text, reply.slots) == ("where", "The Sauna is in room 12.", {"place": "Sauna"})


@pytest.mark.parametrize("no", ["no", "No thanks", "that's not right", "nope, not that one"])
def test_no_drops_the_guess(visitor, no):
    visitor.asks("sauna whereabouts", "where", "unsure")
    reply = visitor.asks(no, near=["where"])
    assert (reply.outcome, reply.reason) == ("unknown", "said-no")
    assert "Where is the café?" not in reply.suggestions
    assert visitor.asks("yes").outcome == "builtin"


def test_no_with_a_name_corrects_the_guess(visitor):
    visitor.asks("sauna whereabouts", "where", "unsure")
    assert visitor.asks("no, the gym").text == "The Gym is in room 7."


def test_a_new_question_replaces_the_one_asked_back_but_a_cough_does_not(visitor):
    visitor.asks("sauna whereabouts", "where", "unsure")
    visitor.asks("", verdict="noise", reason="not-speech")
    assert visitor.asks("yes").id == "where"
    visitor.asks("sauna whereabouts", "where", "unsure")
    assert visitor.asks("no, how much is a swim?", "price").id == "price"
    assert visitor.asks("yes").reason == "nothing-pending"


def test_a_venue_may_have_its_own_answer_to_yes(visitor):
    assert visitor.asks("yes", "price").id == "price"


def test_a_fixed_answer_is_never_offered_for_another_place(baths_with):
    bundle = baths_with(answers=(Answer("menu", "Soup."),), examples=(Example("What does the café sell?", "menu"),))
    assert "café" in Visitor(bundle).asks("what does the gym sell", "menu", "unsure").text


def test_unsure_small_talk_is_declined(visitor):
    assert visitor.asks("yellow", "foyer.hello", "unsure").outcome == "unknown"


def test_without_a_detector_even_an_unsure_emergency_is_sent_to_help(visitor):
    reply = visitor.asks("is that smoke", "foyer.fire", "unsure")
    assert reply.urgent and "exit" in reply.text and "smoke" not in reply.text


def test_a_missing_slot_is_asked_for_and_the_other_slots_are_kept(visitor):
    asked = visitor.asks("something large", "order")
    assert (asked.outcome, asked.text) == ("clarify", "Which coffee drink? Latte or mocha?")
    assert asked.suggestions == ("latte", "mocha")
    reply = visitor.asks("a mocha, please")
    assert (reply.text, reply.slots) == ("One mocha, coming up.", {"size": "large", "coffeeDrink": "mocha"})
    assert visitor.asks("and a latte").slots == {"coffeeDrink": "latte"}


def test_a_bare_name_fills_the_slot_whatever_the_classifier_makes_of_it(visitor):
    visitor.asks("what's the phone number", "phone")
    assert visitor.asks("the gym", "where").text == "Ring the Gym on 01632 960125."


@pytest.mark.parametrize(
    ("text", "answer_id", "verdict", "outcome", "answered_id"),
    [
        ("where is the gym", "where", "sure", "answered", "where"),
        ("fire in the gym", "foyer.fire", "unsure", "builtin", None),
        ("never mind", None, None, "builtin", None),
    ],
)
def test_which_place_may_be_met_with_something_else(visitor, text, answer_id, verdict, outcome, answered_id):
    visitor.asks("what's the phone number", "phone")
    reply = visitor.asks(text, answer_id, verdict)
    assert (reply.outcome, reply.id) == (outcome, answered_id)


def test_an_entry_without_the_fact_gets_an_honest_answer(visitor):
    reply = visitor.asks("number for the creche", "phone")
    assert (reply.outcome, reply.id, reply.reason) == ("unknown", None, "missing-fact")
    assert (
        reply.text == "Sorry, I don't know that. I have no phone listed for the Crèche. Please ask a member of staff."
    )


def test_follow_ups_keep_the_place_the_day_and_the_answer(visitor):
    visitor.asks("where is the canteen", "where")
    assert visitor.asks("and when does it close?", "open").text.startswith("The Café is closed now.")
    monday = visitor.asks("what about Monday?", "events")
    assert (monday.id, monday.slots) == ("open", {"place": "Café"})
    assert monday.text.startswith("The Café is open on Monday")
    assert visitor.asks("and the bar?").text.startswith("The Bar is closed on Monday.")
    assert visitor.asks("how do I get there?", "where").text == "The Bar is in room 1."
    assert visitor.asks("and the gym?").text == "The Gym is in room 7."
    assert visitor.asks("and the phone number?", "phone").slots == {"place": "Gym"}


def test_a_doubted_follow_up_is_answered_only_if_the_examples_have_its_words(visitor):
    visitor.asks("where is the canteen", "where")
    assert visitor.asks("does it like cheese?", near=["open", "where"]).outcome == "unknown"
    assert visitor.asks("and when does it close?", near=["where", "open"]).id == "open"


@pytest.mark.parametrize(
    ("text", "answer_id", "start"),
    [
        ("and when do you close?", "open", "We're open now."),
        ("is there a phone number?", "phone", "Which place?"),
        ("is it possible to ring someone?", "phone", "Which place?"),
    ],
)
def test_words_that_do_not_point_back_use_no_memory(visitor, text, answer_id, start):
    visitor.asks("where is the canteen", "where")
    assert visitor.asks(text, answer_id).text.startswith(start)


def test_a_fragment_does_not_continue_an_answer_that_it_cannot_change(visitor):
    visitor.asks("how much is a swim", "price")
    assert visitor.asks("and the gym?").outcome == "unknown"
    visitor.asks("where is the gym", "where")
    assert visitor.asks("what about Sunday?").outcome == "unknown"


def test_an_unknown_name_is_declined_and_never_filled_from_memory(visitor, searches):
    visitor.asks("where is the canteen", "where")
    reply = visitor.asks("and the cinema, where is it?", reason="unknown-name", near=["where"])
    assert (reply.outcome, reply.slots, reply.suggestions[0]) == ("unknown", {}, "Where is the café?")
    assert visitor.asks("where is it?", "where").outcome == "clarify"
    assert searches == []


def test_a_name_that_only_the_tables_know_is_not_unknown(visitor):
    def asks(text):
        return visitor.asks(text, reason="unknown-name", near=["where", "nearby", "events"])

    assert asks("is there a pharmacy nearby?").text == "Try Boots."
    assert "Saturday 20 March" in asks("when is the next lifesaving class?").text
    assert asks("is there a cinema nearby?").outcome == "unknown"
    assert asks("when does the pharmacy close?").outcome == "unknown"
    takeaway = visitor.asks("when does the takeaway close?", reason="unknown-name", near=["open"])
    assert takeaway.text == "Opening hours of Luigi's: noon until late."
    assert visitor.asks("when does the pharmacy close?", "open").text.startswith(
        "Sorry, I don't know the opening hours of Boots."
    )


def test_a_type_that_several_entries_share_is_answered_for_each(visitor):
    assert visitor.asks("restaurants?", "distance").text == "Luigi's is near. Spice Garden is near."


def test_the_place_is_forgotten_when_the_visitor_leaves(baths):
    stages = Stages(baths)
    first, second = Visitor(baths, stages=stages), Visitor(baths, stages=stages)
    first.asks("where is the canteen", "where")
    assert second.asks("where is it?", "where").outcome == "clarify"
    first.asks("bye", "foyer.goodbye")
    assert first.asks("where is it?", "where").outcome == "clarify"


def test_say_that_again_repeats_and_leaves_the_question_open(visitor):
    assert "haven't said anything" in visitor.asks("pardon?", "foyer.repeat").text
    asked = visitor.asks("what's the phone number", "phone")
    again = visitor.asks("pardon?", "foyer.repeat")
    assert (again.outcome, again.text, again.spoken) == ("builtin", asked.text, asked.spoken)
    assert visitor.asks("gym").id == "phone"


def test_help_gives_questions_from_several_topics(visitor):
    reply = visitor.asks("what can I ask?", "foyer.help")
    assert reply.suggestions == ("Where is the café?", "Are you open?", "How much is a swim?")
    assert '"Where is the café?"' in reply.text


def test_documents_answer_what_the_tables_do_not(visitor, searches):
    reply = visitor.asks("are there otters in the river?")
    assert (reply.outcome, reply.id, reply.passage.source) == ("found", None, "documents/river.md")
    assert reply.text == "Here's what I found. Otters came back in 2019. That's from The river."
    assert visitor.asks("Could you search for otters?", "price", "unsure").outcome == "found"
    assert visitor.asks("look up badgers").reason == "not-found"
    assert visitor.asks("search for the gym", "where").id == "where"
    assert searches == [("are there otters in the river?", False), ("otters", True), ("badgers", True)]


def test_children_get_their_own_answer(visitor):
    assert visitor.asks("how much", "price", speaker="child").text == "It's two pounds for you!"
    assert visitor.asks("how much", "price", speaker="adult").text == "A swim costs £4.50."
    assert visitor.asks("where's the lift", "lift", speaker="child").text == "The lift is by the stairs."
    assert visitor.asks("who's the mascot", "mascot", speaker="child").id == "mascot"
    assert visitor.asks("who's the mascot", "mascot").outcome == "unknown"


@pytest.mark.parametrize(
    ("at", "kiosk", "text"),
    [
        ("2027-03-09T23:59", None, "The lift is by the stairs."),
        ("2027-03-09T23:59", "north", "The lift is behind you."),
        ("2027-03-09T23:59", "South", "The lift is by the stairs."),
        ("2027-03-10T00:00", "North", "The lift is broken."),
        ("2027-03-12T23:59", None, "The lift is broken."),
        ("2027-03-13T00:00", None, "The lift is by the stairs."),
        (
            None,
            None,
            "The lift is by the stairs. There is a notice that applies from 10 March to 12 March 2027. "
            "The lift is broken.",
        ),
    ],
)
def test_the_row_is_chosen_by_date_and_kiosk(baths, at, kiosk, text):
    assert Visitor(baths, at, kiosk).asks("where's the lift", "lift").text == text


def test_another_day_gets_its_own_row(baths):
    def asks(at, day):
        return Visitor(baths, at).asks(f"will the lift be working {day}?", "lift")

    assert asks("2027-03-06T10:00", "on Thursday").text.endswith("12 March 2027. The lift is broken.")
    assert asks("2027-03-11T10:00", "on Sunday").text == "The lift is by the stairs."
    assert asks("2027-03-11T10:00", "at half term").outcome == "clarify"


@pytest.mark.parametrize(
    ("pick", "answer_id"), [("the second one", "price"), ("Where is the lift?", "lift"), ("no", None)]
)
def test_one_of_several_choices_can_be_picked(visitor, pick, answer_id):
    asked = visitor.asks("lift money", "lift", "unsure", choices=("lift", "price"))
    assert asked.text == 'Did you mean, "Where is the lift?" Or, "How much is a swim?"'
    assert (asked.choices, asked.suggestions) == (("lift", "price"), ("Where is the lift?", "How much is a swim?"))
    assert visitor.asks(pick).id == answer_id


def test_a_question_offered_agrees_with_its_name(baths_with):
    visitor = Visitor(baths_with(lexicon=(*BATHS.lexicon, Entry("place", "Toilets"))))
    assert visitor.asks("toilets whereabouts", "where", "unsure").text == 'Did you mean, "Where are the Toilets?"'


def test_a_decline_points_to_staff_and_suggests_only_what_is_related(visitor):
    assert visitor.asks("my cat likes cheese").text == "Sorry, I don't know that. Please ask a member of staff."
    assert visitor.asks("swim hats", near=["price"]).suggestions == ("How much is a swim?",)


def test_of_two_current_notices_the_later_wins(baths_with):
    rows = notice("news", "New.", "2027-03-05", "2027-04-01"), notice("news", "Old.", "2027-03-01", "2027-04-01")
    assert Visitor(baths_with(answers=rows)).asks("any news", "news").text == "New."


@pytest.mark.parametrize("at", ["2027-02-28T23:59", "2027-03-15T00:00"])
@pytest.mark.parametrize("verdict", ["sure", "unsure"])
def test_a_notice_out_of_its_dates_is_not_answered_by_anything(baths, searches, at, verdict):
    reply = Visitor(baths, at).asks("is the otter slide working?", "slide", verdict, near=["lift"])
    assert (reply.outcome, reply.reason) == ("unknown", "out-of-date")
    assert reply.suggestions[0] == "Where is the lift?"
    assert searches == []


def test_with_no_clock_a_notice_that_ended_before_the_build_is_left_out(baths_with):
    rows = Answer("lift", "It is by the stairs."), notice("lift", "It is broken.", "2026-03-10", "2026-03-13")
    assert Visitor(baths_with(answers=rows), at=None).asks("lift?", "lift").text == "It is by the stairs."


def test_suggestions_are_current_answers_by_topic(baths):
    def questions(at):
        return {question for topic in answerer_of(baths).suggestions(moment(at)).values() for question in topic}

    assert answerer_of(baths).suggestions(None)["building"][:2] == (
        "Where is the café?",
        "What is the Café’s phone number?",
    )
    assert questions("2027-03-06T10:00") - questions("2027-03-20T10:00") == {"Is the slide working?"}
    assert questions("2027-03-20T10:00") - questions(None) == {"What time is it?"}
    assert not {"Who is the mascot?", "there's a fire"} & questions("2027-03-06T10:00")


def test_kinds_are_asked_for_in_words(baths_with):
    rooms = tuple(Entry("meeting_room", f"Room {number}") for number in range(9))
    bundle = baths_with(answers=(Answer("book", "{Meeting Room} is free."),), lexicon=(*BATHS.lexicon, *rooms))
    assert Visitor(bundle).asks("book one", "book").text == "Which meeting room? For example, Room 0 or Room 1."
