"""`foyer bench`: the wait from a question's last sample to its answer's first, beside a conventional pipeline's."""

import argparse
import json
import os
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from foyer.app.commands.ask import add_effort, clock_at
from foyer.app.pipeline import Pipeline
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.memory import share_one_heap
from foyer_models.pretrained.catalogue import FOLDER_VARIABLE, fetch
from foyer_models.progress import progress
from foyer_tools.bench.conventional import Conventional
from foyer_tools.bench.live import LiveKiosk, Turn
from foyer_tools.bench.recording import Recording, in_noise, load_recording
from foyer_tools.bench.rooms import SimulatedRoom, sound_card_room
from foyer_tools.bench.whisper import model_for
from foyer_tools.evaluation.cases import Case, read_tests
from foyer_tools.evaluation.scoring import is_right
from foyer_tools.tables.problems import Problems

STAGES = ("silence", "recognise", "understand", "reply", "voice")
WARM_UP = "This is a test of how long I take to answer. I am learning the sound of this room."


@dataclass(frozen=True)
class Timed:
    turn: Turn
    right: bool


class _Question:
    def __init__(self, case: Case, recording: Recording, file: Path) -> None:
        self.case, self._ends_s, self._file = case, recording.ends_s, file
        np.save(file, recording.sound)

    def recording(self) -> Recording:
        return Recording(np.load(self._file), self._ends_s)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", type=Path, metavar="BUNDLE")
    parser.add_argument("tests", type=Path, metavar="TESTS.csv", help="as for `foyer eval`")
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")
    parser.add_argument("--limit", type=int, metavar="N", help="play only N rows, spread evenly; each takes seconds")
    parser.add_argument("--at", metavar="TIME", help="the venue's local time, such as 2027-03-01T10:00")
    parser.add_argument("--models", metavar="FOLDER", help="take the conventional pipeline's models from here")
    parser.add_argument("--alone", action="store_true", help="leave out the conventional pipeline")
    parser.add_argument("--noise", type=Path, metavar="FILE", help="mix this sound into each question")
    parser.add_argument("--db", type=float, default=12, help="how far the speech stands above that noise; default: 12")
    parser.add_argument(
        "--sound-card",
        nargs="?",
        const="default",
        metavar="DEVICE",
        help="play aloud, and time the gap in the microphone's own recording",
    )
    add_effort(parser)


