"""Records the questions that a kiosk asks itself before it trusts an update."""

import gc

import numpy as np
import soundfile

from foyer.app.pipeline import Pipeline
from foyer.app.selftest import QUESTIONS, Question
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle
from foyer.core.held_files import patiently
from foyer.core.samples import RATE_HZ, Samples
from foyer_models.examples.example_set import ExampleSet
from foyer_models.simulation.spoken_examples import speak, spoken_sample
from foyer_tools.building.writer import BundleWriter

KEPT, MOST_TRIED = 3, 10
CLEARLY_RIGHT = 0.9  # another processor rounds differently, so a close call would be a false alarm


def add_selftest(example_set: ExampleSet, writer: BundleWriter) -> None:
    """Comes last, since it tries each question on the rest of the bundle."""
    writer.list_files()
    writer.write_json(QUESTIONS, _clear_questions(example_set, writer))
    gc.collect()  # unmaps the draft's files, or a Windows drive or share would not let even Linux rename it


def _clear_questions(example_set: ExampleSet, writer: BundleWriter) -> list[Question]:
    pipeline = Pipeline(Bundle(writer.folder))
    questions: list[Question] = []
    for example in spoken_sample(example_set)[:MOST_TRIED]:
        question = Question(f"selftest/{len(questions)}.flac", example_set.ids[example.label])
        path = writer.path(question.sound)
        soundfile.write(path, _said(example.words, pipeline), RATE_HZ)
        meaning = pipeline.understander.understand(pipeline.visit(pipeline.tag).hear_recording(read_sound(path)))
        if meaning.id == question.id and meaning.confidence >= CLEARLY_RIGHT:
            questions.append(question)
        else:
            patiently(path.unlink)
        if len(questions) == KEPT:
            break
    return questions


def _said(words: tuple[str, ...], pipeline: Pipeline) -> Samples:
    if pipeline.language.code == "en":
        return speak(" ".join(words), pipeline.bundle.venue.settings.voice)
    return np.pad(pipeline.voice.as_recording(pipeline.language.text.joined(words)), RATE_HZ // 8)
