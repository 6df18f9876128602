"""One folder for each engine, which makes it ready for a venue's words."""

import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from foyer.core.model_info import ModelInfo
from foyer.core.venue import Venue

if TYPE_CHECKING:  # reading a venue needs only the names
    from foyer_models.examples.example_set import ExampleSet

# By the `recogniser` of venue.toml.
BUILDERS = {
    "moonshine": "foyer_models.recognisers.moonshine.builder:MoonshineBuilder",
    "moonshine-base": "foyer_models.recognisers.moonshine.builder:MoonshineBuilder",
    "sphinx": "foyer_models.recognisers.sphinx.builder:SphinxBuilder",
}


class RecogniserBuilder(Protocol):
    """Made from its name in `BUILDERS`."""

    info: ModelInfo  # names the engine in `foyer.hearing.recognisers.ENGINES` that runs what it builds
    pretrained: tuple[str, ...]  # what it takes from the catalogue

    def build(self, venue: Venue, example_set: "ExampleSet", folder: Path) -> None: ...


def recogniser_builder(name: str) -> RecogniserBuilder:
    builder: RecogniserBuilder = pkgutil.resolve_name(BUILDERS[name])(name)
    return builder
