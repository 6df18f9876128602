"""Takes many turns of speech, noise and device faults, and looks for a wrong answer, a hang or a leak.

    python benchmarks/soak_turns.py BUNDLE --turns 10000

The state machine, pipeline, visit log and screen server are the real ones, in a simulated hall where speech, presses
and updates overlap the decodes. Beside them the real ALSA microphone and speaker are lost and found on a PulseAudio
loopback.
"""

import argparse
import faulthandler
import gc
import math
import os
import random
import re
import sys
import tempfile
import time
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from foyer.app.pipeline import Pipeline
from foyer.core import events
from foyer.core.bundle import Bundle
from foyer.core.memory import return_memory, share_one_heap
from foyer.core.samples import RATE_HZ
from foyer.device.hardware import Hardware
from foyer.device.settings import SettingsStore
from foyer.language.loading import language_of
from foyer.screen.server import Screen
from foyer.servicing.paths import KioskPaths
from foyer.servicing.state import KioskState
from foyer_models.simulation.visitor import SyntheticVisitor
from support.hall import PERIOD, Hall
from support.loopback import loopback
from support.waiting import wait_for

# Each has one answer of its own, whatever was asked before and whenever it is asked.
QUESTIONS = ["Where is the library?", "Can I bring my dog?", "Where can I park my car?", "Do you have any jobs?"]
# A spoken turn costs many times a typed one, so these weights set how long the run takes.
ACTS = {
    "spoken": 10,
    "with a pause": 5,
    "follow-up": 4,
    "walk-up": 1,
    "noise": 4,
    "silence": 2,
    "microphone lost": 6,
    "typed": 50,
    # These are spoken too, and the rest happens as the decode begins.
    "then a press": 4,
    "then typed": 6,
    "then a call": 2,
    "then the next visitor": 4,
    "then an update": 5,
}
MAY_MISS = ("noise", "silence", "microphone lost")
PAUSE_S = 0.3
SLOWER = 5  # the hall's seconds to each real one while another thread works, as if the board were that much slower
TURNS_PER_UNPLUGGING = 50
# Leaks are looked for between these shares of the turns. Updates come after, since each would sweep a leak away.
MEASURED = (0.2, 0.8)
MAX_GROWTH = 0.05
MAX_MISHEARD = 0.05  # of spoken questions
TURN_LIMIT_S = 120  # on either clock


class PacedHall(Hall):
    """Runs flat out except while other threads work, so that sound and presses arrive in the middle of that work."""

    def __init__(self):
        super().__init__(None, echo_s=0.2)
        self.work = []

    def take(self, queue, timeout_s):
        self.work = [future for future in self.work if not future.done()]
        if queue.empty():
            wait(self.work, PERIOD / RATE_HZ / SLOWER)
        return super().take(queue, timeout_s)


