"""A bundle's voice detector and recognisers, and how much work this board has time for."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from threading import Event
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from foyer.core.bundle import Bundle
from foyer.core.heard import Heard
from foyer.core.inference import open_model
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.listening import Listening
from foyer.hearing.transcript import Recogniser, Transcript
from foyer.hearing.voice_detector import VoiceDetector

if TYPE_CHECKING:
    from foyer.hearing.recognisers.sphinx.first_pass import FirstPass

FOLDER = "hearing"
DETECTOR = f"{FOLDER}/voice_detector.onnx"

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
    def __init__(self, bundle: Bundle) -> None:
        self._folder = bundle.folder / FOLDER
        self._detector = open_model(bundle.path(DETECTOR))
        self.recogniser: Recogniser
        if bundle.venue.settings.recogniser == "sphinx":
            from foyer.hearing.recognisers.sphinx.sphinx_alone import SphinxAlone

            self.recogniser = SphinxAlone(self._folder)
        else:
            from foyer.hearing.recognisers.moonshine.final_pass import FinalPass

            self.recogniser = FinalPass(self._folder)
        self._worker = ThreadPoolExecutor(1, "final-pass")
        self._caption_pace, self._decode_pace = _Pace(), _Pace()
        self._captions_shed = False

    @cached_property
    def first_pass(self) -> "FirstPass":
        from foyer.hearing.recognisers.sphinx.first_pass import FirstPass

        return FirstPass(self._folder, final=False)

    @property
    def keeps_up(self) -> bool:
        return self._decode_pace.ratio < DECODE_TOO_SLOW

    def warm(self) -> None:
        self.first_pass.forget()
        self.recogniser.transcribe(np.zeros(RATE_HZ, np.float32), Event(), hurried=True)

    def listen(self, is_answerable: Callable[[Heard], bool], *, patience_s: float, live: bool) -> Listening:
        if live:
            self.first_pass.forget()
        return Listening(self, is_answerable, patience_s, live)

    def detector(self) -> VoiceDetector:
        return VoiceDetector(self._detector)

    def in_background(self, work: Callable[[], T]) -> Future[T]:
        return self._worker.submit(work)

    def transcribe(self, sound: Samples, cancelled: Event, live: bool) -> Transcript:
        began = time.perf_counter()
        transcript = self.recogniser.transcribe(sound, cancelled, hurried=live and not self.keeps_up)
        if live and not cancelled.is_set():
            self._decode_pace.note(time.perf_counter() - began, sound)
        return transcript

    def caption(self, sound: Samples, *, afresh: bool) -> str:
        """The words so far. A board that cannot keep up with the speaker goes without them for the question."""
        too_slow = self._caption_pace.ratio > CAPTIONS_TOO_SLOW
        self._captions_shed = too_slow or (self._captions_shed and not afresh)
        began = time.perf_counter()
        if afresh:
            self.first_pass.forget()
        caption = "" if self._captions_shed else self.first_pass.follow(sound)
        self._caption_pace.note(time.perf_counter() - began, sound)
        return caption
