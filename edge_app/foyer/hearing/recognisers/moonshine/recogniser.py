"""Moonshine as an engine: a quick model reads every question, and a larger one reads those that are in doubt."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import msgspec

from foyer.core.heard import Effort
from foyer.core.inference import Cancellation
from foyer.core.samples import Samples
from foyer.hearing.phrase_table import Phrases
from foyer.hearing.recognisers.interface import Transcript
from foyer.hearing.recognisers.moonshine.age import AgeModel
from foyer.hearing.recognisers.moonshine.beam import Breadth
from foyer.hearing.recognisers.moonshine.decoder import Care, Decoder, Workings
from foyer.hearing.recognisers.moonshine.model import Moonshine, TokenTree
from foyer.hearing.recognisers.moonshine.spellings import Spellings
from foyer.hearing.recognisers.moonshine.steering import Steering, Strength
from foyer.hearing.recognisers.moonshine.views import dry_view, plain_view

PHRASES = "phrases.json"
STRENGTH = "strength.json"
SECOND_MODEL = "second"  # a folder, which format 1 lacks
STILL_IN_DOUBT = 0.5  # below this confidence, full effort listens a third time
FIRST = Care(Breadth(beams=4, nats=8.0), temperature=3.0)
LATER = Care(Breadth(beams=5, nats=12.0), temperature=1.5)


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
        if not (tree := self._first.listen(plain_view(sound), cancelled)):
            return Transcript((), workings=workings)
        transcript = self._decoder.decode([tree], workings, FIRST, cancelled)
        return transcript if cancelled.is_set() else replace(transcript, child=self._age.chance(sound, tree.voice))

    def reconsider(self, sound: Samples, first: Transcript, effort: Effort, cancelled: Cancellation) -> Transcript:
        if not self._second:
            return self._all_together(sound, first, cancelled)
        second = self._second_opinion(sound, first, cancelled)
        in_doubt = effort == "full" and second.hypotheses and second.confidence < STILL_IN_DOUBT
        return self._all_together(sound, second, cancelled) if in_doubt else second

    def _second_opinion(self, sound: Samples, first: Transcript, cancelled: Cancellation) -> Transcript:
        """The larger model does better with the quick one's words as a guide than with its scores mixed in."""
        tree = self._second and self._second.listen(plain_view(sound), cancelled)
        return self._read_again([tree], first, cancelled) if tree else first

    def _all_together(self, sound: Samples, earlier: Transcript, cancelled: Cancellation) -> Transcript:
        tree = (self._second or self._first).listen(dry_view(sound), cancelled)
        return self._read_again([tree, *_workings(earlier).trees], earlier, cancelled) if tree else earlier

    def _read_again(self, trees: list[TokenTree], earlier: Transcript, cancelled: Cancellation) -> Transcript:
        return replace(self._decoder.decode(trees, _workings(earlier), LATER, cancelled), child=earlier.child)


class ThoroughMoonshineRecogniser(MoonshineRecogniser):
    """Gives every question to the larger model too."""

    def transcribe(self, sound: Samples, earlier: Transcript | None, cancelled: Cancellation) -> Transcript:
        return self._second_opinion(sound, super().transcribe(sound, earlier, cancelled), cancelled)

    def reconsider(self, sound: Samples, first: Transcript, effort: Effort, cancelled: Cancellation) -> Transcript:
        return self._all_together(sound, first, cancelled)


def _workings(transcript: Transcript | None) -> Workings:
    return transcript.workings if transcript and isinstance(transcript.workings, Workings) else Workings()
