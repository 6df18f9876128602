"""pocketsphinx: live captions for engines that have none, and the only recogniser on the smallest boards."""

from functools import cached_property
from pathlib import Path
from threading import Event
from typing import ClassVar

from foyer.core.samples import Samples
from foyer.hearing.recognisers.calibration import Calibration, as_hypotheses
from foyer.hearing.recognisers.interface import Transcript
from foyer.hearing.recognisers.sphinx.decoder import SphinxDecoder

# It can only hear the venue's words, so a poor fit to the sound is the one sign that others were said.
GOOD_FIT, HOPELESS_FIT = -1.2, -4.8  # nats a frame
# Chosen, not fitted. In the noise of benchmarks/confidence.py the fit says nothing about being right. In quiet it does,
# and this line understates the chance; but a truer one would let nearly any speech pass for the venue's words.
CALIBRATION = Calibration(slope=0.85, intercept=-0.67)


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

    def transcribe(self, sound: Samples, earlier: Transcript | None, cancelled: Event) -> Transcript:
        if cancelled.is_set():
            return Transcript(())
        texts, fit = self._for_questions.read(sound)
        confidence = CALIBRATION.probability((fit - HOPELESS_FIT) / (GOOD_FIT - HOPELESS_FIT))
        # Its list gives only an order, so each is taken to be one nat less likely than the last.
        return Transcript(as_hypotheses([(text, -float(rank)) for rank, text in enumerate(texts)]), confidence)

    def begin_caption(self) -> None:
        self._for_captions.forget()

    def caption(self, sound: Samples) -> str:
        return self._for_captions.follow(sound)
