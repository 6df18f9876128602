"""pocketsphinx: live captions for engines that have none, and the only recogniser on the smallest boards."""

from functools import cached_property
from pathlib import Path
from threading import Event
from typing import ClassVar

from foyer.core.heard import Hypothesis
from foyer.core.samples import Samples
from foyer.hearing.recognisers.interface import Effort, Transcript
from foyer.hearing.recognisers.sphinx.decoder import SphinxDecoder

# It can only hear the venue's words, so a poor fit to the sound is the one sign that others were said.
GOOD_FIT, HOPELESS_FIT = -1.2, -4.8  # nats a frame


class SphinxRecogniser:
    FORMAT: ClassVar[int] = 1

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _for_questions(self) -> SphinxDecoder:
        return SphinxDecoder(self._folder, thorough=True)

    @cached_property
    def _for_captions(self) -> SphinxDecoder:
        return SphinxDecoder(self._folder, thorough=False)

    def transcribe(self, sound: Samples, effort: Effort, cancelled: Event) -> Transcript:
        if cancelled.is_set():
            return Transcript(())
        texts, fit = self._for_questions.read(sound)
        confidence = min(1.0, max(0.0, (fit - HOPELESS_FIT) / (GOOD_FIT - HOPELESS_FIT)))
        return Transcript(tuple(Hypothesis(text, -float(rank)) for rank, text in enumerate(texts)), confidence)

    def begin_caption(self) -> None:
        self._for_captions.forget()

    def caption(self, sound: Samples) -> str:
        return self._for_captions.follow(sound)