def run(arguments: argparse.Namespace) -> int:
    share_one_heap()  # as a kiosk does
    bundle = Bundle(arguments.bundle)
    problems = Problems()
    cases = read_tests(arguments.tests, bundle.venue, problems)
    problems.raise_errors()
    if arguments.limit is not None and arguments.limit < 1:
        raise FoyerError("--limit: give a number of rows, 1 or more")
    count = min(len(cases), arguments.limit or len(cases))
    cases = [cases[number * len(cases) // count] for number in range(count)]
    if arguments.models:
        os.environ[FOLDER_VARIABLE] = arguments.models
    settings = bundle.venue.settings
    compare = not arguments.alone and _has_models(model_for(settings.languages), settings.voice)
    pipeline = Pipeline(bundle, clock_at(bundle, arguments.at), effort=arguments.effort)
    pipeline.answerer.start_routes_at_first_kiosk()
    pipeline.warm()
    with ExitStack() as stack:
        recordings = _recordings(pipeline, cases, arguments, Path(stack.enter_context(TemporaryDirectory())))
        room = stack.enter_context(sound_card_room(arguments.sound_card)) if arguments.sound_card else SimulatedRoom()
        with LiveKiosk(pipeline, room) as kiosk:
            figures = _figures(_ask_all(kiosk, recordings, "Asking Foyer"))
        figures |= {"questions": len(recordings), "without_speech": len(cases) - len(recordings)}
        figures["peak_rss_mb"] = _peak_rss_mb()  # before the other pipeline's models are loaded
        theirs = None
        if compare:
            with Conventional(pipeline, room) as usual:
                theirs = _figures(_ask_all(usual, recordings, "Asking the conventional pipeline"))
    figures |= {f"baseline_{name}": theirs and theirs[name] for name in ("wait_ms", "stages_ms", "right", "cut_short")}
    print(json.dumps(figures) if arguments.json else _table(figures))
    return 0


def _has_models(*names: str) -> bool:
    """A kiosk has no network, and its own figures are still worth having."""
    try:
        for name in names:
            fetch(name)
    except (FoyerError, ModuleNotFoundError) as error:
        print(f"Leaving out the conventional pipeline, as its models are not here: {error}", file=sys.stderr)
        return False
    return True


def _recordings(pipeline: Pipeline, cases: list[Case], arguments: argparse.Namespace, folder: Path) -> list[_Question]:
    """They wait in files, so as not to count as the kiosk's memory."""
    if arguments.noise and arguments.sound_card:
        raise FoyerError("--noise: with --sound-card, the noise is the room's own")
    noise = read_sound(arguments.noise, only_the_start=True) if arguments.noise else None
    questions = []
    for number, case in enumerate(progress(cases, "Preparing the questions")):
        if clean := load_recording(pipeline, case.input, arguments.tests.parent):
            recording = clean if noise is None else in_noise(clean, noise, arguments.db, number)
            questions.append(_Question(case, recording, folder / f"{number}.npy"))
    if not questions:
        raise FoyerError(f"{arguments.tests}: no recording has speech in it, so there is no wait to time")
    return questions


def _ask_all(asked: LiveKiosk | Conventional, questions: list[_Question], title: str) -> list[Timed]:
    asked.warm_up(WARM_UP)
    timed = []
    for question in progress(questions, title):
        case, turn = question.case, asked.ask(question.recording())
        timed.append(Timed(turn, is_right(case, turn.reply) if case.id else turn.reply.outcome != "answered"))
    return timed


def _figures(turns: list[Timed]) -> dict[str, Any]:
    def spread(values: list[float]) -> dict[str, float]:
        return {name: round(float(np.percentile(values or 0, at)), 1) for name, at in (("median", 50), ("p95", 95))}

    whole = [timed for timed in turns if timed.turn.wait_s >= 0]  # an interruption is no short wait
    stages = {name: [timed.turn.stages_ms[name] for timed in whole if name in timed.turn.stages_ms] for name in STAGES}
    return {
        "wait_ms": spread([1000 * timed.turn.wait_s for timed in whole]),
        "stages_ms": {name: spread(values) for name, values in stages.items() if values},
        "right": round(100 * sum(timed.right for timed in turns) / len(turns), 1),
        "cut_short": round(100 - 100 * len(whole) / len(turns), 1),
    }


def _peak_rss_mb() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def _table(figures: dict[str, Any]) -> str:
    def row(title: str, *spreads: dict[str, float] | None) -> str:
        cells = (f"{spread['median']:10.0f} {spread['p95']:6.0f}" if spread else " " * 17 for spread in spreads)
        return f"{title:12}{''.join(cells)}".rstrip()

    ours, theirs = figures["stages_ms"], figures["baseline_stages_ms"] or {}
    usual = f" (conventional: {figures['baseline_right']}%)" if theirs else ""
    return "\n".join(
        [
            f"{'':12}{'Foyer':>17}{'Conventional':>17}",
            f"{'ms':12}" + f"{'median':>10} {'p95':>6}" * 2,
            *(row(f"  {name}", ours.get(name), theirs.get(name)) for name in STAGES),
            row("Wait", figures["wait_ms"], figures["baseline_wait_ms"]),
            "Foyer recognises and understands during the silence, so its stages add up to more than its wait.",
            f"{figures['questions']} questions: {figures['right']}% right{usual}, {figures['cut_short']}% cut short.",
            *([f"Peak memory: {figures['peak_rss_mb']} MB."] if figures["peak_rss_mb"] else []),
        ]
    )
