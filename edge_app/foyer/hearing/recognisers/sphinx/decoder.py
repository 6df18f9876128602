"""Runs pocketsphinx, on sound as it comes or on a whole question."""

from pathlib import Path

import numpy as np
from pocketsphinx import Decoder

from foyer.core.samples import RATE_HZ, Samples

LANGUAGE_MODEL = "venue.lm"
DICTIONARY = "venue.dict"
MOST_HYPOTHESES = 4
MOST_PATHS = 20  # looked at to find them
LEVEL_PEAK = 0.5
MOST_ACTIVE_MODELS = 3000  # for each frame; it bounds the work on a slow board


class SphinxDecoder:
    def __init__(self, folder: Path, *, thorough: bool) -> None:
        """Unless it is `thorough`, it skips the second search that pocketsphinx makes at the end."""
        self._decoder = Decoder(
            lm=str(folder / LANGUAGE_MODEL),
            dict=str(folder / DICTIONARY),
            samprate=RATE_HZ,
            loglevel="FATAL",
            fwdflat=thorough,
            bestpath=thorough,
            maxhmmpf=MOST_ACTIVE_MODELS,
        )
        self._following = False

    def follow(self, sound: Samples) -> str:
        """Takes the next stretch of a turn, and returns the words so far."""
        if not self._following:
            self._begin()
        self._decoder.process_raw(_pcm(sound))
        so_far = self._decoder.hyp()
        return str(so_far.hypstr) if so_far else ""

    def forget(self) -> None:
        if self._following:
            self._decoder.end_utt()
            self._following = False

    def read(self, sound: Samples) -> tuple[list[str], float]:
        """Decodes a whole question, which lets it even out the microphone's colour. Returns an N-best list, and how
        well the best of it fits the sound, in nats a frame."""
        self.forget()
        self._begin()
        self._decoder.process_raw(_pcm(sound * np.float32(LEVEL_PEAK / max(np.abs(sound).max(), 1e-6))), full_utt=True)
        self.forget()
        best = self._decoder.hyp()
        if not best or not best.hypstr:
            return [], 0.0
        paths = [path.hypstr for _, path in zip(range(MOST_PATHS), self._decoder.nbest() or (), strict=False) if path]
        texts = list(filter(None, dict.fromkeys([best.hypstr, *paths])))[:MOST_HYPOTHESES]
        fit = sum(np.log(max(word.ascore, 1e-300)) for word in self._decoder.seg()) / self._decoder.n_frames()
        return texts, float(fit)

    def _begin(self) -> None:
        self._decoder.reinit_feat()  # or it would carry one turn's noise into the next
        self._decoder.start_utt()
        self._following = True


def _pcm(sound: Samples) -> bytes:
    return (np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes()
