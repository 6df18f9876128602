"""A test question as sound, and where in it the speech begins and ends."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from foyer.app.commands.ask import is_sound_file
from foyer.app.pipeline import DEFAULT_LEAD_NATS, Pipeline
from foyer.audio.files import read_sound
from foyer.core.samples import RATE_HZ, Samples
from foyer_models.simulation import acoustics

LEAD_S, TAIL_S = 1.0, 5.0
STEP = RATE_HZ // 100
# Speech is what comes this near to the loudest step, and stands this far above the quiet ones.
BELOW_PEAK_DB, ABOVE_FLOOR_DB = 30.0, 10.0
EDGE_STEPS, ABOVE_EDGES_DB = 50, 3.0  # and above the noise at the quieter end of the recording
SURELY_SPEECH_DB = 18.0  # below the peak; a breath or a rustle comes no nearer
WORD_GAP_STEPS, SHORTEST_PHRASE_STEPS, LONGEST_PAUSE_STEPS = 12, 12, 200


@dataclass(frozen=True)
class Recording:
    sound: Samples  # its speech starts after LEAD_S
    ends_s: float


def load_recording(pipeline: Pipeline, given: str, folder: Path) -> Recording | None:
    """Typed questions are spoken by the bundle's own voice. None if there is no speech to time."""
    sound = read_sound(folder / given) if is_sound_file(given) else _spoken(pipeline, given)
    if not (span := speech_span(sound)):
        return None
    lead = round(LEAD_S * RATE_HZ)
    return Recording(np.pad(sound, (lead, 0))[span[0] :], (lead + span[1] - span[0]) / RATE_HZ)


def in_noise(recording: Recording, noise: Samples, above_db: float, seed: int) -> Recording:
    longer = np.pad(recording.sound, (0, round(TAIL_S * RATE_HZ)))
    return replace(recording, sound=acoustics.mix(longer, noise, above_db, np.random.default_rng(seed)))


def speech_span(sound: Samples) -> tuple[int, int] | None:
    """The question's first and last samples, from their level alone, so that no detector under test has a say."""
    steps = np.pad(np.nan_to_num(sound), (0, STEP - len(sound) % STEP)).reshape(-1, STEP)
    levels_db = 10 * np.log10(steps.var(axis=1) + 1e-12)
    peak_db = levels_db.max()
    least_db = max(peak_db - BELOW_PEAK_DB, np.percentile(levels_db, 5) + ABOVE_FLOOR_DB)
    around_db = min(levels_db[:EDGE_STEPS].max(), levels_db[-EDGE_STEPS:].max()) + ABOVE_EDGES_DB
    loud = np.flatnonzero(
        levels_db >= (max(least_db, around_db) if around_db < peak_db - 2 * ABOVE_EDGES_DB else least_db)
    )
    phrases = [
        phrase
        for phrase in _split(loud, WORD_GAP_STEPS)
        if len(phrase) >= SHORTEST_PHRASE_STEPS and levels_db[phrase].max() >= peak_db - SURELY_SPEECH_DB
    ]
    if not phrases:
        return None
    question = max(_split(np.concatenate(phrases), LONGEST_PAUSE_STEPS), key=len)
    return int(question[0]) * STEP, (int(question[-1]) + 1) * STEP


def _split(steps: np.ndarray, gap: int) -> list[np.ndarray]:
    return np.split(steps, np.flatnonzero(np.diff(steps) > gap) + 1)


def _spoken(pipeline: Pipeline, text: str) -> Samples:
    finder = pipeline.language_finder
    edition = pipeline.edition(finder.of_text(text, pipeline.tag, DEFAULT_LEAD_NATS)) if finder else pipeline
    sound = edition.voice.as_recording(edition.answerer.spoken_form(text)) / np.float32(2)
    return np.pad(sound, RATE_HZ // 2)
