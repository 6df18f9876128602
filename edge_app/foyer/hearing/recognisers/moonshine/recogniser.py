"""Moonshine as an engine: a quick model reads every question, and a larger one reads those that are in doubt."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from foyer.core.inference import Cancellation
from foyer.core.samples import Samples
from foyer.hearing.recognisers.interface import Transcript
from foyer.hearing.recognisers.moonshine.age import AgeModel
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.steered.beam import Breadth
from foyer.hearing.recognisers.steered.decoder import Care, Decoder, Workings, workings_of
from foyer.hearing.recognisers.steered.spellings import Spellings
from foyer.hearing.recognisers.steered.steering import read_steering
from foyer.hearing.recognisers.steered.views import best_view, other_view

SECOND_MODEL = "second"  # a folder, which format 1 lacks
FIRST = Care(Breadth(beams=4, nats=8.0), temperature=3.0)
SECOND = Care(Breadth(beams=5, nats=12.0), temperature=1.5)


class MoonshineRecogniser:
    FORMAT: ClassVar[int] = 2

    def __init__(self, folder: Path) -> None:
        self._first = Moonshine(folder)
        self._second = Moonshine(folder / SECOND_MODEL) if (folder / SECOND_MODEL).is_dir() else None
        self._age = AgeModel(folder)
        self._decoder = Decoder(Spellings(self._first.pieces), read_steering(folder))

    def transcribe(self, sound: Samples, earlier: Transcript | None, cancelled: Cancellation) -> Transcript:
        workings = Workings(drafts=workings_of(earlier).drafts)
        if not (tree := self._first.listen(best_view(sound), cancelled)):
            return Transcript((), workings=workings)
        transcript = self._decoder.decode([tree], workings, FIRST, cancelled)
        return transcript if cancelled.is_set() else replace(transcript, child=self._age.chance(sound, tree.voice))

    def reconsider(self, sound: Samples, first: Transcript, cancelled: Cancellation) -> Transcript:
        """The larger model does better with the quick one's words as a guide than with its scores mixed in.

        A bundle that lacks it has the quick one listen again in another way, and the two are read together.
        """
        workings = workings_of(first)
        model, view = (self._second, best_view) if self._second else (self._first, other_view)
        if not (tree := model.listen(view(sound), cancelled)):
            return first
        trees = [tree] if self._second or not workings.tree else [tree, workings.tree]
        return replace(self._decoder.decode(trees, workings, SECOND, cancelled), child=first.child)


class ThoroughMoonshineRecogniser:
    """Gives every question to the larger model too."""

    FORMAT: ClassVar[int] = MoonshineRecogniser.FORMAT

    def __init__(self, folder: Path) -> None:
        self._recogniser = MoonshineRecogniser(folder)

    def transcribe(self, sound: Samples, earlier: Transcript | None, cancelled: Cancellation) -> Transcript:
        first = self._recogniser.transcribe(sound, earlier, cancelled)
        second = self._recogniser.reconsider(sound, first, cancelled)
        return second if second.hypotheses else first
