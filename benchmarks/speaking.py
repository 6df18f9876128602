"""Time to first sound and memory of the voice, beside Piper as it comes; and the time to find a text's spoken form.

python benchmarks/speaking.py    (Linux; each voice runs in a process of its own, on one core)
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy  # noqa: F401  (the kiosk has these already, so they are no part of the voice's memory)
import soundfile  # noqa: F401

from foyer.core.inference import open_model
from foyer.core.venue import Entry, Settings
from foyer.language.loading import load

VOICE = Settings().voice
RENDERED = "The cafe is on floor two, just past the lift."
SENTENCES = {
    "10 words": "We close at twenty to three in the afternoon {}.",
    "40 words": "The main hall is on the ground floor, just past the lift and the stairs, and it can be hired by the "
    "hour for parties, meetings and classes, though you should book at least two weeks before you want it {}.",
}
ENDINGS = ["today", "tomorrow", "again", "usually", "now"]  # so that no sentence is remembered


def memory_mb(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) // 1024


def first_sound_ms(speak: Callable[[str], Iterator[object]], texts: list[str]) -> float:
    times = []
    for text in texts:
        began = time.perf_counter()
        pieces = speak(text)
        next(pieces)
        times.append(time.perf_counter() - began)
        list(pieces)
    return 1000 * statistics.median(times)


def measure(which: str, path: str) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    base = memory_mb("VmRSS")
    if which == "foyer":
        from foyer.core.bundle import Bundle
        from foyer.speaking.voice import Voice

        voice = Voice(Bundle(Path(path)), load("en-GB"))
        speak = voice.speak
        print(f"foyer, rendered: first sound in {first_sound_ms(speak, [RENDERED] * 9):.1f} ms")
    else:
        from piper import PiperConfig, PiperVoice

        config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
        speak = PiperVoice(open_model(Path(path)), config).synthesize
    list(speak("Hello."))
    for name, sentence in SENTENCES.items():
        wait = first_sound_ms(speak, [sentence.format(ending) for ending in ENDINGS])
        print(
            f"{which}, {name}: first sound in {wait:.0f} ms; "
            f"+{memory_mb('VmRSS') - base} MB after, +{memory_mb('VmHWM') - base} MB at the peak"
        )


def spoken_form() -> None:
    def cpu_ms(work: Callable[[], object], times: int = 1) -> float:
        began = time.process_time()
        for _ in range(times):
            work()
        return 1000 * (time.process_time() - began) / times

    answer = "Room 101 is open Mon-Fri 9:00-17:00. It costs £4.50 an hour; ring Mrs Lee on 01632 960123. "
    say = load("en-GB").speech.spoken_form(
        Entry("exhibit", f"Exhibit {number}", say_as="piece") for number in range(10_000)
    )
    print(f"spoken form, first call: {cpu_ms(lambda: say(answer)):.0f} ms")
    print(f"spoken form, {len(answer)} characters, 10,000 say_as names: {cpu_ms(lambda: say(answer), 200):.2f} ms")
    for size in (10_000, 100_000):
        units = [
            answer,
            "1",
            "1 ",
            "1,",
            "1.",
            "1-",
            "a.",
            "A.",
            "a",
            "[",
            "<a ",
            "_",
            " ",
            "-",
            "£1",
            "I ",
            "a@",
            "1a",
        ]
        worst_ms, unit = max((cpu_ms(partial(say, unit * (size // len(unit)))), unit[:9]) for unit in units)
        print(f"spoken form, worst of {len(units)} repeated texts of {size:,} characters: {worst_ms:.0f} ms ({unit!r})")


def main() -> None:
    from foyer_models.pretrained.catalogue import fetch
    from foyer_tools.building.speech import add_voice
    from foyer_tools.building.writer import write_bundle

    with tempfile.TemporaryDirectory() as scratch:
        with write_bundle(Path(scratch, "bundle")) as writer:
            add_voice(VOICE, [RENDERED], load("en-GB").speech, writer)
        for which, path in {"foyer": Path(scratch, "bundle"), "piper": fetch(VOICE)[f"{VOICE}.onnx"]}.items():
            subprocess.run([sys.executable, __file__, which, path], check=True)
    spoken_form()


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
