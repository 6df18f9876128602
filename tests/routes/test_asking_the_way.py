"""The questions are model-written."""

from dataclasses import replace

import pytest

from foyer.answering.lookups.routes import try_route
from support.conversation import moment
from support.english import ENGLISH
from support.travel import ANSWERS, MONDAY, Place, write_maps

GYM = "How do I get to the gym?"


def by(reply):
    return {step.by for step in reply.route.steps} - {"walk"}


def ends(reply):
    return reply.route.points[0], reply.route.points[-1]


def test_a_route_is_told_in_steps_with_turns_and_landmarks(building):
    reply = building.reply("Which way is the café?")
    assert reply.route.points == ("Main entrance", "g50", "g35", "g20", "Café")
    assert reply.text == (
        "Walk on about 20 metres. Turn left and go about 30 metres, passing the Shop. The Café is on your left."
    )
    assert [step.line for step in reply.route.steps][1] == ((50, 50), (35, 50), (20, 50))
    assert reply.spoken == " ".join(step.spoken for step in reply.route.steps)
    assert (reply.id, reply.slots) == ("way", {"place": "Café"})


def test_no_turn_is_claimed_on_leaving_the_stairs(building):
    steps = building.reply(GYM).route.steps
    assert [(step.text, step.map) for step in steps] == [
        ("Go about 25 metres to the stairs.", "g.svg"),
        ("Take the stairs up to the first floor.", "g.svg"),
        ("Walk on a few metres.", "f.svg"),
        ("Turn left and go about 30 metres.", "f.svg"),
        ("The Gym is on your left.", "f.svg"),
    ]


@pytest.mark.parametrize(
    "turns",
    [
        ["How do I get from the café to the gym?"],
        ["Which way to the gym from the cafe"],
        ["I'm at the café, how do I get to the gym?"],
        ["im in the cafe where is the gym"],
        ["café to gym"],
        ["I am standing outside the café and need the gym"],
        [GYM, "and from the café?"],
        ["I'm at the café", "the gym"],
        ["I'm at the café. Where's the shop?", GYM],
        ["from the café to the shop", "and the gym?"],
        ["Where is the café?", "and from there to the gym?"],
        ["How do I get from the gym to the café?", "How do I get back?"],
    ],
)
def test_a_visitor_can_name_the_start(building, turns):
    reply = building.reply(*turns)
    assert ends(reply) == ("Café", "Gym")
    assert reply.slots == {"place": "Gym"}


@pytest.mark.parametrize(
    "turns",
    [
        ["I've just come from the café, where is the gym?"],
        ["I have a letter from the shop. Where is the gym?"],
        ["How do I get to the gym from here?"],
        ["How do I get to the gym from the entrance?"],
        ["from the café to the shop", GYM],
    ],
)
def test_otherwise_it_starts_at_the_kiosk(building, turns):
    assert ends(building.reply(*turns)) == ("Main entrance", "Gym")


@pytest.mark.parametrize("question", ["How do I get to the gym from the planetarium?", "Where is the annexe?"])
def test_no_route_is_made_up_for_a_place_that_the_paths_lack(building, question):
    reply = building.reply(question)
    assert (reply.route, reply.outcome) == (None, "unknown")
    assert "don't know the way" in reply.text and "staff" in reply.text


@pytest.mark.parametrize(
    "said",
    [
        "I'm in a wheelchair",
        "we have a pushchair",
        "I can't manage stairs",
        "I cant do steps",
        "my mother uses a walking frame",
        "stairs are a bit difficult for me",
        "no stairs please",
        "I don't want to use the stairs",
        "I need the lift",
        "I can't get up there without a lift",
        "I'm not very good with stairs",
        "I've broken my ankle",
        "step-free please",
        "my knees won't cope with those steps",
        "I'm too old for stairs",
        "walking upstairs is hard for me",
    ],
)
def test_every_later_route_is_step_free(building, said):
    assert by(building.reply(said, "Where is the shop?", GYM)) == {"lift"}
    assert by(building.reply(f"{said}, how do I get to the gym?")) == {"lift"}
    again = building.reply(GYM, said)
    assert (by(again), ends(again), again.step_free) == ({"lift"}, ("Main entrance", "Gym"), True)


@pytest.mark.parametrize(
    "said",
    [
        "I don't need the lift",
        "I'm not in a wheelchair",
        "I don't mind stairs",
        "I have no problem with stairs",
        "I can't find the stairs",
        "Where is the wheelchair service?",
        "I need a lift home",
        "Is there a lift?",
    ],
)
def test_these_leave_routes_as_they_are(building, said):
    assert by(building.reply(said, GYM)) == {"stairs"}


def test_a_kiosk_can_be_the_goal(building):
    assert ends(building.reply("How do I get from the gym to the main entrance?")) == ("Gym", "Main entrance")


@pytest.mark.parametrize("follow_up", ["Is there a step-free way?", "is there a lift?"])
def test_a_route_is_given_again_without_steps(building, follow_up):
    assert by(building.reply(GYM, follow_up)) == {"lift"}


