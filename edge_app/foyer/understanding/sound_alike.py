"""Finds the name that was meant where a question holds a mishearing or a misspelling of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein

from foyer.english.grammar import FUNCTION_WORDS
from foyer.english.sound_classes import BROAD_SOUNDS
from foyer.understanding.lexicon import Lexicon, Mention
from foyer.understanding.near_miss import common_places

LONGEST_SPAN = 5  # words; a recogniser breaks a rare name into several
MOST_SPANS = 40
WORTH_ASKING = 0.74
CERTAIN = 0.88
SHORTEST_MISSPELT = 6  # letters; among shorter names, one letter makes another word
LONG_NAME_SOUNDS = 9  # so long a name is not matched by chance


@dataclass(frozen=True)
class Repair:
    question: list[str]
    certain: bool


@lru_cache(maxsize=4096)
def sound_of(word: str) -> str:
    from foyer.english.spoken_sounds import phonemes  # loads espeak, which most questions never need

    return re.sub("[ˈˌː\\W]", "", "".join(phonemes(word))).replace("ɚ", "əɹ")


def likeness(heard: str, name: str) -> float:
    """From 0 to 1. A sound that is swapped for one of its own class counts as half a mistake."""
    broad = Levenshtein.normalized_similarity(heard.translate(BROAD_SOUNDS), name.translate(BROAD_SOUNDS))
    return (broad + Levenshtein.normalized_similarity(heard, name)) / 2


class _Names:
    """The names of one kind."""

    def __init__(self) -> None:
        self._words: list[tuple[str, ...]] = []
        self._sounds: list[str] = []
        self._broad_sounds: list[str] = []
        self._letters: list[str] = []

    def add(self, name: tuple[str, ...], sound: str) -> None:
        self._words.append(name)
        self._sounds.append(sound)
        self._broad_sounds.append(sound.translate(BROAD_SOUNDS))
        self._letters.append("".join(name))

    def like(self, said: list[str]) -> Iterator[tuple[float, bool, tuple[str, ...]]]:
        """Names that these words may stand for: how alike, whether beyond doubt, and the name."""
        heard = "".join(map(sound_of, said))
        broad, similarity = heard.translate(BROAD_SOUNDS), Levenshtein.normalized_similarity
        for _, _, index in process.extract(broad, self._broad_sounds, scorer=similarity, score_cutoff=WORTH_ASKING):
            if (alike := likeness(heard, self._sounds[index])) >= WORTH_ASKING:
                yield alike, alike >= CERTAIN or len(self._sounds[index]) >= LONG_NAME_SOUNDS, self._words[index]
        if len(typed := "".join(said)) >= SHORTEST_MISSPELT:
            for _, _, index in process.extract(typed, self._letters, scorer=OSA.distance, score_cutoff=1):
                yield 1 - 1 / len(typed), len(self._letters[index]) > SHORTEST_MISSPELT, self._words[index]


class SoundAlike:
    def __init__(self, lexicon: Lexicon, sounds: Sequence[str]) -> None:
        self._names: dict[str, _Names] = defaultdict(_Names)
        for (name, entry), sound in zip(lexicon.names, sounds, strict=True):
            self._names[entry.kind].add(name, sound)

    def repair(
        self, question: list[str], mentions: Sequence[Mention], kinds: frozenset[str], is_known: Callable[[str], bool]
    ) -> Repair | None:
        """Puts the likeliest name of one of these kinds in place of words that the venue does not know."""
        matches = [
            (*match, start, end)
            for start, end in islice(_spans(question, mentions, is_known), MOST_SPANS)
            for kind in kinds
            for match in self._names[kind].like(question[start:end])
        ]
        if not matches:
            return None
        _, certain, name, start, end = max(matches)
        return Repair([*question[:start], *name, *question[end:]], certain)


def _spans(
    question: list[str], mentions: Sequence[Mention], is_known: Callable[[str], bool]
) -> Iterator[tuple[int, int]]:
    """Runs of words with an unknown one among them. A real place, such as "the bar", is no mishearing of "the spa"."""
    taken = {index for mention in mentions for index in range(mention.start, mention.end)}
    real = {index for span in common_places(question) for index in span}
    odd = {
        index
        for index, word in enumerate(question)
        if index not in real and word not in FUNCTION_WORDS and not is_known(word)
    }
    for length in range(1, LONGEST_SPAN + 1):
        for start in range(len(question) - length + 1):
            span = range(start, start + length)
            if taken.isdisjoint(span) and not odd.isdisjoint(span):
                yield span.start, span.stop
