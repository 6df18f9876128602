"""`foyer demo`: the kiosk on a laptop, with whatever the laptop has."""

import argparse
import tempfile
from pathlib import Path

from foyer.app.pipeline import Pipeline, as_first_kiosk
from foyer.audio.devices import has_sound_card
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer_tools.browsing import has_display, open_page, wait_for_ctrl_c

VISITOR_VOICE = "en_US-john-medium"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", nargs="?", type=Path, help="default: the starter venue, which is built first")
    parser.add_argument(
        "--mode",
        choices=["browser", "terminal", "file"],
        help="default: browser if there is a display, else terminal if there is a sound card, else file",
    )
    parser.add_argument("--port", type=int, default=0, help="for the browser (default: any free port)")
    parser.add_argument("--question", help="what the demo asks itself in file mode (default: one of the venue's)")
    parser.add_argument(
        "--say",
        type=Path,
        default=Path("demo-answer.wav"),
        metavar="OUT.wav",
        help="where file mode saves the answer (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    folder = arguments.bundle or _build_starter()
    mode = arguments.mode or ("file" if arguments.question else _best_mode())
    if mode == "terminal":
        from foyer_tools.cli import main

        return main(["run", str(folder.absolute())])
    pipeline = as_first_kiosk(Bundle(folder))
    if mode == "browser":
        _serve_browser(pipeline, arguments.port)
    else:
        _ask_itself(pipeline, arguments.question or _sample_question(pipeline), arguments.say)
    return 0


def _best_mode() -> str:
    return "browser" if has_display() else "terminal" if has_sound_card() else "file"


def _build_starter() -> Path:
    from foyer_models.cache import cache_folder
    from foyer_tools.building.build import build_bundle
    from foyer_tools.starter import write_starter

    print("Building the starter venue. The first time, this downloads its models.", flush=True)
    bundle = cache_folder() / "demo.bundle"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        write_starter(Path(scratch, "venue"))
        build_bundle(Path(scratch, "venue"), bundle, render_speech=False)
    return bundle


def _serve_browser(pipeline: Pipeline, port: int) -> None:
    from foyer_tools.demo.browser_kiosk import browser_kiosk

    with browser_kiosk(pipeline, port) as screen:
        print(f"The kiosk is at {screen.url}")
        print("Allow the microphone, press Enter or the talk button there, and ask. Ctrl+C here stops it.", flush=True)
        open_page(screen.url)
        wait_for_ctrl_c()


def _sample_question(pipeline: Pipeline) -> str:
    """One of the author's questions; about a place if there is one, since that shows most."""
    questions = [question for topic in pipeline.answerer.suggestions(pipeline.clock()).values() for question in topic]
    if not questions:
        raise FoyerError(
            f"{pipeline.bundle.folder}: the venue has no current question to try; give one with --question"
        )
    return next((question for question in questions if pipeline.visit().answer_text(question).places), questions[0])


def _ask_itself(pipeline: Pipeline, question: str, wav: Path) -> None:
    from foyer_models.simulation.visitor import SyntheticVisitor

    pipeline.visit().answer_text(question)  # refuses an empty or endless question before Piper is given it
    print(f"The demo speaks its own question: {question}", flush=True)
    visit = pipeline.visit()
    reply = visit.answer_heard(visit.hear_recording(SyntheticVisitor(VISITOR_VOICE).say(question)))
    print(f"Heard:  {reply.heard}")
    print(f"Answer: {reply.text}")
    pipeline.voice.write_wav([reply], wav)
    print(f"The spoken answer is in {wav}")
