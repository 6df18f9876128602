"""Reads sound files into the form that the recognisers take."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from foyer.core.errors import FoyerError
from foyer.core.samples import RATE_HZ, Samples

MAX_SECONDS = 120
MAX_SAMPLES = MAX_SECONDS * 192_000 * 2
UNKNOWN_LENGTH = 0x7FFF0000  # recorders that write to a pipe put about this, or more, in the header


def read_sound(path: Path, *, only_the_start: bool = False) -> Samples:
    """A long file is refused, unless `only_the_start` of it is wanted."""
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            seconds = sound.frames / sound.samplerate
            if _is_cut_short(sound):
                raise FoyerError(f"{path}: the sound file is cut short; record or copy it again")
            most_frames = min(MAX_SECONDS * sound.samplerate, MAX_SAMPLES // sound.channels)
            if sound.frames > most_frames and not only_the_start:
                raise FoyerError(f"{path}: {seconds:,.0f} s is too long for a question; the limit is {MAX_SECONDS} s")
            channels = np.nan_to_num(sound.read(most_frames, dtype="float32", always_2d=True), posinf=0, neginf=0)
    except soundfile.LibsndfileError as error:
        cause = error.error_string.rstrip(".") if path.stat().st_size else "it is empty"
        raise FoyerError(f"{path}: not a sound file that can be read ({cause}); use WAV, FLAC, Ogg or MP3") from error
    except OSError as error:
        raise FoyerError(f"{path}: {error.strerror}") from error
    if not len(channels):
        raise FoyerError(f"{path}: the sound file is empty")
    loudest = channels[:, channels.std(axis=0).argmax()]  # a mean would suffer from a dead or inverted channel
    mono = loudest / max(1.0, float(np.abs(loudest).max()))
    resampled: Samples = soxr.resample(mono, sound.samplerate, RATE_HZ)
    return resampled


def _is_cut_short(sound: soundfile.SoundFile) -> bool:
    """libsndfile reads what there is of a truncated file, and says so only in its log."""
    for line in sound.extra_info.splitlines():
        match line.replace(")", "").split():
            case ["data" | "SSND", ":", promised, "(should", "be", present]:
                return int(present) < int(promised) < UNKNOWN_LENGTH
    return "lacks an end-of-stream bit" in sound.extra_info or sound.frames >= 2**62
