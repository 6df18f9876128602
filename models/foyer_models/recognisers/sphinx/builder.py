"""Makes pocketsphinx ready for a venue."""

import shutil
from pathlib import Path

from foyer.core.model_info import ModelInfo
from foyer.core.venue import Venue
from foyer.hearing.recognisers.sphinx.recogniser import SphinxRecogniser
from foyer_models.cache import cached
from foyer_models.examples.example_set import ExampleSet
from foyer_models.recognisers.language_model import sphinx_sentences
from foyer_models.recognisers.sphinx.export import write_sphinx_model


class SphinxBuilder:
    def __init__(self, name: str) -> None:
        self.info = ModelInfo(name, SphinxRecogniser.FORMAT, ("en",))
        self.pretrained: tuple[str, ...] = ()  # its acoustic model comes in its package

    def build(self, venue: Venue, example_set: ExampleSet, folder: Path) -> None:
        sentences = sphinx_sentences(example_set)
        words, speech = example_set.language.text.words, example_set.language.speech
        said_as = {name[0]: one.say_as for one in venue.lexicon if one.say_as and len(name := words(one.name)) == 1}
        model = cached(
            "sphinx", (sentences, said_as), lambda draft: write_sphinx_model(sentences, said_as, speech, draft)
        )
        for path in model.iterdir():
            shutil.copyfile(path, folder / path.name)
