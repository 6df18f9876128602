"""Takes many turns of speech, noise and device faults, and looks for a hang or a leak.

    python benchmarks/soak_turns.py BUNDLE --turns 10000

The state machine, pipeline, visit log and screen server are the real ones, in a simulated hall whose clock runs as fast
as the CPU allows. Beside them the real ALSA microphone and speaker are lost and found on a PulseAudio loopback.
"""

import argparse
import faulthandler
import gc
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from foyer.core import events
from foyer.core.bundle import Bundle
from foyer.core.memory import return_memory
from foyer.core.samples import RATE_HZ
from foyer.device.hardware import Hardware
from foyer.device.settings import SettingsStore
from foyer.screen.server import Screen
from foyer.servicing.paths import KioskPaths
from foyer.servicing.state import KioskState
from foyer_models.simulation.visitor import SyntheticVisitor
from support.hall import Hall, UnhurriedPipeline
from support.loopback import loopback
from support.waiting import wait_for

QUESTIONS = ["Where's the gym?", "Any jobs?", "Is parking free?", "I need a cab", "Hello", "Thanks", "Purple socks"]
# A spoken turn costs many times a typed one, so these weights set how long the run takes.
ACTS = {"spoken": 20, "follow-up": 4, "walk-up": 1, "noise": 5, "silence": 2, "microphone lost": 8, "typed": 60}
TURNS_PER_UNPLUGGING = 50
WARM_UP = 0.2  # of the turns
MAX_GROWTH = 0.05
TURN_LIMIT_S = 120  # on either clock


class Soak:
    def __init__(self, hall, hardware, questions, turns):
        self.hall, self.hardware, self.questions, self.turns = hall, hardware, questions, turns
        self.random = random.Random(0)
        self.acts, self.outcomes, self.problems, self.measured = Counter(), Counter(), Counter(), []
        self.awaited = None  # the number of the turn that has not yet ended
        hall.broker.subscribe(self.follow)
        hall.at(1, self.begin, "spoken")

    def begin(self, act):
        hall, now, number = self.hall, self.hall.now(), self.acts.total()
        faulthandler.dump_traceback_later(TURN_LIMIT_S, exit=True)
        hall.microphone_works = True
        if number in (round(WARM_UP * self.turns), self.turns):
            self.measure(number)
        if number == self.turns:
            hall.machine.close()
            return
        if number % TURNS_PER_UNPLUGGING == 0:
            self.plug("absent" if number // TURNS_PER_UNPLUGGING % 2 else "default")
        self.acts[act] += 1
        self.act, self.awaited = act, number
        hall.at(now + TURN_LIMIT_S, self.give_up, number)
        text, sound = self.random.choice(self.questions)
        if act == "typed":
            hall.machine.send(events.Typed(text))
            return
        if act != "follow-up":
            hall.machine.send(events.Finished())
            hall.send(now + 0.1, events.Moved() if act == "walk-up" else events.Pressed())
        if act == "noise":
            sound = np.random.default_rng(number).normal(0, 0.3, 4000).astype(np.float32)
        if act != "silence":
            hall.sound(now + 0.5, sound * self.random.uniform(0.2, 1))
        if act == "microphone lost":
            hall.at(now + self.random.uniform(0.2, 0.6 + len(sound) / RATE_HZ / 2), self.lose_microphone)

    def lose_microphone(self):
        self.hall.microphone_works = False

    def follow(self, event):
        if isinstance(event, events.TurnFailed):
            self.problems[event.error] += 1
            self.end("failed")
        elif isinstance(event, events.TurnFinished):
            self.end(event.reply.outcome, listens=event.heard and event.reply.outcome == "answered")
        elif event == events.VisitorLeft() and not self.hall.microphone_works:
            self.end("abandoned")

    def end(self, outcome, listens=False):
        if self.awaited is None:
            self.problems["a turn that nobody began"] += 1
            return
        self.awaited = None
        self.outcomes[outcome] += 1
        act = self.random.choices(list(ACTS), list(ACTS.values()))[0]
        if act == "follow-up" and listens:
            self.hall.at(self.hall.machine.output.voice_ends_at, self.begin, act)
        else:  # most visitors interrupt the answer, which saves simulating its end
            self.hall.at(self.hall.now() + self.random.uniform(0.1, 1), self.begin, act.replace("follow-up", "spoken"))

    def give_up(self, number):
        if self.awaited == number:
            self.problems[f"a {self.act} turn never ended"] += 1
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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bundle", type=Path, help="the starter venue, built")
    parser.add_argument("--turns", type=int, default=10_000)
    arguments = parser.parse_args()
    visitor = SyntheticVisitor("en_US-john-medium")
    questions = [(text, visitor.say(text)) for text in QUESTIONS]
    del visitor

    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(stack.enter_context(loopback(record=False)).environment, GPIOZERO_PIN_FACTORY="mock")
        pipeline = UnhurriedPipeline(Bundle(arguments.bundle))
        pipeline.warm()
        hall = Hall(pipeline, echo_s=0.2)
        state = stack.enter_context(KioskState(KioskPaths(arguments.bundle, data), hall.broker))
        hardware = stack.enter_context(Hardware(SettingsStore(None, data), data, hall.machine.send, lambda: None))
        hall.broker.subscribe(hardware.controls.on_event)
        screen = Screen(pipeline, pipeline.language, hall.machine.send, port=0)
        hall.broker.subscribe(stack.enter_context(screen).on_event)
        soak = Soak(hall, hardware, questions, arguments.turns)
        started_at, cpu_s = time.monotonic(), time.process_time()
        hall.machine.run()
        faulthandler.cancel_dump_traceback_later()
        if not state.log.flush():
            soak.problems["the visit log could not be written"] += 1

    (memory, descriptors, threads), (last_memory, last_descriptors, last_threads) = soak.measured
    growth = last_memory / memory - 1
    print(f"turns: {dict(soak.acts)}\noutcomes: {dict(soak.outcomes)}")
    print(f"{hall.now() / 3600:.1f} simulated hours in {time.monotonic() - started_at:.0f} s", end="")
    print(f" ({time.process_time() - cpu_s:.0f} s of CPU); memory grew {growth:.1%} after warm-up")
    soak.problems += Counter(
        {
            "memory grew": int(growth >= MAX_GROWTH),
            "leaked descriptors": last_descriptors - descriptors,
            "leaked threads": last_threads - threads,
        }
    )
    print(f"problems: {dict(soak.problems) or 'none'}")
    return bool(soak.problems)


if __name__ == "__main__":
    sys.exit(main())
