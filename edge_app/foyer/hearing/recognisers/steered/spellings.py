"""A model's tokens as the steering sees them: lower-case letters, with a space wherever a word ends."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from foyer.hearing.phrase_table import FINISH
from foyer.hearing.recognisers.steered.likeness import sounds_of
from foyer.hearing.recognisers.steered.tree import END, MASKED
from foyer.language.text import unaccented

# Anything else, such as a dash or a music note, is a way for the decoder to pass over sound without a word.
_ALLOWED = re.compile(r"[A-Za-z0-9'▁]+|[.,?!:%-]|▁?[$£&]")
_BETWEEN_WORDS = re.compile(r"[^a-z0-9']+")
_SAID_TWICE = re.compile(r"^(\w[^.?!]*[.?!])(?: \1)+$")  # as it often writes a lone word
_SHORT_REPLIES = ("Yes", "Yeah", "No", "One", "Two", "Three", "First", "Second", "Third")
LONGEST_PIECES = 2  # of a word's beginning; shorter ones only lead the beam into odd spellings


def spelling(text: str) -> str:
    return _BETWEEN_WORDS.sub(" ", unaccented(text).lower())


def is_spoken(piece: str) -> bool:
    return bool(_ALLOWED.fullmatch(unaccented(piece)))


class Spellings:
    """As it stands it suits English, in Moonshine's pieces."""

    def __init__(self, pieces: Sequence[str], short_replies: Iterable[str] = _SHORT_REPLIES) -> None:
        self._pieces = pieces
        self.of = {token: spelt for token, piece in enumerate(pieces) if (spelt := self._spelt(piece))}
        self.of[END] = f" {FINISH} "
        self.tokens: dict[str, list[int]] = defaultdict(list)
        for token, spelt in self.of.items():
            self.tokens[spelt].append(token)
        self.barred = np.full(len(pieces), MASKED, np.float32)
        self.barred[list(self.of)] = 0
        self.short_replies = self._one_token_each(short_replies)
        self.wordless = [END, *(token for token in self.tokens[" "] if pieces[token] != "▁")]

    def sounds_of(self, word: str) -> str:
        return sounds_of(word)

    def _one_token_each(self, words: Iterable[str]) -> dict[str, list[int]]:
        return {word: tokens for word in words if (tokens := self.tokens.get(spelling(" " + word)))}

    def _spelt(self, piece: str) -> str:
        """Empty for one that may not be used."""
        return spelling(piece) if is_spoken(piece) else ""

    def _written(self, pieces: str) -> str:
        return pieces

    def beginnings(self, texts: Iterable[str]) -> list[str]:
        """The spellings of the tokens with which these texts would begin."""
        found = set()
        for text in texts:
            known = [text[:end] for end in range(1 + text.startswith(" "), len(text) + 1) if text[:end] in self.tokens]
            found.update(known[-LONGEST_PIECES:])
            found.update(start for start in known if text[len(start) :] in self.tokens)  # as in "B" and "rew"
        return sorted(found)

    def text(self, tokens: Iterable[int]) -> str:
        written = self._written("".join(self._pieces[token] for token in tokens if token > END).replace("▁", " "))
        return _SAID_TWICE.sub(r"\1", written.strip())
