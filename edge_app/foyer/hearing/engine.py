"""A bundle's voice detector and recognisers, and how much work this board has time for."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from threading import Event
from typing import Any, TypeVar

import numpy as np

from foyer.core.bundle import Bundle
from foyer.core.heard import AgeGroup, Heard
from foyer.core.inference import open_model
from foyer.core.model_info import MODEL_INFO, open_engine
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.listening import Listening
from foyer.hearing.recognisers import ENGINES
from foyer.hearing.recognisers.interface import AgeDetector, Captioner, Effort, Recogniser, Transcript
from foyer.hearing.voice_detector import VoiceDetector
from foyer.language.language import Language

FOLDER = "hearing"
DETECTOR = f"{FOLDER}/voice_detector.onnx"
RECOGNISER = f"{FOLDER}/recogniser"
CAPTIONS = f"{FOLDER}/captions"  # a second engine, where the first has no captions
FORMAT_1_CAPTIONS = "sphinx"  # such a bundle has both engines' files in FOLDER itself

# Seconds of work for each second of sound, above which work is shed.
CAPTIONS_TOO_SLOW = 0.6
DECODE_TOO_SLOW = 0.12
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
    def __init__(self, bundle: Bundle, language: Language) -> None:
        self.language = language
        self._bundle = bundle
        self._detector = open_model(bundle.path(DETECTOR))
        self.recogniser: Recogniser = self._open(RECOGNISER, bundle.venue.settings.recogniser)
        self._worker = ThreadPoolExecutor(1, "recogniser")
        self._caption_pace, self._decode_pace = _Pace(), _Pace()
        self._captions_shed = False

    @cached_property
    def _captioner(self) -> Captioner:
        return self.recogniser if isinstance(self.recogniser, Captioner) else self._open(CAPTIONS, FORMAT_1_CAPTIONS)

    def _open(self, folder: str, format_1_engine: str) -> Any:
        labelled = f"{folder}/{MODEL_INFO}" in self._bundle
        return open_engine(self._bundle.folder / (folder if labelled else FOLDER), ENGINES, format_1_engine)

    @property
    def keeps_up(self) -> bool:
        return self._decode_pace.ratio < DECODE_TOO_SLOW

    def warm(self) -> None:
        self._captioner.begin_caption()
        self.recogniser.transcribe(np.zeros(RATE_HZ, np.float32), "reduced", Event())

    def listen(self, is_answerable: Callable[[Heard], bool], *, patience_s: float, live: bool) -> Listening:
        if live:
            self._captioner.begin_caption()
        return Listening(self, is_answerable, patience_s, live)

    def detector(self) -> VoiceDetector:
        return VoiceDetector(self._detector)

    def in_background(self, work: Callable[[], T]) -> Future[T]:
        return self._worker.submit(work)

    def transcribe(self, sound: Samples, cancelled: Event, live: bool) -> Transcript:
        began = time.perf_counter()
        effort: Effort = "reduced" if live and not self.keeps_up else "full"
        transcript = self.recogniser.transcribe(sound, effort, cancelled)
        if live and not cancelled.is_set():
            self._decode_pace.note(time.perf_counter() - began, sound)
        tidy = self.language.text.without_swearing
        return replace(transcript, hypotheses=tuple(replace(one, text=tidy(one.text)) for one in transcript.hypotheses))

    def age_group(self, sound: Samples) -> AgeGroup:
        return self.recogniser.age_group(sound) if isinstance(self.recogniser, AgeDetector) else "adult"

    def caption(self, sound: Samples, *, afresh: bool) -> str:
        """The words so far. A board that cannot keep up with the speaker goes without them for the question."""
        too_slow = self._caption_pace.ratio > CAPTIONS_TOO_SLOW
        self._captions_shed = too_slow or (self._captions_shed and not afresh)
        began = time.perf_counter()
        if afresh:
            self._captioner.begin_caption()
        caption = "" if self._captions_shed else self._captioner.caption(sound)
        self._caption_pace.note(time.perf_counter() - began, sound)
        return caption
