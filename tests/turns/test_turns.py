"""The state machine and the real pipeline, in a simulated hall."""

import gc
import threading
import time
from itertools import pairwise

import numpy as np
import psutil
import pytest
import soxr

from foyer.app.pipeline import Visit
from foyer.audio.capture import Converter
from foyer.core import events
from foyer.core.events import Finished, Moved, Pressed, SetVolume, Touched, Typed, WantsStaff
from foyer.core.reply import READING_S, URGENT_READING_S, Reply
from foyer.core.samples import RATE_HZ
from foyer.servicing.paths import KioskPaths
from foyer.servicing.state import KioskState
from foyer.turns import machine
from foyer.turns.chime import chime, without_chime
from foyer.turns.machine import TurnMachine
from support.english import words
from support.hall import Hall, Watched

DOG, PARKING = "Can I bring my dog?", "Where can I park my car?"


def pressed_and_asked(pipeline, question, delay_s=0.5, **conditions):
    hall = Watched(pipeline, **conditions)
    hall.send(2, Pressed())
    hall.sound(2 + delay_s, question)
    return hall


def test_one_visit_from_press_to_leaving(pipeline, ask):
    hall = pressed_and_asked(pipeline, ask(DOG))
    hall.run(60)
    states = [event.state for event in hall.all(events.StateChanged)]
    assert states[:2] == ["idle", "listening"] and states[-4:] == ["thinking", "speaking", "listening", "idle"]
    assert (hall.all(events.VisitorArrived), hall.answers) == ([events.VisitorArrived("button")], ["dogs"])
    assert hall.all(events.HeardSoFar) and hall.is_idle
    for piece, following in pairwise(hall.all(events.Speaking)):
        assert following.starts_at == pytest.approx(piece.starts_at + piece.duration_s)


@pytest.mark.parametrize("delay_s", [-0.3, 0.0, 0.15])
def test_a_visitor_who_speaks_over_a_loud_chime_loses_no_word(pipeline, ask, delay_s):
    hall = pressed_and_asked(pipeline, 0.3 * ask(PARKING), delay_s, echo_s=0.05, echo_gain=2)
    hall.run(7)
    assert words(hall.replies[0].heard) == words(PARKING)


def test_taking_the_chime_out_leaves_speech_alone(ask):
    speech = ask(PARKING)[:RATE_HZ]
    notes = np.pad(chime() / np.float32(16384), (3000, RATE_HZ - 3000 - len(chime())))
    assert np.std(without_chime(notes)) < np.std(notes) / 100
    assert np.std(without_chime(speech) - speech) < np.std(speech) / 10


@pytest.mark.parametrize("echo_s", [0.01, 0.2, 0.4])
def test_its_own_late_echo_brings_no_second_answer(pipeline, ask, echo_s):
    hall = pressed_and_asked(pipeline, ask(DOG), echo_s=echo_s)
    hall.run(60)
    assert hall.answers == ["dogs"] and hall.is_idle


@pytest.mark.parametrize(("echo_s", "pause_s"), [(None, 0.0), (0.02, 0.1), (0.2, 0.25)])
def test_a_prompt_follow_up_is_heard_whole_with_no_second_press(pipeline, ask, echo_s, pause_s):
    hall = pressed_and_asked(pipeline, ask(DOG), echo_s=echo_s)
    hall.after_first_answer(lambda ends_at: hall.sound(ends_at + pause_s, ask(PARKING)))
    hall.run(60)
    assert hall.answers == ["dogs", "parking"]
    assert words(hall.replies[1].heard) == words(PARKING)


@pytest.mark.parametrize(
    ("rate_hz", "sample_type", "gains"),
    [(44_100, "<i2", [1]), (48_000, "<i4", [1, 1]), (48_000, "<i2", [0, 1]), (16_000, "<i4", [1, -1])],
)
def test_any_format_of_microphone_gives_the_same_answer(pipeline, ask, rate_hz, sample_type, gains):
    sound = soxr.resample(np.pad(ask(PARKING), 8000), RATE_HZ, rate_hz)
    frames = (np.outer(sound, gains) * np.iinfo(sample_type).max).astype(sample_type)
    convert = Converter(rate_hz, len(gains), sample_type)
    converted = np.concatenate([convert(period.tobytes()) for period in np.array_split(frames, 70)])
    visit = pipeline.visit()
    reply = visit.answer_heard(visit.hear_recording(converted))
    assert (reply.id, words(reply.heard)) == ("parking", words(PARKING))


