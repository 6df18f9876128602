"""How often a bundle with several languages finds the right one, and what a change of language costs.

python benchmarks/languages.py BUNDLE DATA

Typed questions are MASSIVE's of three words or more. Spoken ones are the recorded commands, which have no Japanese, so
some of MASSIVE's are spoken by the bundle's own Japanese voice.
"""

import argparse
import csv
import resource
import time
from collections import Counter
from pathlib import Path

import numpy as np
import psutil

from foyer.app.pipeline import DEFAULT_LEAD_NATS, Pipeline
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle
from foyer.core.memory import return_memory
from foyer.core.samples import RATE_HZ
from foyer.core.taps import ChooseLanguage

FEWEST_WORDS, SYNTHETIC = 3, 30


def inputs(path):
    return [row["input"] for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())]


def report(title, tag, found):
    print(
        f"{title} {tag}: {found[tag]} of {found.total()}; else {dict(found - Counter({tag: found[tag]}))}", flush=True
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    pipeline = Pipeline(Bundle(arguments.bundle), effort="reduced")
    pipeline.warm()
    return_memory()
    for tag in pipeline.languages:
        began = time.perf_counter()
        next(pipeline.voice.say(pipeline.visit().answer_tap(ChooseLanguage(tag))))
        print(f"From a tap on {tag} to its first sound: {1000 * (time.perf_counter() - began):.0f} ms")
    for tag in pipeline.languages:
        edition = pipeline.edition(tag)
        edition.voice.as_recording(f"{edition.language.name} 1234")  # nothing has rendered this, so the voice loads
    held = psutil.Process().memory_info()
    print(f"Once every voice has spoken: {held.rss >> 20} MB, of which {held.shared >> 20} MB is mapped from files")
    for tag, language in pipeline.languages.items():
        written = inputs(arguments.data / f"massive/dev-{language.code}.csv")
        written = [text for text in written if language.text.length(text) >= FEWEST_WORDS]
        finder, folder = pipeline.language_finder, arguments.data / "commands" / language.code
        report("Typed", tag, Counter(finder.of_text(text, pipeline.tag, DEFAULT_LEAD_NATS) for text in written))
        if folder.is_dir():
            heard = [pipeline.visit().hear_recording(read_sound(folder / name)) for name in inputs(folder / "dev.csv")]
        else:
            sounds = map(pipeline.edition(tag).voice.as_recording, written[:: len(written) // SYNTHETIC][:SYNTHETIC])
            heard = [pipeline.visit().hear_recording(np.pad(sound / 2, RATE_HZ // 2)) for sound in sounds]
        report("Spoken", tag, Counter(one.language for one in heard))
        for one in heard[:3]:
            list(pipeline.voice.say(pipeline.visit().answer_heard(one)))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
