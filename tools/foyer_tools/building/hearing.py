"""Puts the voice detector and the recognisers, made ready for the venue's words, into its bundle."""

import pkgutil

from foyer.core.model_info import MODEL_INFO
from foyer.core.venue import Settings, Venue
from foyer.hearing.engine import CAPTIONS, DETECTOR, RECOGNISER
from foyer.hearing.recognisers import ENGINES
from foyer.hearing.recognisers.interface import Captioner
from foyer_models.examples.example_set import ExampleSet
from foyer_models.pretrained.catalogue import fetch
from foyer_models.recognisers import RecogniserBuilder, recogniser_builder
from foyer_tools.building.writer import BundleWriter

VOICE_DETECTOR = "silero"
FOR_CAPTIONS = "sphinx"  # beside an engine that has none of its own


def pretrained_for_hearing(settings: Settings) -> list[str]:
    return [VOICE_DETECTOR, *(name for builder in _builders(settings).values() for name in builder.pretrained)]


def add_hearing(venue: Venue, example_set: ExampleSet, writer: BundleWriter) -> None:
    (detector,) = fetch(VOICE_DETECTOR).values()
    writer.copy(detector, DETECTOR)
    for folder, builder in _builders(venue.settings).items():
        writer.write_json(f"{folder}/{MODEL_INFO}", builder.info)
        builder.build(venue, example_set, writer.folder / folder)


def _builders(settings: Settings) -> dict[str, RecogniserBuilder]:
    """By the folder that each fills."""
    chosen = recogniser_builder(settings.recogniser)
    if issubclass(pkgutil.resolve_name(ENGINES[chosen.info.engine]), Captioner):
        return {RECOGNISER: chosen}
    return {RECOGNISER: chosen, CAPTIONS: recogniser_builder(FOR_CAPTIONS)}