def test_the_turn_ends_when_the_microphone_goes_and_the_next_one_works(pipeline, ask):
    hall = pressed_and_asked(pipeline, ask(PARKING))
    hall.at(3, setattr, hall, "microphone_works", False)
    hall.at(13, setattr, hall, "microphone_works", True)
    hall.send(13.2, Pressed())
    hall.sound(13.4, ask(DOG))
    hall.run(19)
    assert hall.time_of(events.VisitorLeft()) < 3.1 + machine.DEAF_S
    assert hall.answers == ["dogs"]


def test_a_press_and_silence_return_to_idle(pipeline):
    hall = Watched(pipeline, echo_s=0.2)
    hall.send(2, Pressed())
    hall.run(40)
    assert [reply.reason for reply in hall.replies] == ["silence"] and hall.is_idle


def test_a_recogniser_that_raises_returns_to_idle_and_tells_no_words(pipeline, ask, monkeypatch, caplog):
    def fail(self, heard):
        raise ValueError(heard.hypotheses[0].text)

    monkeypatch.setattr(Visit, "answer_heard", fail)
    hall = pressed_and_asked(pipeline, ask(DOG))
    hall.at(10, monkeypatch.undo)
    hall.send(11, Pressed())
    hall.sound(11.5, ask(DOG))
    hall.run(17)
    assert hall.time_of(events.StateChanged("idle"), after=2.1) == hall.time_of(events.VisitorLeft()) < 10
    assert hall.all(events.TurnFailed)[0].error.startswith("ValueError at test_turns.py")
    assert "ValueError" in caplog.text and "dog" not in caplog.text.lower()
    assert hall.answers == ["dogs"]


def test_a_recogniser_that_hangs_returns_to_idle(pipeline, monkeypatch):
    monkeypatch.setattr("foyer.hearing.listening.Listening.feed", lambda self, samples: None)
    hall = Watched(pipeline)
    hall.send(2, Pressed())
    hall.run(5 + machine.LONGEST_LISTEN_S)
    assert "TimeoutError" in hall.all(events.TurnFailed)[0].error and hall.seen[-2][1] == events.VisitorLeft()


