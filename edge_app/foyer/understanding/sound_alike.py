"""Finds the name that was meant where a question holds a mishearing or a misspelling of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein

from foyer.language.language import Language
from foyer.understanding.lexicon import Lexicon
from foyer.understanding.reading import Reading

LONGEST_SPAN = 5  # words; a recogniser breaks a rare name into several
MOST_SPANS = 40
WORTH_ASKING = 0.74
CERTAIN = 0.88
SHORTEST_MISSPELT = 6  # letters; among shorter names, one letter makes another word
LONG_NAME_SOUNDS = 9  # so long a name is not matched by chance


@dataclass(frozen=True)
class Repair:
    span: range
    name: tuple[str, ...]
    certain: bool


class _Names:
    """The names of one kind."""

    def __init__(self, broad: dict[int, str]) -> None:
        self._broad = broad
        self._words: list[tuple[str, ...]] = []
        self._sounds: list[str] = []
        self._broad_sounds: list[str] = []
        self._letters: list[str] = []

    def add(self, name: tuple[str, ...], sound: str) -> None:
        self._words.append(name)
        self._sounds.append(sound)
        self._broad_sounds.append(sound.translate(self._broad))
        self._letters.append("".join(name))

    def like(self, said: Sequence[str], heard: str) -> Iterator[tuple[float, bool, tuple[str, ...]]]:
        """Names that these words may stand for: how alike, whether beyond doubt, and the name."""
        broad, similarity = heard.translate(self._broad), Levenshtein.normalized_similarity
        for _, broadly, index in process.extract(
            broad, self._broad_sounds, scorer=similarity, score_cutoff=WORTH_ASKING
        ):
            # A sound that is swapped for one of its own class counts as half a mistake.
            if (alike := (broadly + similarity(heard, self._sounds[index])) / 2) >= WORTH_ASKING:
                yield alike, alike >= CERTAIN or len(self._sounds[index]) >= LONG_NAME_SOUNDS, self._words[index]
        if len(typed := "".join(said)) >= SHORTEST_MISSPELT:
            for _, _, index in process.extract(typed, self._letters, scorer=OSA.distance, score_cutoff=1):
                yield 1 - 1 / len(typed), len(self._letters[index]) > SHORTEST_MISSPELT, self._words[index]


class SoundAlike:
    def __init__(self, lexicon: Lexicon, sounds: Sequence[str], language: Language) -> None:
        self._is_word = language.speech.is_word
        self._broad = language.speech.broad_sounds
        self._function_words = language.text.function_words
        self._sound_of = lru_cache(4096)(language.speech.sound_of)
        self._names: dict[str, _Names] = defaultdict(lambda: _Names(language.speech.broad_sounds))
        for (name, entry), sound in zip(lexicon.names, sounds, strict=True):
            self._names[entry.kind].add(name, sound)

    def repair(self, reading: Reading, kinds: frozenset[str], known_stems: frozenset[str]) -> Repair | None:
        """The likeliest name of one of these kinds, for words that the venue does not know."""
        matches = [
            (*match, start, end)
            for start, end in islice(self._spans(reading, known_stems), MOST_SPANS)
            for said in [reading.words[start:end]]
            for kind in kinds
            for match in self._names[kind].like(said, "".join(map(self._sound_of, said)))
        ]
        if not matches:
            return None
        _, certain, name, start, end = max(matches)
        # "Neurology" is a word of its own, never taken for "urology" without asking. "Jim" sounds just like "gym".
        said = reading.words[start:end]
        heard, meant = ("".join(map(self._sound_of, words)).translate(self._broad) for words in (said, name))
        is_another = heard != meant and len(said) <= len(name) and all(map(self._is_word, said))
        return Repair(range(start, end), name, certain and not is_another)

    def _spans(self, reading: Reading, known_stems: frozenset[str]) -> Iterator[tuple[int, int]]:
        """Runs of words with an unknown one among them. A real place, such as "the bar", is no misheard "the spa"."""
        taken = {at for name in reading.names for at in name.span}
        real = {at for thing in reading.things if thing.is_place for at in thing.span}
        odd = {
            at
            for at, word in enumerate(reading.words)
            if at in reading.asked
            and at not in real
            and word not in self._function_words
            and reading.stems[at] not in known_stems
        }
        for length in range(1, LONGEST_SPAN + 1):
            for start in range(len(reading.words) - length + 1):
                span = range(start, start + length)
                if taken.isdisjoint(span) and not odd.isdisjoint(span):
                    yield span.start, span.stop
