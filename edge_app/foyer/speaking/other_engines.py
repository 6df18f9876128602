"""Voices that are not Piper's: Open JTalk for Japanese, and espeak as a stand-in for one that cannot be downloaded."""

import ctypes
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Lock

import numpy as np
import soxr
from numpy.typing import NDArray

from foyer.core.errors import FoyerError
from foyer.core.speech import Phoneme, Speech
from foyer.language.speech import SpeechRules
from foyer.speaking.voice_files import VoiceStyle

SILENCE = 300  # of 32,767
MARGIN_S = 0.03
_SOUND = re.compile(r"[^\Wˈˌːʲ]|,")


class _WholeSentences(ABC):
    """It gives no times for its sounds, so the lips share the sentence's length evenly among them."""

    def __init__(self, locate: Callable[[str], Path], style: VoiceStyle, rules: SpeechRules, threads: int) -> None:
        self._style = style
        self._rules = rules

    def whole(self, sentence: str, pace: float = 1.0) -> Speech:
        sounds, rate_hz = _SOUND.findall("".join(self._rules.phonemes(sentence))), self._style.rate_hz
        wave = np.zeros(0, np.float32)
        if sounds:
            wave = soxr.resample(*self._render(sentence, pace), rate_hz) * self._style.gain
        if len(loud := np.flatnonzero(np.abs(wave) > SILENCE)):
            margin = round(MARGIN_S * rate_hz)
            wave = wave[max(loud[0] - margin, 0) : loud[-1] + margin]
        each_s = len(wave) / rate_hz / max(len(sounds), 1)
        timings = tuple(Phoneme(sound, at * each_s, (at + 1) * each_s) for at, sound in enumerate(sounds))
        return Speech(sentence, wave.clip(-32767, 32767).astype(np.int16), rate_hz, timings)

    def stream(self, sentence: str, pace: float = 1.0) -> Iterator[Speech]:
        if len((speech := self.whole(sentence, pace)).samples):
            yield speech

    @abstractmethod
    def _render(self, sentence: str, pace: float) -> tuple[NDArray[np.float32], int]:
        """On the scale of 16 bits, and its rate."""


class OpenJTalk(_WholeSentences):
    """With the voice Mei, which comes in its package."""

    _in_use = Lock()

    def _render(self, sentence: str, pace: float) -> tuple[NDArray[np.float32], int]:
        import pyopenjtalk

        with self._in_use:
            wave, rate_hz = pyopenjtalk.tts(sentence, speed=pace, use_sudachi_kanji_yomi=False)
        return wave.astype(np.float32), rate_hz


class Espeak(_WholeSentences):
    """The copy inside Piper, which Piper itself uses only for phonemes."""

    RATE_HZ, WORDS_A_MINUTE = 22050, 150
    _SPEED, _UTF_8 = 1, 1  # as speak_lib.h numbers them
    _Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.c_void_p)

    def _render(self, sentence: str, pace: float) -> tuple[NDArray[np.float32], int]:
        from piper import espeakbridge, voice

        library, text, pieces = ctypes.CDLL(espeakbridge.__file__), sentence.encode(), [np.zeros(0, np.float32)]
        if not hasattr(library, "espeak_Synth"):
            raise FoyerError("this system's Piper cannot speak with espeak; build with a network, and no --stand-ins")

        def take(samples: "ctypes._Pointer[ctypes.c_short]", count: int, events: int) -> int:
            pieces.extend([np.array(samples[:count], np.float32)] if count > 0 else [])
            return 0

        callback = self._Callback(take)
        with voice._ESPEAK_PHONEMIZER_LOCK:  # espeak has one state for the whole process
            espeakbridge.set_voice(self._style.accent)
            library.espeak_SetSynthCallback(callback)
            library.espeak_SetParameter(self._SPEED, round(self.WORDS_A_MINUTE * pace), 0)
            library.espeak_Synth(text, ctypes.c_size_t(len(text) + 1), 0, 0, 0, self._UTF_8, None, None)
            library.espeak_SetSynthCallback(None)
        return np.concatenate(pieces), self.RATE_HZ