def test_a_television_gets_few_replies_and_movement_does_not_restart_them(pipeline, ask):
    lines = ["The detective knew that the butler was lying.", "Stir the onions until they turn golden."]
    programme = np.concatenate([np.pad(ask(line), (0, RATE_HZ)) for line in lines])
    hall = Watched(pipeline)
    hall.sound(2.5, np.tile(programme, 300 * RATE_HZ // len(programme)))
    for seconds in range(2, 100, 10):
        hall.send(seconds, Moved())
    hall.run(305)
    assert 1 <= len(hall.replies) <= machine.MAX_MISSES and not any(hall.answers) and hall.is_idle


def test_a_television_that_is_understood_is_capped_too(pipeline, ask, monkeypatch):
    monkeypatch.setattr(machine, "MAX_TURNS_PER_CUE", 3)
    hall = pressed_and_asked(pipeline, ask(DOG))
    hall.broker.subscribe(
        lambda event: (
            isinstance(event, events.TurnFinished) and hall.sound(hall.machine.output.voice_ends_at + 0.5, ask(DOG))
        )
    )
    hall.run(300)
    assert hall.answers == ["dogs"] * 3 and hall.is_idle


def test_the_button_interrupts_an_answer_at_once(pipeline, ask):
    hall = pressed_and_asked(pipeline, ask(DOG), echo_s=0.2)

    def interrupt(ends_at):
        hall.pressed_at = ends_at - 2
        hall.send(hall.pressed_at, Pressed())
        hall.sound(hall.pressed_at + 0.4, ask(PARKING))

    hall.after_first_answer(interrupt)
    hall.run(60)
    assert hall.stopped_at == hall.pressed_at == hall.time_of(events.StateChanged("listening"), hall.pressed_at)
    assert hall.answers == ["dogs", "parking"] and words(hall.replies[1].heard) == words(PARKING)


def test_presses_in_the_middle_of_a_question_leave_it_one_turn(pipeline, ask):
    hall = pressed_and_asked(pipeline, ask(PARKING))
    for seconds in (2.002, 2.004, 2.4, 3.6):
        hall.send(seconds, Pressed())
    hall.run(9)
    assert [words(reply.heard) for reply in hall.replies] == [words(PARKING)]


def test_a_sensor_that_fires_in_an_empty_room_brings_no_sound_and_no_turn(pipeline, ask):
    hall = Watched(pipeline)
    for seconds in (10, 190, 370):
        hall.send(seconds, Moved())
    hall.at(373, lambda: hall.seen.append((373, hall.machine.output.echoes_end_at)))
    hall.send(374, Pressed())
    hall.sound(374.5, ask(DOG))
    hall.run(380)
    assert hall.all(float) == [-np.inf]
    assert hall.answers == ["dogs"]


def test_silence_garbled_speech_and_an_unknown_question_have_different_reasons(pipeline, ask):
    def reason(sound):
        hall = pressed_and_asked(pipeline, sound)
        hall.run(26)
        return hall.replies[0].reason

    assert reason(np.zeros(1, np.float32)) == "silence"
    assert reason(ask("What is the square root of eleven?")) in ("low-score", "off-topic")
    # A recogniser is sure of some garbled sounds, so it gets several: backwards, and half drowned.
    sounds = [ask(text) for text in (DOG, PARKING, "Szczebrzeszyn chrząszcz", "Mrph grmble snrrf")]
    noise = np.random.default_rng(0).normal(0, 0.03, 10 * RATE_HZ)
    garbled = [form for sound in sounds for form in (sound[::-1], sound + noise[: len(sound)])]
    garbled += [sound[::-1] + noise[: len(sound)] for sound in sounds]
    assert any(reason(sound) == "misheard" for sound in garbled)


def test_setting_the_clock_in_the_middle_of_a_turn_disturbs_nothing(pipeline, monkeypatch):
    class Unplugged:
        def start(self, deliver): ...
        def stop(self): ...
        def play(self, samples, rate_hz):
            return time.monotonic()

    monkeypatch.setattr(machine, "DEAF_S", 0.3)
    broker, left = events.Broker(), threading.Event()
    kiosk = TurnMachine(pipeline, Unplugged(), Unplugged(), broker)

    def follow(event):
        if event == events.StateChanged("listening"):
            monkeypatch.setattr(time, "time", lambda: 0.0)
        elif event == events.VisitorLeft():
            left.set()
            kiosk.close()

    broker.subscribe(follow)
    kiosk.send(Pressed())
    threading.Thread(target=kiosk.run, daemon=True).start()
    assert left.wait(60)


def test_hundreds_of_turns_leave_nothing_behind(pipeline):
    """benchmarks/soak_turns.py does this with sound, and for longer."""
    hall, counts = Hall(pipeline, echo_s=0.2), []

    def count():
        gc.collect()
        counts.append((len(gc.get_objects()), psutil.Process().num_fds()))

    def visit(number):
        if number in (100, 400):
            count()
        hall.machine.send([Typed(DOG), Pressed(), Typed("Hello"), Finished()][number % 4])
        hall.at(hall.now() + 0.25, visit, number + 1)

    hall.at(0, visit, 0)
    hall.run(101)
    (objects, descriptors), (later_objects, later_descriptors) = counts
    assert later_objects < objects + 100 and later_descriptors <= descriptors


def test_it_keeps_answering_when_nothing_can_be_written(pipeline, tmp_path):
    (tmp_path / "data").write_text("a file, where the folder should be")
    hall = Watched(pipeline)
    with KioskState(KioskPaths(pipeline.bundle.folder, tmp_path / "data"), hall.broker) as state:
        for seconds in range(1, 4):
            hall.send(seconds, Typed(DOG))
        hall.run(5)
        assert hall.answers == ["dogs"] * 3 and state.faults()


def test_a_typed_question_opens_no_microphone_and_touching_keeps_its_answer_up(pipeline, ask):
    hall = Watched(pipeline)
    hall.send(1, Typed(DOG))
    hall.sound(12, ask(PARKING))
    hall.send(30, Touched())
    hall.send(31, Typed(" "))
    hall.run(100)
    assert hall.answers == ["dogs"] and not hall.all(events.TurnFailed)
    assert events.StateChanged("listening") not in hall.all(events.StateChanged)
    assert hall.time_of(events.VisitorLeft()) == pytest.approx(30 + machine.READING_S, abs=0.1)


def test_done_silences_the_answer_and_the_next_visitor_starts_afresh(pipeline):
    hall = Watched(pipeline)
    hall.send(1, Typed(DOG))
    hall.send(2, Finished())
    hall.send(3, Typed("Say that again"))
    hall.run(4)
    assert hall.time_of(events.VisitorLeft()) == 2 and "dog" not in hall.replies[1].text


def test_a_greeting_is_said_before_listening_and_is_not_taken_for_a_question(pipeline, ask):
    hall = Watched(pipeline, echo_s=0.2)
    hall.send(1, Moved())
    hall.at(1.5, hall.machine.say, "Hello! Can I bring my dog?")
    hall.sound(7, ask(PARKING))
    hall.run(11)
    assert hall.all(events.Speaking)[0].text == "Hello!" and hall.answers == ["parking"]


def test_a_job_waits_for_the_visitor_to_leave(pipeline):
    hall, ran_at = Watched(pipeline), []
    hall.send(1, Typed(DOG))
    hall.at(2, hall.machine.between_visitors, lambda: ran_at.append(hall.now()))
    hall.run(60)
    assert ran_at == [hall.time_of(events.VisitorLeft())]


def test_the_volume_scales_the_sound(pipeline):
    def loudest(percent):
        hall = Watched(pipeline, echo_s=0, noise=0)
        hall.send(0, SetVolume(percent))
        hall.send(1, Pressed())
        hall.run(2)
        return np.abs(hall.machine.inbox.recent_sound()[0]).max()

    assert loudest(50) == pytest.approx(loudest(900) / 4, rel=0.01)


URGENT = Reply("unknown", "Leave now.", "Leave now.", "danger", urgent=True)
PUZZLED = Reply("unknown", "Sorry.", "Sorry.", "low-score")


def asked_in_turn(pipeline, question, replies, monkeypatch):
    """One press, then the question after each reply, which the test chooses."""
    left = list(replies)
    monkeypatch.setattr(Visit, "answer_heard", lambda self, heard: left.pop(0))
    hall = pressed_and_asked(pipeline, question)

    def again(event):
        if isinstance(event, events.TurnFinished) and left:
            hall.sound(max(hall.now(), hall.machine.output.voice_ends_at) + 1, question)

    hall.broker.subscribe(again)
    return hall


def test_an_urgent_turn_is_no_miss(pipeline, ask, monkeypatch):
    hall = asked_in_turn(pipeline, ask(DOG), [PUZZLED, URGENT, URGENT], monkeypatch)
    hall.run(30)
    assert hall.replies == [PUZZLED, URGENT, URGENT]


def test_an_urgent_reply_stays_through_commotion_a_call_and_a_touch(pipeline, ask, monkeypatch):
    hall = asked_in_turn(pipeline, ask(DOG), [URGENT, PUZZLED], monkeypatch)
    hall.send(30, WantsStaff())
    hall.send(40, Touched())
    hall.run(200)
    assert hall.replies == [URGENT, PUZZLED] and hall.all(events.Replied) == [events.Replied(URGENT)]
    assert hall.time_of(events.VisitorLeft()) == pytest.approx(40 + URGENT_READING_S, abs=0.1)


def test_a_spoken_answer_does_not_shorten_the_time_of_someone_at_the_screen(pipeline, ask, monkeypatch):
    hall = asked_in_turn(pipeline, ask(DOG), [PUZZLED], monkeypatch)
    hall.send(1, Touched())
    hall.run(60)
    assert hall.time_of(events.VisitorLeft()) > hall.time_of(events.Replied(PUZZLED)) + READING_S


@pytest.mark.parametrize("first_answer_s", [0.4, 0.5, 0.8])
def test_an_answer_that_another_cut_short_is_not_heard_as_the_visitor(pipeline, ask, first_answer_s):
    hall = Watched(pipeline, echo_s=0.2)
    hall.send(1, Typed("Where is the library?"))
    hall.send(1 + first_answer_s, Typed(PARKING))
    hall.send(1.02 + first_answer_s, Finished())  # before the second answer has made a sound
    hall.send(1.12 + first_answer_s, Pressed())
    hall.sound(1.52 + first_answer_s, ask(DOG))
    hall.run(7)
    assert words(hall.replies[-1].heard) == words(DOG)


def test_words_from_before_the_microphone_was_lost_are_not_joined_to_the_next_question(pipeline, ask):
    hall = pressed_and_asked(pipeline, ask(DOG))
    hall.sound(-0.4, ask(PARKING))
    hall.at(0.6, setattr, hall, "microphone_works", False)
    hall.at(1.95, setattr, hall, "microphone_works", True)
    hall.run(7)
    assert words(hall.replies[0].heard) == words(DOG)


def test_words_from_before_done_are_not_joined_to_the_next_question(pipeline, ask):
    hall = pressed_and_asked(pipeline, ask(DOG), delay_s=0.3)
    hall.send(0.1, Touched())
    hall.sound(0.95, ask(PARKING)[:RATE_HZ])
    hall.send(1.95, Finished())
    hall.run(7)
    assert words(hall.replies[0].heard) == words(DOG)
