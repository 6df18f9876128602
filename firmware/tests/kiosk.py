"""An emulated kiosk as its visitors and technicians meet it."""

import base64
import json

import numpy as np
from emulator import Emulator, wait_for
from scipy.signal import correlate

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer.core.samples import RATE_HZ

QUESTION = "How much is a swim?"
PYTHON = "/usr/lib/foyer/bin/python"
VISITOR = f"nice -n -10 {PYTHON} /tmp/visitor.py /tmp/question.raw"
PIECE = RATE_HZ // 4


class Kiosk(Emulator):
    def wait_until_ready(self):
        crashing = "[ $(systemctl show --value --property NRestarts foyer) -gt 3 ] && journalctl --unit foyer && break"
        assert self.shell(f"until systemctl is-active --quiet foyer; do {crashing}; sleep 3; done") == ""

    def system(self):
        """The version of the system that is running, and the partition that its root came from."""
        return tuple(self.shell("/usr/libexec/foyer-tryboot version; realpath /dev/foyer/root").split())

    def property(self, name, unit="foyer"):
        return self.shell(f"systemctl show --value --property {name} {unit}")

    def journal(self):
        return self.shell("journalctl --boot --output cat --unit foyer --unit foyer-card --unit 'foyer-system@*'")

    def scene(self):
        return json.loads(self.shell(f"{PYTHON} /tmp/scene.py"))

    def faults(self):
        return {fault["part"]: fault["cause"] for fault in self.scene()["faults"]}

    def wait_for_notice(self, words):
        """The first notice on the screen that has these words."""
        return self.shell(f"{PYTHON} /tmp/scene.py '{words}'")

    def watch_notices(self):
        """For notices that pass too quickly to wait for one by one. It takes up the shell for the rest of the boot."""
        self.start(f"{PYTHON} /tmp/notices.py")
        self.read_until("<watching>")

    def next_notice(self, words):
        self.read_until(words)

    def serve(self, stick):
        """Plugs the stick in, and pulls it out when told to. Returns what the screen then said."""
        self.wait_until_ready()
        self.plug_in(stick)
        if "Finished" in (notice := self.wait_for_notice("can pull")):
            notice = self.wait_for_notice(r"\nYou can pull")  # the list of what was done
        self.pull_out()
        wait_for(lambda: not self.scene()["notice"])
        return notice

    def wait_until_drawing(self):
        fetch = "import urllib.request as web; print(web.urlopen('http://127.0.0.1:8080/drawing').status)"
        wait_for(lambda: self.shell(f'{PYTHON} -c "{fetch}"') == "200", 10)

    def ask(self):
        """Presses the button and speaks. Returns what the loudspeaker played."""
        self.wait_until_ready()
        # On one core udev can finish after the kiosk has started, and a press before the next look at the pins is lost.
        wait_for(lambda: "button" not in self.faults())
        printed = self.shell(VISITOR)
        return np.frombuffer(base64.b64decode(printed, validate=True), np.int16).astype(np.float32)

    def ask_until(self, words):
        """Begins another visit, and returns as soon as the page is told these words."""
        wait_for(lambda: not self.scene()["visitor"], 5)
        self.shell(f"(sleep 3; {VISITOR}) >/dev/null &")
        self.wait_for_notice(words)


def answer_of(bundle, question=QUESTION):
    """The sound of what this bundle says to the typed question."""
    pipeline = Pipeline(Bundle(bundle))
    reply = pipeline.visit().answer_text(question)
    assert reply.outcome == "answered"
    return pipeline.voice.as_recording(reply.spoken)


def holds(recording, sound):
    """Whether most of the waveform is there. It is sought piece by piece, since an emulator's sound can break up."""
    if len(recording) < PIECE:
        return False
    recording = recording.astype(np.float64)
    pieces = np.split(sound[: len(sound) // PIECE * PIECE], len(sound) // PIECE)
    energy = np.sqrt(np.abs(correlate(recording**2, np.ones(PIECE), "valid"))) + 100
    likeness = [
        (correlate(recording, piece / np.linalg.norm(piece), "valid") / energy).max()
        for piece in pieces
        if piece.std() > sound.std() / 3
    ]
    return np.median(likeness) > 0.9
