"""pocketsphinx as the only recogniser, for the smallest boards."""

from pathlib import Path
from threading import Event

from foyer.core.samples import Samples
from foyer.hearing.recognisers.sphinx.first_pass import FirstPass
from foyer.hearing.transcript import Transcript

# It can only hear the venue's words, so a poor fit to the sound is the one sign that others were said.
GOOD_FIT, HOPELESS_FIT = -1.2, -4.8  # nats a frame


class SphinxAlone:
    def __init__(self, folder: Path) -> None:
        self._decoder = FirstPass(folder, final=True)

    def transcribe(self, sound: Samples, cancelled: Event, hurried: bool) -> Transcript:
        if cancelled.is_set():
            return Transcript(())
        hypotheses, fit = self._decoder.read(sound)
        confidence = min(1.0, max(0.0, (fit - HOPELESS_FIT) / (GOOD_FIT - HOPELESS_FIT)))
        return Transcript(hypotheses, confidence, goes_on=1.0)