class Soak:
    def __init__(self, hall, hardware, screen, bundle, sounds, turns, seed):
        self.hall, self.hardware, self.screen, self.bundle, self.turns = hall, hardware, screen, bundle, turns
        self.sounds = sounds
        self.random = random.Random(seed)
        self.acts, self.outcomes, self.problems, self.measured = Counter(), Counter(), Counter(), []
        self.checked = Counter()
        self.awaited = None  # the number of the turn that has not yet ended
        self.overtakes_from = math.inf
        self.overtaken = False  # by another question, to which nothing has been replied yet
        self.updater = ThreadPoolExecutor(1)
        self.updater.submit(self.load).result()
        # What the kiosk says with nothing else going on.
        self.answers = {text: hall.machine.pipeline.visit().answer_text(text).text for text in QUESTIONS}
        if len(set(self.answers.values())) < len(QUESTIONS):
            sys.exit("the questions must have different answers: give the starter venue's bundle")
        self.answers[None] = hall.machine.pipeline.visit().call_staff().text
        hall.broker.subscribe(self.follow)
        hall.at(1, self.begin, "spoken")

    def load(self):
        pipeline = Pipeline(self.bundle)
        pipeline.warm()
        pipeline.hearing.in_background = partial(self.decode, pipeline.hearing.in_background)
        self.use(pipeline)

    def use(self, pipeline):
        self.hall.machine.pipeline = pipeline
        self.screen.use(pipeline)

    def decode(self, in_background, work):
        future = in_background(work)
        self.hall.work.append(future)
        if self.hall.now() >= self.overtakes_from:
            self.overtakes_from = math.inf
            self.hall.at(self.hall.now() + self.random.uniform(0, 0.1), self.overtake, future, self.awaited)
        return future

    def begin(self, act):
        hall, now, number = self.hall, self.hall.now(), self.acts.total()
        faulthandler.dump_traceback_later(TURN_LIMIT_S, exit=True)
        hall.microphone_works = True
        if number in (round(share * self.turns) for share in MEASURED):
            self.measure(number)
        if act == "then an update" and len(self.measured) < len(MEASURED):
            act = "spoken"
        if number == self.turns:
            hall.machine.close()
            return
        if number % TURNS_PER_UNPLUGGING == 0:
            self.plug("absent" if number // TURNS_PER_UNPLUGGING % 2 else "default")
        self.acts[act] += 1
        self.act, self.awaited, self.asked = act, number, self.random.choice(QUESTIONS)
        hall.at(now + TURN_LIMIT_S, self.give_up, number)
        if act == "typed":
            hall.machine.send(events.Typed(self.asked))
            return
        if act != "follow-up":
            hall.machine.send(events.Finished())
            hall.send(now + 0.1, events.Moved() if act == "walk-up" else events.Pressed())
        sound = self.sounds[self.asked][act == "with a pause"]
        if act == "noise":
            sound = np.random.default_rng(number).normal(0, 0.3, 4000).astype(np.float32)
        if act != "silence":
            hall.sound(now + 0.5, sound * self.random.uniform(0.2, 1))
        if act == "microphone lost":
            hall.at(now + self.random.uniform(0.2, 0.6 + len(sound) / RATE_HZ / 2), self.lose_microphone)
        if act.startswith("then"):
            self.overtakes_from = now + 0.5 + len(sound) / RATE_HZ

    def overtake(self, decode, number):
        if self.awaited != number:
            return
        hall, other = self.hall, self.random.choice([text for text in QUESTIONS if text != self.asked])
        self.checked["decodes overtaken"] += not decode.done()
        self.overtaken = self.act != "then a press"
        if self.act == "then a press":
            hall.machine.send(events.Pressed())
        elif self.act == "then typed":
            self.asked = other
            hall.machine.send(events.Typed(other))
        elif self.act == "then a call":
            self.asked = None
            hall.machine.send(events.WantsStaff())
        elif self.act == "then the next visitor":
            self.asked = other
            hall.machine.send(events.Finished())
            hall.send(hall.now() + 0.1, events.Pressed())
            hall.sound(hall.now() + 0.5, self.sounds[other][0])
        else:
            self.asked = other
            hall.machine.send(events.Finished())
            hall.work.append(update := self.updater.submit(self.update))
            self.ask_after(update)

    def update(self):
        with self.hall.machine.attend():
            old = weakref.ref(self.hall.machine.pipeline)
            self.use(None)
            self.hall.machine.send(events.Pressed())
            for _ in range(50):
                gc.collect()
                if old() is None:
                    break
                time.sleep(0.1)
            else:
                self.problems["the old bundle stayed in memory"] += 1
            return_memory()
            self.load()

    def ask_after(self, update):
        if update.done():
            update.result()
            self.hall.send(self.hall.now() + 0.1, events.Typed(self.asked))
        else:
            self.hall.at(self.hall.now() + 0.1, self.ask_after, update)

    def lose_microphone(self):
        self.hall.microphone_works = False

    def follow(self, event):
        if isinstance(event, events.TurnFailed):
            self.problems[event.error] += 1
            self.end("failed")
        elif isinstance(event, events.Replied):
            self.overtaken = False
        elif isinstance(event, events.TurnFinished) and self.overtaken:
            self.checked["answers overtaken"] += 1  # it began before the other question, and is only now logged
        elif isinstance(event, events.TurnFinished):
            self.check(event.reply, event.heard)
            self.end(event.reply.outcome, listens=event.heard and event.reply.outcome == "answered")
        elif event == events.VisitorLeft() and not self.hall.microphone_works:
            self.end("abandoned")

    def check(self, reply, heard):
        """A spoken question may be misheard now and then, but never has another's answer or words."""
        if self.act in MAY_MISS and reply.outcome != "answered":
            return
        self.checked["spoken" if heard else "typed"] += 1
        strays = words_of(reply.heard) & words_of(" ".join(QUESTIONS)) - words_of(self.asked or "")
        if reply.text == self.answers[self.asked] and not any(len(word) > 2 for word in strays):
            return
        print(f"{self.act}: asked {self.asked!r}, heard {reply.heard!r}, said {reply.text!r}", flush=True)
        if heard and not strays and reply.outcome != "answered":
            self.checked["misheard"] += 1
        else:
            self.problems[f"a wrong answer ({self.act})"] += 1

    def end(self, outcome, listens=False):
        if self.awaited is None:
            self.problems["a turn that nobody began"] += 1
            return
        self.awaited, self.overtakes_from = None, math.inf
        self.outcomes[outcome] += 1
        act = self.random.choices(list(ACTS), list(ACTS.values()))[0]
        if act == "follow-up" and listens:
            self.hall.at(self.hall.machine.output.voice_ends_at, self.begin, act)
        else:  # most visitors interrupt the answer, which saves simulating its end
            self.hall.at(self.hall.now() + self.random.uniform(0.1, 1), self.begin, act.replace("follow-up", "spoken"))

    def give_up(self, number):
        if self.awaited == number and self.hall.work:  # slow, perhaps; the real clock has its own limit
            self.hall.at(self.hall.now() + TURN_LIMIT_S, self.give_up, number)
        elif self.awaited == number:
            self.problems[f"a turn never ended ({self.act})"] += 1
            self.end("stuck")

    def plug(self, device):
        self.hardware.microphone.use(device)
        self.hardware.speaker.use(device)

    def measure(self, number):
        self.plug("default")
        wait_for(lambda: self.hardware.microphone.description and self.hardware.speaker.description)
        time.sleep(1)  # for the last answer's threads to end
        gc.collect()
        return_memory()
        process = psutil.Process()
        self.measured.append((process.memory_info().rss / 2**20, process.num_fds(), process.num_threads()))
        print("after {} turns: {:.1f} MB, {} descriptors, {} threads".format(number, *self.measured[-1]), flush=True)


def words_of(text):
    return set(re.findall(r"\w+", text.lower()))


def trimmed(sound):
    loud = np.flatnonzero(np.abs(sound) > 0.02 * np.abs(sound).max())
    return sound[loud[0] : loud[-1]]


def spoken_forms(visitor, text):
    """Said in one breath, and with a pause before its last two words that is long enough for a decode to begin."""
    start, *end = text.rsplit(" ", 2)
    whole, first, last = (trimmed(visitor.say(words)) for words in (text, start, " ".join(end)))
    return whole, np.concatenate([first, np.zeros(round(PAUSE_S * RATE_HZ), np.float32), last])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bundle", type=Path, help="the starter venue, built")
    parser.add_argument("--turns", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    share_one_heap()
    visitor = SyntheticVisitor("en_US-john-medium")
    sounds = {text: spoken_forms(visitor, text) for text in QUESTIONS}
    del visitor
    sys.setswitchinterval(1e-4)  # threads take turns often, so that a narrow race has its chance

    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(stack.enter_context(loopback(record=False)).environment, GPIOZERO_PIN_FACTORY="mock")
        bundle, hall = Bundle(arguments.bundle), PacedHall()
        state = stack.enter_context(KioskState(KioskPaths(arguments.bundle, data), hall.broker))
        hardware = stack.enter_context(Hardware(SettingsStore(None, data), data, hall.machine.send, lambda: None))
        hall.broker.subscribe(hardware.controls.on_event)
        screen = Screen(None, language_of(bundle.venue.settings), hall.machine.send, port=0)
        hall.broker.subscribe(stack.enter_context(screen).on_event)
        soak = Soak(hall, hardware, screen, bundle, sounds, arguments.turns, arguments.seed)
        stack.enter_context(soak.updater)
        started_at, cpu_s = time.monotonic(), time.process_time()
        hall.machine.run()
        faulthandler.cancel_dump_traceback_later()
        if not state.log.flush():
            soak.problems["the visit log could not be written"] += 1

    (memory, descriptors, threads), (last_memory, last_descriptors, last_threads) = soak.measured
    growth = last_memory / memory - 1
    print(f"turns: {dict(soak.acts)}\noutcomes: {dict(soak.outcomes)}\nchecked: {dict(soak.checked)}")
    print(f"{hall.now() / 3600:.1f} simulated hours in {time.monotonic() - started_at:.0f} s", end="")
    print(f" ({time.process_time() - cpu_s:.0f} s of CPU); memory grew {growth:.1%} between the measurements")
    soak.problems += Counter(
        {
            "too many misheard": int(soak.checked["misheard"] > MAX_MISHEARD * soak.checked["spoken"]),
            "memory grew": int(growth >= MAX_GROWTH),
            "leaked descriptors": last_descriptors - descriptors,
            "leaked threads": last_threads - threads,
        }
    )
    print(f"problems: {dict(soak.problems) or 'none'}")
    return bool(soak.problems)


if __name__ == "__main__":
    sys.exit(main())
