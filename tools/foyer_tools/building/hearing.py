"""Puts the voice detector and the recognisers, made ready for the venue's words, into its bundle."""

import pkgutil
from collections.abc import Sequence

from foyer.core.model_info import MODEL_INFO
from foyer.core.venue import Settings, code_of
from foyer.hearing import engine
from foyer.hearing.engine import CAPTIONS, DETECTOR, RECOGNISER
from foyer.hearing.recognisers import ENGINES
from foyer.hearing.recognisers.interface import Captioner
from foyer.hearing.recognisers.steered.steering import PHRASES
from foyer_models.examples.example_set import ExampleSet
from foyer_models.pretrained.catalogue import fetch
from foyer_models.pretrained.exported import WHISPER, exported_whisper
from foyer_models.recognisers import RecogniserBuilder, recogniser_builder
from foyer_models.recognisers.whisper.steering import write_steering
from foyer_tools.building.writer import BundleWriter

VOICE_DETECTOR = "silero"
FOR_CAPTIONS = "sphinx"  # beside an engine that has none of its own


def pretrained_for_hearing(settings: Settings) -> list[str]:
    codes = set(map(code_of, settings.languages))
    for_english = (name for builder in _builders(settings).values() for name in builder.pretrained)
    return [VOICE_DETECTOR, *(for_english if "en" in codes else ()), *[WHISPER] * (codes != {"en"})]


def add_hearing(example_sets: Sequence[ExampleSet], writer: BundleWriter) -> None:
    """There is one set for each edition, the default first."""
    (detector,) = fetch(VOICE_DETECTOR).values()
    writer.copy(detector, DETECTOR)
    if (codes := {one.language.code for one in example_sets}) != {"en"}:
        writer.copy(exported_whisper(codes), engine.WHISPER)
    for number, example_set in enumerate(example_sets):
        venue = example_set.venue
        own = writer.of_edition(venue.language) if number else writer
        if example_set.language.code != "en":
            write_steering(example_set, writer.folder / engine.WHISPER, own.path(f"{RECOGNISER}/{PHRASES}").parent)
            continue
        for folder, builder in _builders(venue.settings).items():
            own.write_json(f"{folder}/{MODEL_INFO}", builder.info)
            builder.build(venue, example_set, own.folder / folder)


def _builders(settings: Settings) -> dict[str, RecogniserBuilder]:
    """By the folder that each fills."""
    chosen = recogniser_builder(settings.recogniser)
    if len(settings.languages) > 1 or issubclass(pkgutil.resolve_name(ENGINES[chosen.info.engine]), Captioner):
        return {RECOGNISER: chosen}
    return {RECOGNISER: chosen, CAPTIONS: recogniser_builder(FOR_CAPTIONS)}
