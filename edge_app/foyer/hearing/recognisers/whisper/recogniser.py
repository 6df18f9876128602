"""Reads what Whisper has heard as one language, steered by the venue's words in it."""

from pathlib import Path

import msgspec

from foyer.core.inference import Cancellation
from foyer.core.samples import Samples
from foyer.hearing.recognisers.interface import Transcript
from foyer.hearing.recognisers.steered.beam import Breadth
from foyer.hearing.recognisers.steered.decoder import Care, Decoder, Workings, workings_of
from foyer.hearing.recognisers.steered.steering import read_steering
from foyer.hearing.recognisers.steered.tree import Tokens, TokenTree
from foyer.hearing.recognisers.steered.views import best_view
from foyer.hearing.recognisers.whisper.model import Whisper
from foyer.language.language import Language

EXAMPLES = "examples.json"  # each as the model's tokens
CARE = Care(Breadth(beams=4, nats=10.0), temperature=2.0)


class WhisperRecogniser:
    def __init__(self, model: Whisper, folder: Path, language: Language) -> None:
        """Languages share the model. The folder has this one's steering."""
        self._model = model
        self._code = language.code
        spellings = model.spellings(language)
        examples = msgspec.json.decode((folder / EXAMPLES).read_bytes(), type=list[Tokens])
        usable = [tokens for tokens in examples if all(token in spellings.of for token in tokens[1:])]
        self._decoder = Decoder(spellings, read_steering(folder), usable)

    def transcribe(self, sound: Samples, earlier: Transcript | None, cancelled: Cancellation) -> Transcript:
        tree = self._model.listen(best_view(sound), cancelled)
        return self.read(tree, earlier, cancelled) if tree else Transcript((), workings=_drafts_of(earlier))

    def read(self, tree: TokenTree, earlier: Transcript | None, cancelled: Cancellation) -> Transcript:
        return self._decoder.decode([self._model.in_language(tree, self._code)], _drafts_of(earlier), CARE, cancelled)


def _drafts_of(earlier: Transcript | None) -> Workings:
    return Workings(drafts=workings_of(earlier).drafts)
