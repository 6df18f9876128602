"""How a bundle stores its voice, and the sentences that the build rendered with it."""

import io
import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import msgspec
import soundfile

from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.speech import Phoneme, Speech
from foyer.language.speech import SpeechRules

FOLDER = "voice"
PLANNER = "voice/planner.onnx"
VOCODER = "voice/vocoder.onnx"
STYLE = "voice/style.json"
PACK = "voice/rendered.pack"  # records, end to end
INDEX = "voice/rendered.json"

# The last four bits lie 20 dB below the voice's own hiss, and would take over a third of the space.
_STEP = 16

ENGINES = {
    "piper": "foyer.speaking.synthesis:Synthesiser",
    "open-jtalk": "foyer.speaking.other_engines:OpenJTalk",
    "espeak": "foyer.speaking.other_engines:Espeak",
}

Index = dict[str, tuple[int, int]]  # each sentence's offset and size in the pack


@dataclass(frozen=True)
class VoiceStyle:
    rate_hz: int
    accent: str  # espeak's name for it
    symbol_ids: dict[str, int]
    scales: tuple[float, float, float]  # Piper's noise, length and duration noise
    gain: float  # fixed for the voice, since a sentence's peak is not known when it starts to play
    engine: str = "piper"


class Engine(Protocol):
    def whole(self, sentence: str) -> Speech: ...

    def stream(self, sentence: str, pace: float = 1.0) -> Iterator[Speech]:
        """Pieces of one continuous sound. Only the first carries the text."""
        ...


def open_voice(locate: Callable[[str], Path], style: VoiceStyle, rules: SpeechRules, threads: int) -> Engine:
    if style.engine not in ENGINES:
        raise FoyerError(f"the voice needs the engine {style.engine!r}, which this Foyer lacks; upgrade Foyer")
    engine: Engine = pkgutil.resolve_name(ENGINES[style.engine])(locate, style, rules, threads)
    return engine


@dataclass(frozen=True)
class _Record:
    flac: bytes
    phonemes: list[tuple[str, float, float]]


def to_record(speech: Speech) -> bytes:
    flac = io.BytesIO()
    soundfile.write(flac, speech.samples // _STEP * _STEP, speech.rate_hz, format="FLAC")
    timings = [(sound.symbol, sound.start_s, sound.end_s) for sound in speech.phonemes]
    return msgspec.msgpack.encode(_Record(flac.getvalue(), timings))


class RenderedSpeech:
    def __init__(self, bundle: Bundle) -> None:
        self._index = bundle.read(INDEX, Index)
        self._pack = bundle.path(PACK)

    def get(self, sentence: str) -> Speech | None:
        if sentence not in self._index:
            return None
        offset, size = self._index[sentence]
        with self._pack.open("rb") as pack:
            pack.seek(offset)
            record = msgspec.msgpack.decode(pack.read(size), type=_Record)
        samples, rate_hz = soundfile.read(io.BytesIO(record.flac), dtype="int16")
        return Speech(sentence, samples, rate_hz, tuple(Phoneme(*timing) for timing in record.phonemes))
