"""A test question as sound, and where in it the speech begins and ends."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foyer.app.commands.ask import is_sound_file
from foyer.app.pipeline import Pipeline
from foyer.audio.files import read_sound
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.segmenter import Segmenter
from foyer.hearing.voice_detector import FRAME_S, FRAME_SAMPLES

LEAD_S = 1.0  # more silence than this before a question is skipped, to save time
LONGEST_PAUSE_S = 2.0
SHORTEST_PHRASE_FRAMES = 5
FAINTEST = 0.02  # of the question's peak; the detector lingers, so quieter samples at the end are not counted


@dataclass(frozen=True)
class Recording:
    sound: Samples
    starts_s: float
    ends_s: float
    silence_from_s: float  # a little later: where the voice detector finds the end


def load_recording(pipeline: Pipeline, given: str, folder: Path) -> Recording | None:
    """Typed questions are spoken by the bundle's own voice. None if there is no speech to time."""
    sound = read_sound(folder / given) if is_sound_file(given) else _spoken(pipeline, given)
    if not (span := speech_span(pipeline, sound)):
        return None
    start = span[0]
    skipped = max(0, start - int(LEAD_S * RATE_HZ))
    return Recording(sound[skipped:], *((sample - skipped) / RATE_HZ for sample in span))


def speech_span(pipeline: Pipeline, sound: Samples) -> tuple[int, int, int] | None:
    """With the whole recording in hand: the question's first and last samples, and the detector's last."""
    segmenter = Segmenter(pipeline.hearing.detector())
    voiced: list[int] = []
    for number, frame in enumerate(np.pad(sound, (0, -len(sound) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)):
        segmenter.push(frame)
        if segmenter.start is not None and segmenter.quiet_frames == 0:
            voiced = [*(voiced if segmenter.start != number else ()), number]
    phrases = _split(voiced, SHORTEST_PHRASE_FRAMES)
    kept = [number for phrase in phrases if len(phrase) >= SHORTEST_PHRASE_FRAMES for number in phrase]
    if not kept:
        return None
    question = max(_split(kept, LONGEST_PAUSE_S / FRAME_S), key=len)
    start, detected = question[0] * FRAME_SAMPLES, (question[-1] + 1) * FRAME_SAMPLES
    levels = np.abs(sound[start:detected])
    return start, start + int(np.flatnonzero(levels >= FAINTEST * levels.max())[-1]), detected


def _split(frames: list[int], gap: float) -> list[list[int]]:
    return [part.tolist() for part in np.split(np.array(frames, int), np.flatnonzero(np.diff(frames) > gap) + 1)]


def _spoken(pipeline: Pipeline, text: str) -> Samples:
    sound = pipeline.voice.as_recording(pipeline.answerer.spoken_form(text)) / np.float32(2)
    return np.pad(sound, (int(LEAD_S * RATE_HZ), 0))
