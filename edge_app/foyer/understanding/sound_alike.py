"""Finds the name that was meant where a question holds a mishearing or a misspelling of it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein, Levenshtein

from foyer.english.grammar import FUNCTION_WORDS
from foyer.english.sound_classes import BROAD_SOUNDS
from foyer.understanding.lexicon import Lexicon, Mention
from foyer.understanding.near_miss import common_places

LONGEST_SPAN = 5  # words; a recogniser breaks a rare name into several
MOST_SPANS = 40
SHORTLIST = 3
WORTH_ASKING = 0.74
CERTAIN = 0.88
SHORTEST_MISSPELT = 6  # sounds; among shorter names, one letter makes another word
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


class SoundAlike:
    def __init__(self, lexicon: Lexicon, sounds: Sequence[str]) -> None:
        self._names: dict[str, list[tuple[tuple[str, ...], str]]] = {}
        for (name, entry), sound in zip(lexicon.names, sounds, strict=True):
            self._names.setdefault(entry.kind, []).append((name, sound))
        self._broad = {
            kind: [sound.translate(BROAD_SOUNDS) for _, sound in names] for kind, names in self._names.items()
        }

    def repair(
        self, question: list[str], mentions: Sequence[Mention], kinds: frozenset[str], is_known: Callable[[str], bool]
    ) -> Repair | None:
        """Puts the likeliest name of one of these kinds in place of words that the venue does not know."""
        best: tuple[float, int, int, tuple[str, ...], str] = (WORTH_ASKING, 0, 0, (), "")
        for _, (start, end) in zip(range(MOST_SPANS), _spans(question, mentions, is_known), strict=False):
            heard = "".join(map(sound_of, question[start:end]))
            for kind in sorted(kinds & self._names.keys()):
                for _, _, index in process.extract(
                    heard.translate(BROAD_SOUNDS),
                    self._broad[kind],
                    scorer=Levenshtein.normalized_similarity,
                    limit=SHORTLIST,
                    score_cutoff=0.5,
                ):
                    name, sound = self._names[kind][index]
                    spelt_alike = DamerauLevenshtein.normalized_similarity("".join(question[start:end]), "".join(name))
                    alike = max(likeness(heard, sound), spelt_alike if len(sound) >= SHORTEST_MISSPELT else 0)
                    best = max(best, (alike, start, end, name, sound))
        score, start, end, name, sound = best
        if not name:
            return None
        return Repair([*question[:start], *name, *question[end:]], score >= CERTAIN or len(sound) >= LONG_NAME_SOUNDS)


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
