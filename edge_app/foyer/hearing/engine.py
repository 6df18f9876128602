"""A bundle's voice detector and recognisers, and how much work this board has time for."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from foyer.core.bundle import SHARED, Bundle
from foyer.core.heard import Effort, Expected, Heard
from foyer.core.inference import Cancellation, open_model
from foyer.core.model_info import MODEL_INFO, open_engine
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.endpointing import Prospect
from foyer.hearing.listening import Listening
from foyer.hearing.recognisers import ENGINES
from foyer.hearing.recognisers.interface import Captioner, Recogniser, Reconsiderer, Transcript
from foyer.hearing.recognisers.steered.tree import ENCODER
from foyer.hearing.recognisers.whisper.model import Whisper
from foyer.hearing.recognisers.whisper.recogniser import WhisperRecogniser
from foyer.hearing.spoken_language import Polyglot
from foyer.hearing.voice_detector import VoiceDetector
from foyer.language.language import Language

FOLDER = "hearing"
DETECTOR = f"{FOLDER}/voice_detector.onnx"
RECOGNISER = f"{FOLDER}/recogniser"
CAPTIONS = f"{FOLDER}/captions"  # a second engine, where the first has no captions
WHISPER = f"{SHARED}/whisper"
FORMAT_1_CAPTIONS = "sphinx"  # such a bundle has both engines' files in FOLDER itself

DECODE_TOO_SLOW = 0.12  # seconds of work for each second of sound, above which effort is reduced
MEMORY_S = 4.0  # of sound, over which that is averaged

T = TypeVar("T")


class _Pace:
    """A running measure of work against sound."""

    def __init__(self) -> None:
        self.ratio = 0.0

    def note(self, work_s: float, sound: Samples) -> None:
        sound_s = len(sound) / RATE_HZ
        self.ratio += (work_s - self.ratio * sound_s) / (MEMORY_S + sound_s)


class HearingEngine:
    def __init__(self, bundle: Bundle, languages: Mapping[str, Language], effort: Effort | None = None) -> None:
        """`languages` are by tag, the default first. With no `effort`, it finds what this board has time for."""
        self._effort = effort
        self._languages = languages
        self._bundle = bundle
        self._detector = open_model(bundle.path(DETECTOR))
        whisper = Whisper(bundle.folder / WHISPER) if f"{WHISPER}/{ENCODER}" in bundle else None
        self._recognisers: dict[str, Recogniser | WhisperRecogniser] = {
            tag: WhisperRecogniser(whisper, bundle.edition(tag).folder / RECOGNISER, language)
            if whisper and language.code != "en"
            else _open(bundle.edition(tag), RECOGNISER, bundle.venue.settings.recogniser)
            for tag, language in languages.items()
        }
        self.recogniser = self._recognisers[bundle.venue.language]
        self._polyglot = Polyglot(whisper, self._recognisers) if whisper and len(languages) > 1 else None
        self._is_english = whisper is None
        self._worker = ThreadPoolExecutor(1, "recogniser")
        self._decode_pace = _Pace()
        self._last_job: Future[Any] | None = None

    @cached_property
    def _captioner(self) -> Captioner:
        own = self.recogniser if isinstance(self.recogniser, Captioner) else None
        return own or _open(self._bundle, CAPTIONS, FORMAT_1_CAPTIONS)

    def language_of(self, transcript: Transcript) -> Language:
        return self._languages[transcript.language or self._bundle.venue.language]

    def reconsiderer_of(self, transcript: Transcript) -> Reconsiderer | None:
        recogniser = self._recognisers.get(transcript.language, self.recogniser)
        return recogniser if isinstance(recogniser, Reconsiderer) else None

    @property
    def effort(self) -> Effort:
        return self._effort or ("full" if self._decode_pace.ratio < DECODE_TOO_SLOW else "reduced")

    @property
    def has_captions(self) -> bool:
        """From an engine of their own, which knows only English, and would put a slow board behind the speaker."""
        return self._is_english and self.effort == "full"

    @property
    def is_idle(self) -> bool:
        return self._last_job is None or self._last_job.done()

    def warm(self) -> None:
        if self.has_captions:
            self._captioner.begin_caption()
        silence, going = np.zeros(RATE_HZ, np.float32), Cancellation()
        for recogniser in {type(one): one for one in self._recognisers.values()}.values():  # Whisper's share a model
            transcript = recogniser.transcribe(silence, None, going)
            if isinstance(recogniser, Reconsiderer):
                recogniser.reconsider(silence, transcript, going)

    def listen(self, prospect_of: Callable[[Heard], Prospect], patience_s: float, expected: Expected) -> Listening:
        return Listening(self, prospect_of, patience_s, expected)

    def detector(self) -> VoiceDetector:
        return VoiceDetector(self._detector)

    def in_background(self, work: Callable[[], T]) -> Future[T]:
        self._last_job = job = self._worker.submit(work)
        return job

    def transcribe(
        self, sound: Samples, earlier: Transcript | None, cancelled: Cancellation, expected: Expected
    ) -> Transcript:
        began = time.perf_counter()
        if self._polyglot:
            transcript = self._polyglot.transcribe(sound, earlier, cancelled, expected)
        else:
            transcript = self.recogniser.transcribe(sound, earlier, cancelled)
        if not cancelled.is_set():
            self._decode_pace.note(time.perf_counter() - began, sound)
        return transcript

    def caption(self, sound: Samples, *, afresh: bool) -> str:
        """The words so far."""
        if afresh:
            self._captioner.begin_caption()
        return self._captioner.caption(sound)


def _open(bundle: Bundle, folder: str, format_1_engine: str) -> Any:
    labelled = f"{folder}/{MODEL_INFO}" in bundle
    return open_engine(bundle.folder / (folder if labelled else FOLDER), ENGINES, format_1_engine)
