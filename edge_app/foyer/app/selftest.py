"""Makes an update answer its own recorded questions before any visitor meets it.

It runs in a child process, so that a bundle which crashes, hangs or eats the memory takes only that down.
"""

import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError

QUESTIONS = "selftest.json"
PATIENCE_S = 600


@dataclass(frozen=True)
class Question:
    sound: str  # a file in the bundle
    id: str


def self_test(folder: Path) -> None:
    command = [sys.executable, "-P", "-m", __name__, str(folder)]
    try:
        child = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, errors="replace", timeout=PATIENCE_S
        )
    except subprocess.TimeoutExpired as error:
        raise FoyerError("its self-test did not finish") from error
    if child.returncode != 0:
        raise FoyerError(child.stdout.strip() or "its self-test crashed, or ran out of memory")


def answer_own_questions(bundle: Bundle) -> None:
    from foyer.app.pipeline import Pipeline
    from foyer.audio.files import read_sound

    pipeline = Pipeline(bundle)
    for number, question in enumerate(bundle.read(QUESTIONS, list[Question]), 1):
        visit = pipeline.visit(pipeline.tag)
        heard = visit.hear_recording(read_sound(bundle.path(question.sound)))
        # The right words pass however sure it is of them, which differs between processors and releases.
        meanings = map(pipeline.understander.understand, (heard, replace(heard, confidence=1.0)))
        if all(meaning.id != question.id for meaning in meanings):
            raise FoyerError(f"it got its test question {number} wrong")
        visit.answer_heard(heard)
    for edition in map(pipeline.edition, pipeline.languages):
        edition.voice.warm()
        edition.voice.unload()


def _main(folder: str) -> int:
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # at the memory limit, this goes and the kiosk stays
    try:
        answer_own_questions(Bundle(Path(folder)))
    except FoyerError as error:
        print(error)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1]))
