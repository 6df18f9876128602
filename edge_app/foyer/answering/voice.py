"""The kiosk's voice."""

import json
import wave
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from foyer.answering.speech import Phoneme, Speech
from foyer.bundle import Bundle
from foyer.english.spoken import sentences
from foyer.inference import open_model


class Voice:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    @cached_property
    def _piper(self) -> Any:
        from piper import PiperConfig, PiperVoice

        config = PiperConfig.from_dict(json.loads(self._bundle.path("voice/config.json").read_bytes()))
        return PiperVoice(open_model(self._bundle.path("voice/model.onnx"), threads=4, keep_memory=False), config)

    def warm(self) -> None:
        _ = self._piper

    def speak(self, spoken: str, *, afresh: bool = False) -> Iterator[Speech]:
        for sentence in sentences(spoken):
            for chunk in self._piper.synthesize(sentence, include_alignments=True):
                phonemes, at = [], 0.0
                for aligned in chunk.phoneme_alignments or ():
                    phonemes.append(
                        Phoneme(aligned.phoneme, at, at := at + int(aligned.num_samples) / chunk.sample_rate)
                    )
                yield Speech(sentence, chunk.audio_int16_array, chunk.sample_rate, tuple(phonemes))

    def write_wav(self, spoken: str, path: Path) -> None:
        pieces = list(self.speak(spoken))
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, pieces[0].rate_hz if pieces else 22050, 0, "NONE", ""))
            file.writeframes(b"".join(piece.samples.tobytes() for piece in pieces))
