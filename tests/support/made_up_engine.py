"""A whole engine in one module. It knows no speech, and takes any voice for the venue's first example."""

from dataclasses import replace

from foyer.core.heard import Hypothesis
from foyer.core.model_info import ModelInfo
from foyer.hearing.recognisers.interface import Transcript


class ParrotBuilder:
    pretrained = ()

    def __init__(self, name):
        self.info = ModelInfo(name, Parrot.FORMAT, ("en",))

    def build(self, venue, course, folder):
        (folder / "question.txt").write_text(venue.examples[0].text)


class Parrot:
    FORMAT = 3

    def __init__(self, folder):
        self._question = (folder / "question.txt").read_text()

    def transcribe(self, sound, earlier, cancelled):
        return Transcript((Hypothesis(self._question),), confidence=0.99)


class GiftedParrot(Parrot):
    def begin_caption(self):
        pass

    def caption(self, sound):
        return "squawk"

    def transcribe(self, sound, earlier, cancelled):
        return replace(super().transcribe(sound, earlier, cancelled), child=1.0)
