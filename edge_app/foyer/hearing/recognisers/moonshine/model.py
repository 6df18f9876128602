"""Runs Moonshine, which takes the sound as it is."""

from foyer.core.inference import Cancellation
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.recognisers.steered.tree import TokenModel, TokenTree


class Moonshine(TokenModel):
    def listen(self, view: Samples, cancelled: Cancellation) -> TokenTree | None:
        """None if it was cancelled."""
        return self._encode(view, len(view) / RATE_HZ, cancelled)
