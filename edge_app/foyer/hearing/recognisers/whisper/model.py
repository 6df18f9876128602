"""Runs Whisper on only as much sound as there is, where it was made for 30 s. It also tells the language."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from foyer.core.inference import Cancellation
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.recognisers.steered.tree import END, START, Matrix, TokenModel, Tokens, TokenTree
from foyer.hearing.recognisers.whisper.spellings import WhisperSpellings
from foyer.language.language import Language

PROMPTS = "prompts.json"
NO_SPEECH = 0  # a token
WINDOW, HOP, BANDS = 400, 160, 80
# It ends a sentence only when silence follows it, and repeats itself in a window that is much shorter than it knows.
SILENCE_S, SHORTEST_S, LONGEST_S = 2.0, 8.0, 30.0


class Whisper(TokenModel):
    def __init__(self, folder: Path, threads: int = 4) -> None:
        super().__init__(folder, threads)
        self._spellings: dict[tuple[bool, frozenset[str]], WhisperSpellings] = {}
        # By each language's code: its own token, and those that ask for its words with no times.
        self._prompts = msgspec.json.decode((folder / PROMPTS).read_bytes(), type=dict[str, tuple[int, ...]])

    def spellings(self, language: Language) -> WhisperSpellings:
        script = language.text.has_spaces, language.text.letters
        if script not in self._spellings:
            self._spellings[script] = WhisperSpellings(self.pieces, language)
        return self._spellings[script].for_language(language)

    def listen(self, view: Samples, cancelled: Cancellation) -> TokenTree | None:
        """None if it was cancelled."""
        seconds = len(view) / RATE_HZ
        frames = 2 * round(np.clip(seconds + SILENCE_S, SHORTEST_S, LONGEST_S) * RATE_HZ / HOP / 2)
        return self._encode(log_mel(view, frames).T, seconds, cancelled)

    def languages_in(self, tree: TokenTree) -> dict[str, float]:
        """The log probability of each."""
        tree.grow([(START,)])
        return {code: float(tree[(START,)][prompt[0]]) for code, prompt in self._prompts.items()}

    def in_language(self, tree: TokenTree, code: str) -> "PromptedTree":
        return PromptedTree(tree, (START, *self._prompts[code]))


class PromptedTree:
    """The branch that follows a prompt, which START stands for."""

    def __init__(self, tree: TokenTree, prompt: Tokens) -> None:
        self.seconds = tree.seconds
        self._tree = tree
        self._prompt = prompt

    def __contains__(self, tokens: Tokens) -> bool:
        return self._prompt + tokens[1:] in self._tree

    def __getitem__(self, tokens: Tokens) -> Matrix:
        scores = self._tree[self._prompt + tokens[1:]]
        if len(tokens) == 1:
            scores = scores.copy()
            scores[END] = max(scores[END], self._tree[(START,)][NO_SPEECH])
        return scores

    def grow(self, paths: Sequence[Tokens]) -> None:
        self._tree.grow([self._prompt + path[1:] for path in paths])


def log_mel(sound: Samples, frames: int) -> Matrix:
    """By band and frame, with silence after the sound."""
    windows = sliding_window_view(np.pad(sound[: frames * HOP], WINDOW // 2), WINDOW)[::HOP][:frames]
    power = np.abs(np.fft.rfft(windows * np.hanning(WINDOW + 1)[:-1].astype(np.float32))) ** 2
    bands = np.log10(np.maximum(np.pad(_mel_filters() @ power.T, ((0, 0), (0, frames - len(power)))), 1e-10))
    return np.asarray((np.maximum(bands, bands.max() - 8) + 4) / 4, np.float32)


@cache
def _mel_filters() -> Matrix:
    """Slaney's scale: linear to 1 kHz, which is 15 mels, and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE_HZ / 2000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    bins, corners = np.fft.rfftfreq(WINDOW, 1 / RATE_HZ), sliding_window_view(edges, 3)
    return np.array([np.interp(bins, one, [0, 2 / (one[2] - one[0]), 0]) for one in corners], np.float32)
