"""Makes Moonshine ready for a venue."""

import shutil
from pathlib import Path

import msgspec

from foyer.core.model_info import ModelInfo
from foyer.core.venue import Venue
from foyer.hearing.recognisers.moonshine import age
from foyer.hearing.recognisers.moonshine.recogniser import SECOND_MODEL, MoonshineRecogniser
from foyer.hearing.recognisers.steered.steering import PHRASES, STRENGTH
from foyer_models.ages import AGE_MODEL
from foyer_models.examples.example_set import ExampleSet
from foyer_models.pretrained.exported import exported_moonshine
from foyer_models.recognisers.language_model import venue_phrases
from foyer_models.recognisers.moonshine.calibrate import STRENGTHS, choose_strength

QUICK, LARGER = "moonshine", "moonshine-base"


class MoonshineBuilder:
    def __init__(self, name: str) -> None:
        self.info = ModelInfo(name, MoonshineRecogniser.FORMAT, ("en",))
        self.pretrained: tuple[str, ...] = (QUICK, LARGER)

    def build(self, venue: Venue, example_set: ExampleSet, folder: Path) -> None:
        for name, place in zip(self.pretrained, (folder, folder / SECOND_MODEL), strict=True):
            place.mkdir(exist_ok=True)
            for path in exported_moonshine(name).iterdir():
                shutil.copyfile(path, place / path.name)
        shutil.copyfile(AGE_MODEL, folder / age.MODEL)
        strength = choose_strength(example_set, QUICK)
        phrases = venue_phrases(example_set, small_talk=strength != STRENGTHS[-1])
        for file, value in {PHRASES: phrases, STRENGTH: strength}.items():
            (folder / file).write_bytes(msgspec.json.encode(value))
