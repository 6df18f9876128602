"""Talking over the kiosk, in a simulated room with a distorting loudspeaker and a drifting clock."""

from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest

from foyer.app.pipeline import Visit
from foyer.core import events
from foyer.core.events import Finished, Pressed, SetVolume, Typed
from foyer.core.reply import Reply
from foyer.core.samples import RATE_HZ
from foyer.turns.trust import HOLDS_S, PROOF_S, Trust
from support.english import words
from support.hall import Watched
from support.rooms import ECHO_LEVEL, Room

DOG, PARKING, LIBRARY = "Can I bring my dog?", "Where can I park my car?", "Where is the library?"
READY_AT = 20.0


@pytest.fixture
def hall(pipeline):
    """Two typed questions have taught it the room, and at READY_AT the button is pressed."""
    hall = Watched(pipeline, room=Room(), noise=ECHO_LEVEL / 20)
    hall.send(0.1, Typed(DOG))
    hall.send(9, Typed(PARKING))
    hall.send(READY_AT - 1, Finished())
    hall.at(READY_AT - 0.5, hall.seen.clear)
    hall.at(READY_AT - 0.5, setattr, hall, "stopped_at", None)
    hall.send(READY_AT, Pressed())
    return hall


def ask_then(hall, question, after_s, action):
    """Calls `action` with the time that is `after_s` into the answer. The result then holds that time."""
    hall.sound(READY_AT + 0.5, question)
    moment = []

    def follow(event):
        if isinstance(event, events.Speaking) and hall.now() > READY_AT and not moment:
            moment.append(event.starts_at + after_s)
            action(moment[0])

    hall.broker.subscribe(follow)
    return moment


def talk_over(hall, question, after_s, sound):
    return ask_then(hall, question, after_s, lambda at: hall.sound(at, sound))


def said_to_the_end(hall):
    last = hall.all(events.Speaking)[-1]
    return last.starts_at > (hall.stopped_at or 0) and hall.machine.output.voice_ends_at > last.starts_at


def test_a_new_question_stops_the_answer_and_is_answered(hall, say):
    began_at = talk_over(hall, say(DOG), 1.6, say(PARKING))
    hall.run(READY_AT + 12)
    assert 0 < hall.stopped_at - began_at[0] < 0.3
    assert hall.answers == ["dogs", "parking"] and words(hall.replies[1].heard) == words(PARKING)


@pytest.mark.parametrize("pause_s", [0.3, 0.6, 1.0])
def test_a_visitor_who_was_only_pausing_gets_one_turn_for_the_whole(hall, say, pause_s):
    hall.sound(READY_AT + 0.5, np.concatenate([say(DOG), np.zeros(round(pause_s * RATE_HZ)), say(f"And {PARKING}")]))
    hall.run(READY_AT + 10)
    [reply] = hall.replies
    assert [reply.id, *(further.id for further in reply.also)] == ["dogs", "parking"]


def test_the_conversation_forgets_the_answer_to_half_a_question(hall, say, monkeypatch):
    last_said, answer = [], Visit.answer_heard

    def note_what_it_last_said(visit, heard):
        go_back = visit.checkpoint()
        last_said.append(visit.answer_text("Say that again").text)
        go_back()
        return answer(visit, heard)

    monkeypatch.setattr(Visit, "answer_heard", note_what_it_last_said)
    talk_over(hall, say(DOG), 0.2, say(f"And {PARKING}"))
    hall.run(READY_AT + 9)
    assert len(last_said) == 2 and last_said[1] == last_said[0] and "dog" not in last_said[1].lower()


def test_a_visitor_who_goes_on_before_the_answer_is_ready_needs_no_canceller(pipeline, say, monkeypatch):
    hall, answer = Watched(pipeline, room=Room()), Visit.answer_heard

    def slowly(visit, heard):
        monkeypatch.undo()
        hall.sound(hall.now() + 0.05, say(f"And {PARKING}"))
        hall.pass_time(0.4)
        return answer(visit, heard)

    monkeypatch.setattr(Visit, "answer_heard", slowly)
    hall.send(1, Pressed())
    hall.sound(1.5, say(DOG))
    hall.run(8)
    assert len(hall.all(events.Replied)) == 1 and "park" in hall.replies[0].heard and "dog" in hall.replies[0].heard


def test_until_it_has_learnt_the_room_it_talks_on(pipeline, say):
    hall = Watched(pipeline, room=Room())
    hall.send(READY_AT, Pressed())
    talk_over(hall, say(DOG), 1.0, say(LIBRARY))
    hall.run(READY_AT + 12)
    assert hall.stopped_at is None and hall.answers == ["dogs"]


