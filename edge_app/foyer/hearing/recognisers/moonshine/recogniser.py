"""Moonshine as an engine: a quick model reads every question, and a larger one reads those that are in doubt."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import msgspec

from foyer.core.inference import Cancellation
from foyer.core.samples import Samples
from foyer.hearing.phrase_table import Phrases
from foyer.hearing.recognisers.interface import Transcript
from foyer.hearing.recognisers.moonshine.age import AgeModel
from foyer.hearing.recognisers.moonshine.beam import Breadth
from foyer.hearing.recognisers.moonshine.decoder import Care, Decoder, Workings
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.moonshine.spellings import Spellings
from foyer.hearing.recognisers.moonshine.steering import Steering, Strength
from foyer.hearing.recognisers.moonshine.views import best_view, other_view

PHRASES = "phrases.json"
STRENGTH = "strength.json"
SECOND_MODEL = "second"  # a folder, which format 1 lacks
FIRST = Care(Breadth(beams=4, nats=8.0), temperature=3.0)
SECOND = Care(Breadth(beams=5, nats=12.0), temperature=1.5)


class MoonshineRecogniser:
    FORMAT: ClassVar[int] = 2

    def __init__(self, folder: Path) -> None:
        self._first = Moonshine(folder)
        self._second = Moonshine(folder / SECOND_MODEL) if (folder / SECOND_MODEL).is_dir() else None
        self._age = AgeModel(folder)
        phrases = msgspec.json.decode((folder / PHRASES).read_bytes(), type=Phrases)
        strength = msgspec.json.decode((folder / STRENGTH).read_bytes(), type=Strength)
        self._decoder = Decoder(Spellings(self._first.pieces), Steering(phrases, strength))

    def transcribe(self, sound: Samples, earlier: Transcript | None, cancelled: Cancellation) -> Transcript:
        workings = Workings(drafts=_workings(earlier).drafts)
        if not (tree := self._first.listen(best_view(sound), cancelled)):
            return Transcript((), workings=workings)
        transcript = self._decoder.decode([tree], workings, FIRST, cancelled)
        return transcript if cancelled.is_set() else replace(transcript, child=self._age.chance(sound, tree.voice))

    def reconsider(self, sound: Samples, first: Transcript, cancelled: Cancellation) -> Transcript:
        """The larger model does better with the quick one's words as a guide than with its scores mixed in.

        A bundle that lacks it has the quick one listen again in another way, and the two are read together.
        """
        workings = _workings(first)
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


def _workings(transcript: Transcript | None) -> Workings:
    return transcript.workings if transcript and isinstance(transcript.workings, Workings) else Workings()
