"""Accuracy on noisy speech, through the kiosk's own end-of-speech detector.

python benchmarks/hearing.py BUNDLE TESTS.csv [--noise FILE --db 6 9 ...] [--room FILE] [--voices NAME ...]

Typed questions are first spoken by the given voices in turn. Noise is mixed by the barista benchmark's rule. With
--save, the sounds and a tests file for `foyer eval` or `foyer bench` are written instead of scored.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile

from foyer.app.commands.ask import add_effort, is_sound_file
from foyer.app.pipeline import Pipeline
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle
from foyer.core.samples import RATE_HZ, Samples
from foyer_models.cache import cached
from foyer_models.simulation import acoustics
from foyer_models.simulation.visitor import SyntheticVisitor
from foyer_tools.bench.recording import speech_span
from foyer_tools.evaluation.cases import Case, read_tests
from foyer_tools.evaluation.scoring import is_right
from foyer_tools.tables.problems import Place, Problems

FADING_S = 0.25  # the end of the last word, which noise may hide

visitor = cache(SyntheticVisitor)
spans: dict[str, tuple[int, ...] | None] = {}  # where each clean question begins and ends


def spoken(text: str, voice: str) -> Samples:
    def render(folder: Path) -> None:
        soundfile.write(folder / "speech.flac", np.pad(visitor(voice).say(text), RATE_HZ), RATE_HZ)

    return read_sound(cached("benchmark-speech", (text, voice), render) / "speech.flac")


def clean_sounds(cases: list[Case], arguments: argparse.Namespace) -> Iterator[tuple[Case, Samples]]:
    for number, case in enumerate(cases):
        if is_sound_file(case.input):
            yield case, read_sound(arguments.tests.parent / case.input)
        else:
            yield case, spoken(case.input, arguments.voices[number % len(arguments.voices)])


def degrade(sound: Samples, above_db: float | None, chooser: np.random.Generator, arguments) -> Samples:
    if arguments.room:
        sound = acoustics.convolve(sound, read_sound(arguments.room))
    return sound if above_db is None else acoustics.mix(sound, noise(arguments.noise), above_db, chooser)


@cache
def noise(path: Path) -> Samples:
    return read_sound(path, only_the_start=True)


def score(pipeline: Pipeline, cases: list[Case], levels_db: list, arguments: argparse.Namespace) -> float:
    """The cases take the levels in turn."""
    chooser = np.random.default_rng(int(levels_db[0] or 0) + arguments.seed)
    on, off = Counter(), Counter()
    for (case, clean), above_db in zip(clean_sounds(cases, arguments), cycle(levels_db)):
        visit = pipeline.visit()
        heard = visit.hear_recording(degrade(clean, above_db, chooser, arguments))
        reply = visit.answer_heard(heard)
        tally = on if case.id else off
        right = is_right(case, reply) if case.id else reply.outcome != "answered"
        tally.update(["count", "right" if case.id and right else reply.outcome])
        tally["child"] += reply.speaker == "child"
        if case.id and not is_sound_file(case.input):
            on["typed right"] += is_right(case, pipeline.visit().answer_text(case.input))
        if case.id and case.input not in spans:
            spans[case.input] = speech_span(clean)
        span = spans.get(case.input)
        cut = bool(span and heard.kind == "speech" and (heard.ended_s + FADING_S) * RATE_HZ < span[1])
        tally["cut short"] += cut
        if arguments.mistakes and (cut or not right):
            print(f"  {case.input} {[*case.slots.values()]}, {above_db} dB, {cut=}:", end=" ")
            print(f"{reply.outcome}, {reply.reason}, {reply.heard!r}", flush=True)
    for title, tally in (("with an answer", on), ("off topic", off)):
        if count := tally.pop("count", 0):
            shares = ", ".join(f"{name} {100 * n / count:.1f}%" for name, n in tally.most_common())
            print(f"{levels_db if arguments.noise else 'quiet'}, {count} {title}: {shares}", flush=True)
    return 100 * on["right"] / max(1, sum(bool(case.id) for case in cases))


def save(cases: list[Case], arguments: argparse.Namespace) -> None:
    chooser = np.random.default_rng(0)
    arguments.save.mkdir(parents=True, exist_ok=True)
    with (arguments.save / "tests.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["input", "id", "slots"])
        for number, (case, clean) in enumerate(clean_sounds(cases, arguments)):
            sound = degrade(clean, arguments.db[number % len(arguments.db)], chooser, arguments)
            soundfile.write(arguments.save / f"{number}.flac", sound, RATE_HZ)
            table.writerow([f"{number}.flac", case.id, "; ".join(map("=".join, case.slots.items()))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("tests", type=Path)
    parser.add_argument("--noise", type=Path)
    parser.add_argument("--db", type=float, nargs="+", help="default: 6 to 24 in steps of 3")
    parser.add_argument("--room", type=Path, help="an impulse response")
    parser.add_argument("--voices", nargs="+", default=["en_US-john-medium", "en_GB-cori-high"])
    parser.add_argument("--every", type=int, default=1, help="take one in this many of the rows that have an id")
    parser.add_argument("--once", action="store_true", help="hear each row at one of the levels, not at all of them")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--off-topic", action="store_true", help="nothing in the file's first column may be answered")
    parser.add_argument("--mistakes", action="store_true")
    parser.add_argument("--save", type=Path)
    add_effort(parser)
    arguments = parser.parse_args()
    arguments.db = (arguments.db or list(range(6, 25, 3))) if arguments.noise else [None]
    pipeline = Pipeline(Bundle(arguments.bundle), effort=arguments.effort)
    if arguments.off_topic:
        rows = list(csv.reader(arguments.tests.read_text(encoding="utf-8").splitlines()))[1 :: arguments.every]
        cases = [Case(Place(str(arguments.tests)), row[0], None, {}) for row in rows]
    else:
        cases = read_tests(arguments.tests, pipeline.bundle.venue, Problems())
        cases = [case for number, case in enumerate(cases) if not case.id or number % arguments.every == 0]
    if arguments.save:
        save(cases, arguments)
    elif arguments.once:
        score(pipeline, cases, arguments.db, arguments)
    elif len(rights := [score(pipeline, cases, [above_db], arguments) for above_db in arguments.db]) > 1:
        print(f"Mean right: {np.mean(rights):.2f}%")


if __name__ == "__main__":
    main()
