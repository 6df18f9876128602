"""Makes Moonshine ready for a venue."""

import shutil
from pathlib import Path

import msgspec

from foyer.core.model_info import ModelInfo
from foyer.core.venue import Venue
from foyer.hearing.recognisers.moonshine import age
from foyer.hearing.recognisers.moonshine.recogniser import PHRASES, STRENGTH, MoonshineRecogniser
from foyer_models.ages import age_model
from foyer_models.examples.example_set import ExampleSet
from foyer_models.pretrained.exported import exported_moonshine
from foyer_models.recognisers.language_model import venue_phrases
from foyer_models.recognisers.moonshine.calibrate import STRENGTHS, choose_strength


class MoonshineBuilder:
    def __init__(self, name: str) -> None:
        self._name = name
        self.info = ModelInfo(name, MoonshineRecogniser.FORMAT, ("en",))
        self.pretrained: tuple[str, ...] = (name,)

    def build(self, venue: Venue, example_set: ExampleSet, folder: Path) -> None:
        for path in exported_moonshine(self._name).iterdir():
            shutil.copyfile(path, folder / path.name)
        shutil.copyfile(age_model(self._name), folder / age.MODEL)
        strength = choose_strength(example_set, self._name)
        phrases = venue_phrases(example_set, small_talk=strength != STRENGTHS[-1])
        for name, value in {PHRASES: phrases, STRENGTH: strength}.items():
            (folder / name).write_bytes(msgspec.json.encode(value))