@pytest.mark.parametrize("intruder", ["nobody", "a bystander", "a clatter"])
def test_only_a_voice_as_near_as_the_visitors_stops_it(hall, say, intruder):
    clatter = np.random.default_rng(0).normal(0, 2 * ECHO_LEVEL, RATE_HZ // 2) * np.logspace(0, -1, RATE_HZ // 2)
    talk_over(hall, say(DOG), 1.5, {"nobody": clatter * 0, "a bystander": say(PARKING) / 8}.get(intruder, clatter))
    hall.run(READY_AT + 9)
    assert hall.stopped_at is None and hall.answers == ["dogs"]
    assert hall.machine.barge_in.trust.leak < ECHO_LEVEL**2 / 10


@pytest.mark.parametrize("after_s", [0.2, 1.6])
def test_the_answer_goes_on_after_words_that_were_not_caught(hall, say, monkeypatch, after_s):
    def no_words_from_now_on(at):
        hall.sound(at, say(PARKING))
        monkeypatch.setattr(Visit, "answer_heard", lambda *_: Reply("noise", "Pardon?", "Pardon?", "misheard"))

    ask_then(hall, say(DOG), after_s, no_words_from_now_on)
    hall.run(READY_AT + 12)
    assert hall.stopped_at and said_to_the_end(hall)
    assert hall.answers == ["dogs"] and len(hall.all(events.Replied)) == 1


def test_nobody_talks_an_urgent_answer_down(hall, say):
    talk_over(hall, say("There is a fire in the kitchen!"), 1.5, say(PARKING))
    hall.run(READY_AT + 7)
    assert hall.stopped_at is None and [reply.urgent for reply in hall.replies] == [True]


@pytest.mark.parametrize("change", [{"gain": 5.0}, {"delay_s": 0.35}])
def test_when_the_echo_changes_it_soon_stops_trusting_and_loses_no_answer(hall, say, change):
    hall.at(READY_AT - 0.5, setattr, hall, "room", replace(hall.room, **change))
    hall.sound(READY_AT + 0.5, say(DOG))
    hall.run(READY_AT + 12)
    assert hall.stopped_at < READY_AT + 6 and said_to_the_end(hall) and hall.answers == ["dogs"]


def test_a_visitor_is_heard_while_the_next_piece_is_still_being_made(hall, say):
    begin = hall.begin

    def stall(at):
        hall.begin = lambda work: Future()
        hall.sound(at, say(PARKING))
        hall.at(at + 0.5, setattr, hall, "begin", begin)

    began_at = ask_then(hall, say(DOG), 1.4, stall)
    hall.run(READY_AT + 8)
    assert hall.time_of(events.StateChanged("listening"), began_at[0]) < began_at[0] + 0.3
    assert hall.answers == ["dogs", "parking"]


def test_the_pause_that_ends_a_turn_is_short_only_where_the_visitor_could_go_on(hall, pipeline, say):
    untaught = Watched(pipeline, room=Room(), noise=ECHO_LEVEL / 20)
    untaught.send(1, Pressed())
    for each, pressed_at in ((hall, READY_AT), (untaught, 1)):
        each.sound(pressed_at + 0.5, say(PARKING))
        each.run(pressed_at + 4)
    short_ms, long_ms = (each.all(events.TurnFinished)[0].timings_ms["silence"] for each in (hall, untaught))
    assert short_ms < long_ms


def test_louder_lasts_for_that_visit_only(pipeline):
    hall, levels = Watched(pipeline, echo_s=0, noise=0), []
    hall.send(0, SetVolume(50))
    for seconds, given in enumerate([Typed(DOG), Typed("Louder, please"), Typed(DOG), Finished(), Typed(DOG)]):
        hall.send(2 * seconds, given)
        hall.at(2 * seconds + 1.9, lambda: levels.append(hall.machine.inbox.recent_sound(hall.now() - 1.5)[0].std()))
    hall.run(10)
    assert levels[2] > 1.3 * levels[0] and levels[4] == pytest.approx(levels[0], rel=0.05)


def seconds_until(trust, condition, leak):
    return next(second for second in range(1, 99) if trust.note_trial(1, leak) or condition())


@pytest.fixture
def trust():
    trust = Trust()
    assert seconds_until(trust, lambda: trust.leak == 0, leak=0) == PROOF_S
    return trust


def test_trust_outlives_a_voice(trust):
    assert seconds_until(trust, lambda: trust.leak == 1, leak=1) > HOLDS_S


def test_trust_outlives_a_false_alarm_that_the_echo_does_not_bear_out(trust):
    trust.note_false_alarm()
    trust.note_trial(1, 0)
    trust.note_trial(1, 9, odd=True)
    assert trust.leak == 0


@pytest.mark.parametrize("bear_out", [Trust.note_false_alarm, lambda trust: trust.note_trial(1, 9, odd=True)])
def test_trust_that_is_lost_comes_back_more_slowly(trust, bear_out):
    trust.note_false_alarm()
    bear_out(trust)
    assert seconds_until(trust, lambda: trust.leak == 0, leak=0) > 2 * PROOF_S
