"""How much a decoding sounds like the unsteered ones.

In noise the model writes wrong words with nearly the right sounds: "house copy". Once it is steered off what was said,
it stops listening and agrees to any likely sentence. Likeness to what it wrote freely ties the search to the sound.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from num2words import num2words
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

# Spellings, and the sounds that they most often stand for.
_RULES = [
    (re.compile(spelt), sound)
    for spelt, sound in {
        r"[^a-z]|gh(?!o)|(?<=[^aeiou])(?<=...)e$|(?<=w)h": "",
        r"[sc]h|j": "S",
        r"ph|th": "f",
        r"c(?=[eiy])|z": "s",
        r"[cq]": "k",
        r"x": "ks",
        r"(?<=[^aeiou])y": "i",
        r"([aeiou])[aeiouyw]+": r"\1",
        r"(.)\1": r"\1",
    }.items()
]
# Each sound is written as its class and then itself, so that a swap within a class is half a mistake.
_CLASSES = {"A": "aeiouy", "P": "pbfv", "T": "td", "K": "kgh", "Z": "sS", "N": "mn", "L": "lrw"}
_WITH_CLASS = str.maketrans({sound: name + sound for name, sounds in _CLASSES.items() for sound in sounds})
MISTAKE = 1.8  # costs this many matches
MOST_ALIKE, ALIKE = 3, 0.45
LONGEST_NUMBER = 6  # digits
SLACKS = (-10, -6, -2, 0, 2, 6, 10)  # by which a part's length may differ from that of the same part of a guide


@lru_cache(8192)
def sounds_of(word: str, numbers: str = "en") -> str:
    """The rules are those of English spelling, which are near enough for telling its neighbours' words apart."""
    word = re.sub(rf"\d{{1,{LONGEST_NUMBER}}}", lambda digits: str(num2words(int(digits[0]), lang=numbers)), word)
    for spelt, sound in _RULES:
        word = spelt.sub(sound, word)
    return word.translate(_WITH_CLASS)


def unlikeness(one: str, other: str) -> float:
    """From 0 for the same sounds to about 0.7 for unrelated ones."""
    return Levenshtein.normalized_distance(one, other)


def most_alike(sounds: str, others: Sequence[str]) -> list[int]:
    found = process.extract(
        sounds, others, scorer=Levenshtein.normalized_distance, limit=MOST_ALIKE, score_cutoff=ALIKE
    )
    return [at for *_, at in found]


class Guides:
    def __init__(self, sounds: Sequence[str]) -> None:
        self._sounds = sounds

    def matched(self, sounds: str, *, whole: bool) -> float:
        """How many of the guides' sounds these account for, less the cost of their mistakes."""
        total = 0.0
        for guide in self._sounds:
            parts = [guide] if whole else {guide[: max(0, len(sounds) + slack)] for slack in SLACKS}
            total += max(len(part) - MISTAKE * Levenshtein.distance(sounds, part) for part in parts)
        return total / (2 * len(self._sounds))
