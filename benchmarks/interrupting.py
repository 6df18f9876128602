"""Interrupting by voice, and joining a question across a pause, through the kiosk's own turn machine.

python benchmarks/interrupting.py BARISTA.bundle TALKER.bundle DATA [--seed 2] [--only own-voice ...]

DATA holds barista/, rooms/, noise/cafe.flac and not-speech/. Time is the hall's sample clock and each decode is waited
for, so load changes nothing. The barista's own answers are short and alike, so the kiosk says the talker's instead.
Each measurement is shared equally between the rooms. An even seed takes the even recordings, and an odd one the odd.
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from scipy.signal import fftconvolve

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from foyer.app.pipeline import Pipeline
from foyer.audio.files import read_sound
from foyer.core import events
from foyer.core.bundle import Bundle
from foyer.core.heard import Heard, Hypothesis
from foyer.core.samples import RATE_HZ
from foyer_tools.bench.recording import speech_span
from foyer_tools.evaluation.cases import read_tests
from foyer_tools.evaluation.scoring import is_right
from foyer_tools.tables.problems import Problems
from support.hall import Hall, UnhurriedPipeline
from support.rooms import Room, loudness

LEVEL = 0.05  # of the visitor at the microphone
NEAR = 0.25  # of the room's ringing reaches a microphone that the visitor is close to
QUIET_WITHIN_S = 0.3
SPEAKER_LAG_S = 0.02  # from being stopped to being quiet
AFTER_JOINS_S = 1.5  # a sooner voice would be the same question going on
ANSWERS = 60
FRAME = 160


class Recordings:
    def __init__(self, arguments):
        self.pipeline = pipeline = UnhurriedPipeline(Bundle(arguments.bundle))
        talker = Pipeline(Bundle(arguments.talker))
        texts = [answer.text for answer in talker.bundle.venue.answers if "{" not in answer.text][:ANSWERS]
        self.answers = [list(talker.voice.speak(talker.answerer.spoken_form(text))) for text in texts]
        self._folder = arguments.data / "barista"
        self.cases = read_tests(self._folder / "dev.csv", pipeline.bundle.venue, Problems())[arguments.seed % 2 :: 2]
        self.cafe = read_sound(arguments.data / "noise/cafe.flac")
        self.not_speech = sorted((arguments.data / "not-speech/audio").iterdir())[arguments.seed % 2 :: 2]
        self.order = cache(self._order)

    def _order(self, name):
        """From the first 10 ms that is within 15 dB of the speech's level, to its end."""
        sound = read_sound(self._folder / name)
        start, end = speech_span(sound)
        sound = sound[max(start - RATE_HZ // 4, 0) : end + RATE_HZ // 20] * (LEVEL / loudness(sound[start:end]))
        return sound[FRAME * np.argmax(powers(sound) > LEVEL**2 / 30) :]


def powers(sound):
    return np.mean(sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME) ** 2, axis=1)


class Scripted:
    """A first question that needs no recogniser: it is over, with the words given, when its sound is."""

    partial, speaking, thinking = "", False, False

    def __init__(self, stage, sound):
        self._stage, self._sound, self._ends_at = stage, sound, stage.now() + 0.6

    def feed(self, samples):
        ended = self._stage.now() >= self._ends_at
        return Heard("speech", (Hypothesis("a latte"),), 1.0, sound=self._sound) if ended else None

    def resume(self, samples):
        pass

    def close(self):
        pass


class Stage(Hall):
    """Runs a scene, which is a generator: it yields the condition that it waits for."""

    def __init__(self, recordings, response, arguments, trusting=True):
        self.recordings, self.chooser = recordings, np.random.default_rng(arguments.seed)
        room = Room(response, 1.0, arguments.drive, arguments.delay, arguments.restart, arguments.drift)
        pieces = [piece for answer in recordings.answers[:5] for piece in answer]
        echo = room.echo(np.concatenate([piece.samples for piece in pieces]) / np.float32(32768), pieces[0].rate_hz)
        room = replace(room, gain=LEVEL / loudness(echo) * 10 ** (arguments.echo_db / 20))
        noise = recordings.cafe * (LEVEL / recordings.cafe.std() / 10 ** (arguments.db / 20))
        super().__init__(self, noise=noise, room=room)
        ringing = NEAR * response / np.linalg.norm(response)
        self._near = np.concatenate([[1], ringing[1:]]) / np.hypot(1, NEAR)
        self.hearing, self.voice, self.answerer = (
            recordings.pipeline.hearing,
            SimpleNamespace(say=self.say_reply),
            recordings.pipeline.answerer,
        )
        self.scripted, self.seen = None, []
        self.broker.subscribe(self.seen.append)
        if not trusting:
            self.machine.barge_in.learn = lambda *_: None

    def visit(self):
        visit = self.recordings.pipeline.visit()
        listen = visit.listen

        def scripted_first(*arguments):
            sound, self.scripted = self.scripted, None
            return listen(*arguments) if sound is None else Scripted(self, sound)

        visit.listen = scripted_first
        return visit

    def say_reply(self, reply):
        return iter(self.recordings.answers[self.chooser.integers(len(self.recordings.answers))])

    def perform(self, scene):
        def advance(condition):
            while condition():
                if (condition := next(scene, None)) is None:
                    return self.machine.close()
            return self.at(self.now() + 0.02, advance, condition)

        self.at(0, advance, lambda: True)
        self.machine.run()

    def until(self, seconds):
        return lambda: self.now() >= seconds

    def all(self, kind):
        return [event for event in self.seen if isinstance(event, kind)]

    def say(self, at, sound):
        self.sound(at, fftconvolve(sound, self._near).astype(np.float32))

    def pick(self):
        case = self.recordings.cases[self.chooser.integers(len(self.recordings.cases))]
        return case, self.recordings.order(case.input)

    def new_visitor(self, scripted=None):
        self.machine.send(events.Finished())
        yield self.until(self.now() + 1.0)
        self.seen.clear()
        self.stopped_at, self.scripted = None, scripted
        self.machine.send(events.Pressed())

    def begin_answer(self, question):
        yield from self.new_visitor(question)
        yield lambda: self.all(events.Speaking)

    def whole_answer(self):
        """Ends once it has been said, or stopped."""
        yield from self.begin_answer(self.pick()[1])
        trusted, ends_at = self.machine.barge_in.trusted, self.machine.output.voice_ends_at
        yield lambda: self.stopped_at or self.now() > ends_at + 0.1
        stopped = self.stopped_at is not None
        yield self.until(self.now() + 2 * stopped)
        return trusted, stopped

    def warm_up(self):
        for _ in range(2):
            yield from self.whole_answer()

    def last_reply(self, speech_ends_at):
        yield self.until(speech_ends_at + 2.5)
        turns = self.all(events.TurnFinished)
        return turns, self.all(events.Replied)[-1].reply if self.all(events.Replied) else None


def own_voice(stage, count, tally):
    """From a cold start, with nobody speaking but the café."""
    for _ in range(count):
        trusted, stopped = yield from stage.whole_answer()
        tally.update({"answers": 1, "trusted from their start": trusted, "stopped": stopped})


def interruptions(stage, count, tally):
    yield from stage.warm_up()
    for _ in range(count):
        (case, order), (_, first) = stage.pick(), stage.pick()
        yield from stage.begin_answer(first)
        at = stage.chooser.uniform(
            soon := stage.now() + AFTER_JOINS_S, max(stage.machine.output.voice_ends_at - 0.5, soon)
        )
        stage.say(at, order)
        yield stage.until(at + QUIET_WITHIN_S + 1)
        delay_s = (stage.stopped_at or np.inf) + SPEAKER_LAG_S - at
        _, reply = yield from stage.last_reply(at + len(order) / RATE_HZ)
        quiet, right = 0 < delay_s <= QUIET_WITHIN_S, is_right(case, reply)
        tally.update({"interruptions": 1, "quiet in time": int(quiet), "right": right, "both": int(quiet and right)})
        stage.delays_s.append(delay_s)


def uninterrupted(stage, count, tally):
    """The same orders after a press, for the most that could be right."""
    for _ in range(count):
        case, order = stage.pick()
        yield from stage.new_visitor()
        stage.say(stage.now() + 0.6, order)
        _, reply = yield from stage.last_reply(stage.now() + 0.6 + len(order) / RATE_HZ)
        tally.update({"orders": 1, "right": bool(reply and is_right(case, reply))})


def pauses(stage, count, tally):
    """A pause of 0.3 to 1 s is put in at the quietest moment of an order's second half, where it may seem whole."""
    yield from stage.warm_up()
    for _ in range(count):
        case, order = stage.pick()
        levels = np.convolve(powers(order), np.ones(3), "same")
        first, last = len(levels) // 2, max(len(levels) - 40, len(levels) // 2 + 1)
        cut, pause_s = FRAME * (first + int(np.argmin(levels[first:last]))), stage.chooser.uniform(0.3, 1.0)
        order = np.insert(order, cut, np.zeros(round(pause_s * RATE_HZ), np.float32))
        yield from stage.new_visitor()
        stage.say(at := stage.now() + 0.6, order)
        ends_at = at + len(order) / RATE_HZ
        yield stage.until(at + cut / RATE_HZ + pause_s + QUIET_WITHIN_S)
        early = stage.all(events.Replied)
        turns, reply = yield from stage.last_reply(ends_at)
        half = any(turn.reply is event.reply for turn in turns for event in early)
        right = bool(reply and is_right(case, reply))
        tally.update({"orders": 1, "answer begun early": bool(early), "answered from the first half": half})
        tally.update({"right": right, "right, as one turn": right and len(turns) == 1})


def other_sounds(stage, count, tally):
    """Sneezes, babies, dogs and clocks, as loud as the visitor."""
    for _ in range(count):
        yield from stage.warm_up()
        sound = read_sound(stage.recordings.not_speech[stage.chooser.integers(len(stage.recordings.not_speech))])
        yield from disturbed(stage, sound[: 3 * RATE_HZ] * (LEVEL / (loudness(sound) + 1e-9)), tally)


def bystanders(stage, count, tally):
    """Someone else's order, 15 dB below the visitor."""
    yield from stage.warm_up()
    for _ in range(count):
        yield from disturbed(stage, stage.pick()[1] * np.float32(10 ** (-15 / 20)), tally)


def disturbed(stage, sound, tally):
    yield from stage.begin_answer(stage.pick()[1])
    stage.say(at := stage.now() + AFTER_JOINS_S, sound)
    trusted, ends_at = stage.machine.barge_in.trusted, stage.machine.output.voice_ends_at
    yield stage.until(min(at + len(sound) / RATE_HZ, ends_at))
    stopped = stage.stopped_at is not None
    yield stage.until(stage.now() + 3 * stopped)
    lost = stopped and len(stage.all(events.Replied)) > 1
    tally.update({"answers": 1, "trusted": trusted, "stopped": stopped, "lost": lost})


SCENES = {
    "own-voice": (own_voice, 500, True),
    "interruptions": (interruptions, 120, True),
    "uninterrupted": (uninterrupted, 60, True),
    "pauses": (pauses, 120, True),
    "pauses-untrusted": (pauses, 60, False),
    "other-sounds": (other_sounds, 30, True),
    "bystanders": (bystanders, 30, True),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("bundle", "talker", "data"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--only", nargs="+", choices=SCENES, default=SCENES)
    parser.add_argument("--share", type=float, default=1.0, help="of the usual number of trials")
    parser.add_argument("--db", type=float, default=20.0, help="the visitor above the café, by RMS")
    parser.add_argument("--echo-db", type=float, default=0.0, help="the echo above the visitor")
    for name, default in (
        ("drive", Room.drive),
        ("delay", Room.delay_s),
        ("restart", Room.restart_s),
        ("drift", Room.drift),
    ):
        parser.add_argument(f"--{name}", type=float, default=default, help="see tests/support/rooms.py")
    arguments = parser.parse_args()
    recordings, rooms = Recordings(arguments), sorted((arguments.data / "rooms").glob("*.flac"))
    for name in arguments.only:
        scene, count, trusting = SCENES[name]
        for number, room in enumerate(rooms):
            stage, tally = Stage(recordings, read_sound(room), arguments, trusting), Counter()
            stage.chooser, stage.delays_s = np.random.default_rng([arguments.seed, number]), []
            stage.broker.subscribe(lambda event: isinstance(event, events.TurnFailed) and sys.exit(event.error))
            stage.perform(scene(stage, round(count * arguments.share / len(rooms)), tally))
            if stage.delays_s:
                tally["median ms"] = round(1000 * min(np.median(stage.delays_s), 9))
            print(f"{name}, {room.stem}:", ", ".join(f"{what} {int(n)}" for what, n in tally.items()), flush=True)


if __name__ == "__main__":
    main()