def test_the_next_question_is_understood(building):
    (back,) = building.reply(GYM).next_questions
    assert ends(building.reply(GYM, back)) == ("Gym", "Main entrance")


def test_step_free_lasts_until_it_is_taken_back_or_the_visit_ends(building):
    assert by(building.reply("I have a pram", GYM, "actually, stairs are fine")) == {"stairs"}
    visitor = building.visitor()
    visitor.asks("I have a pram")
    visitor.asks("goodbye", "foyer.goodbye")
    assert by(visitor.asks(GYM)) == {"stairs"}


def test_the_button_gives_the_last_route_again(building):
    visitor = building.visitor()
    visitor.asks(GYM)
    assert by(visitor._dialogue.set_step_free(True, moment(MONDAY))) == {"lift"}
    assert by(visitor._dialogue.set_step_free(False, moment(MONDAY))) == {"stairs"}


@pytest.mark.parametrize(("day", "is_open"), [(5, True), (6, False), (8, False), (9, True)])
def test_a_closed_lift_is_said_to_be_so(building, day, is_open):
    reply = building.reply(f"I'm in a wheelchair. {GYM}", at=f"2027-01-0{day}T23:00")
    assert bool(reply.route) == is_open
    assert is_open or reply.text.startswith("The lift is closed today. Sorry, I know of no step-free way")


def test_with_no_clock_a_closure_is_given_with_its_dates(building):
    reply = building.reply(f"I'm in a wheelchair. {GYM}", at=None)
    assert by(reply) == {"lift"} and "closed from 6 January to 8 January 2027" in reply.text


def test_where_there_are_only_steps_it_points_to_staff(building):
    reply = building.reply("Is there a step-free way to the loft?")
    assert reply.route is None
    assert reply.text == "Sorry, I know of no step-free way to the Loft. Please ask a member of staff."


@pytest.mark.parametrize(
    ("question", "nearest"),
    [
        ("Where is the nearest toilet?", "Upper Toilets"),
        ("closest restroom please", "Upper Toilets"),
        ("Which toilet is nearest to the wheelchair service?", "Upper Toilets"),
        ("Where are the toilets?", "Upper Toilets"),
        ("Where is the nearest toilet? I'm in a wheelchair", "Garden Toilets"),
        ("Where are the toilets on the ground floor?", "Garden Toilets"),
    ],
)
def test_the_nearest_is_the_nearest_by_walking(building, question, nearest):
    reply = building.reply(question, at="2027-01-07T10:00")
    assert (reply.route.points[-1], reply.slots) == (nearest, {"place": nearest})


def test_a_lexicon_column_called_route_wins(tmp_path, building_files):
    write_maps(tmp_path / "v", g=(1, 1), f=(1, 1))
    lexicon = building_files["lexicon"].replace("x,y\n", "x,y,route\n").replace("80,40", "80,40,Follow the red line.")
    place = Place(tmp_path / "v", **building_files | {"lexicon": lexicon})
    assert (place.reply(GYM).text, place.reply(GYM).route) == ("Follow the red line.", None)
    assert place.reply("Where is the shop?").route


@pytest.mark.parametrize(
    ("size", "turn"), [((2000, 200), "Go about"), ((1000, 1000), "Bear left"), ((200, 2000), "Turn left")]
)
def test_a_turn_is_as_sharp_as_the_picture_shows_it(tmp_path, size, turn):
    write_maps(tmp_path / "v", m=size)
    place = Place(
        tmp_path / "v",
        answers=ANSWERS,
        kiosks="name,map,x,y\nDoor,m.svg,10,80\n",
        lexicon="kind,name,map,x,y\nplace,Gym,m.svg,90,40\n",
        waypoints="name,map,x,y\nbend,m.svg,50,80\n",
        paths="start,end,metres\nDoor,bend,30\nbend,Gym,30\n",
    )
    assert place.reply(GYM).route.steps[-1].text.startswith(turn)


def test_paths_on_no_map_get_no_left_or_right(tmp_path):
    place = Place(
        tmp_path / "v",
        answers=ANSWERS,
        kiosks="name\nDoor\n",
        lexicon="kind,name\nplace,Gym\nplace,Shop\n",
        paths="start,end,metres\nDoor,Shop,30\nShop,Gym,30\n",
    )
    assert place.reply(GYM).text == "Go about 60 metres, passing the Shop, to the Gym."


def test_a_kiosk_that_says_how_it_faces_gives_the_first_turn(building):
    kiosk = building.venue.kiosks[0]
    venue = replace(building.venue, kiosks=(replace(kiosk, facts=kiosk.facts | {"facing": "left"}),))
    route = try_route(venue, ENGLISH, "Main entrance", "Shop", step_free=False, today=None)
    assert route.steps[0].text == "Turn right and go about 20 metres."


def test_nobody_is_sent_into_a_lift_in_a_fire(starter_pipeline):
    reply = starter_pipeline.visit().answer_text("There's a fire! I'm in a wheelchair, how do I get to the gym?")
    assert reply.urgent and reply.route is None
