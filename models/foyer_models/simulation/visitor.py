"""Plays a visitor: a Piper voice whose speech is ready for the recognisers."""

import json

import numpy as np
import soxr
from piper import PiperConfig, PiperVoice, SynthesisConfig

from foyer.core.inference import open_model, usable_cores
from foyer.core.samples import RATE_HZ, Samples
from foyer.language.espeak import espeak_voice
from foyer_models.pretrained.catalogue import fetch


def load_voice(name: str, threads: int | None = None) -> PiperVoice:
    """Piper as it comes."""
    files = fetch(name)
    config = PiperConfig.from_dict(json.loads(files[f"{name}.onnx.json"].read_bytes()))
    config.espeak_voice = espeak_voice(config.espeak_voice)
    return PiperVoice(open_model(files[f"{name}.onnx"], threads=threads or usable_cores()), config)


class SyntheticVisitor:
    def __init__(self, voice: str, threads: int | None = None) -> None:
        self._voice = load_voice(voice, threads)

    def say(self, text: str, *, pace: float = 1.0, pitch: float = 1.0) -> Samples:
        """Piper's own randomness cannot be seeded, so it is off: the same call gives the same sound."""
        style = SynthesisConfig(length_scale=pitch / pace, noise_scale=0.0, noise_w_scale=0.0)
        sentences = [chunk.audio_float_array for chunk in self._voice.synthesize(text, style)]
        sound = np.concatenate([np.zeros(1, np.float32), *sentences])
        resampled: Samples = soxr.resample(0.5 * sound, self._voice.config.sample_rate * pitch, RATE_HZ)
        return resampled
