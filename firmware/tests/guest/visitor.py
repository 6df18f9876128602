"""Runs in the guest: presses the button, asks the question in a file, and prints what the loudspeaker then played."""

import base64
import random
import sys
import threading
import time
from array import array
from pathlib import Path

import alsaaudio

RATE_HZ, PERIOD = 16_000, 4_000
ANSWER_S, QUIET_S, PATIENCE_S = 1.0, 2.0, 90.0  # a chime is shorter than an answer


def open_loopback(kind, device):
    return alsaaudio.PCM(kind, device=device, rate=RATE_HZ, channels=1, periodsize=PERIOD, periods=16)


def ask(question):
    microphone = open_loopback(alsaaudio.PCM_PLAYBACK, "plughw:Loopback,0,0")
    hall = array("h", (random.randint(-20, 20) for _ in range(PERIOD))).tobytes()
    button = next(Path("/sys/devices/platform/header").glob("gpiochip*/sim_gpio17/pull"))
    for _ in range(8):
        microphone.write(hall)
    # The press comes first, since a busy board may hold this thread up until a queued question is over.
    button.write_text("pull-down")
    time.sleep(0.2)
    button.write_text("pull-up")
    microphone.write(4 * hall + question)
    while True:
        microphone.write(hall)


def listen():
    speaker = open_loopback(alsaaudio.PCM_CAPTURE, "plughw:Loopback,1,1")
    heard, ends_at = b"", time.monotonic() + PATIENCE_S
    while time.monotonic() < ends_at:
        sound = speaker.read()[1]
        if max(array("h", sound), default=0) > 200:
            heard += sound
            if len(heard) > 2 * RATE_HZ * ANSWER_S:
                ends_at = time.monotonic() + QUIET_S
    return heard


threading.Thread(target=ask, args=(Path(sys.argv[1]).read_bytes(),), daemon=True).start()
print(base64.b64encode(listen()).decode())
