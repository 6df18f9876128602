"""Scores answers with the general encoder, which no venue changes, and with the library of visitors' needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from foyer.core.encoder import Encoder, Vector
from foyer.language.text import TextRules
from foyer.understanding.model_data import Profile, as_masked
from foyer.understanding.reading import Reading
from foyer.understanding.venue_name import VenueName

INDEX, VECTORS = "index.json", "vectors.npz"
NEED_SHARPNESS, NO_NEED_COSINE = 20.0, 0.5  # turn cosines into the probability of each need
NEAREST_SHARE, INHERITED_SHARE, WORDS_SHARE = 0.5, 0.2, 0.15
ONE_QUESTION_DISCOUNT = 0.2
WORDS_REMEMBERED = 2048
SHORTLIST = 8  # answers whose texts are looked at one by one
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Link:
    """An answer settles a need of the library, to this degree."""

    need: int
    label: int
    strength: float
    entry: int | None = None  # in the lexicon: the need is met by asking for this one


@dataclass(frozen=True)
class GeneralIndex:
    """The vectors beside it are `centres` and `masked_centres` by label, `needs`, and `texts`, grouped by label."""

    text_starts: list[int]
    text_kinds: list[int]  # one of the four below
    inherited_needs: list[int]  # of each inherited text, in order
    links: list[Link]
    abouts: list[str]  # by need
    inherited_stems: list[frozenset[str]]  # by label
    commonness: dict[str, float]  # from 0 to 1, for stems that many needs use
    novelty: list[float]  # by label: how often one of its examples has a word that the others lack
    example_counts: list[int]
    venue_names: list[str]  # in normal form


EXAMPLE, MASKED_EXAMPLE, ANSWER_TEXT, INHERITED = range(4)


@dataclass(frozen=True)
class Match:
    """One question against all the answers. Each array is by label."""

    scores: Floats
    masked: NDArray[np.bool_]  # the score is that of the question with its names masked
    inherited: Floats  # the probability that it is about a need that this answer settles
    own_words: Floats  # the share of its telling words that this answer has, and few others do
    vectors: tuple[Vector, ...]  # as said, and then masked if it has names
    needs: tuple[Floats, ...]  # for each of those, the probability of each need
    need_cosines: tuple[Floats, ...]


class GeneralScorer:
    def __init__(self, folder: Path, profiles: Sequence[Profile], text: TextRules, encoder: Encoder) -> None:
        self.embed, self.embed_word = lru_cache(64)(encoder.embed), lru_cache(WORDS_REMEMBERED)(encoder.embed)
        self.index = index = msgspec.json.decode((folder / INDEX).read_bytes(), type=GeneralIndex)
        with np.load(folder / VECTORS, allow_pickle=False) as stored:
            self.centres, self._masked_centres, self._needs, self._texts = (
                stored[name].astype(np.float32) for name in ("centres", "masked_centres", "needs", "texts")
            )
        self._name = VenueName(index.venue_names, text)
        self._users = lru_cache(4096)(lambda stem: [at for at, one in enumerate(profiles) if stem in one.vocabulary])
        self._of_kinds = cache(lambda kinds: np.isin(index.text_kinds, kinds))
        self._inherited = self._texts[self._of_kinds((INHERITED,))]
        self._inherited_needs = np.array(index.inherited_needs, np.intp)
        self._link_needs = np.array([link.need for link in index.links], np.intp)
        self._link_labels = np.array([link.label for link in index.links], np.intp)
        self._link_strengths = np.array([link.strength for link in index.links], np.float32)
        self.unmet = np.ones(len(self._needs), np.float32)  # by need
        np.minimum.at(self.unmet, self._link_needs, 1 - self._link_strengths)
        self._has_masked = self._masked_centres.any(axis=1)

    def match(self, reading: Reading) -> Match:
        said, masked = " ".join(reading.words), as_masked(reading.words, reading.masked_spans)
        vectors = tuple(self.embed(self._name.left_out_of(text)) for text in dict.fromkeys([said, masked]))
        own_words = self._own_words(reading)
        cosines = tuple(self._needs @ vector for vector in vectors)
        # An idiom lies far from the middle of its need, so being all but one of the need's questions counts too.
        np.maximum.at(cosines[0], self._inherited_needs, self._inherited @ vectors[0] - ONE_QUESTION_DISCOUNT)
        needs = tuple(map(_probabilities, cosines))
        scores, inherited = self._scores(vectors[0], needs[0], own_words, masked=False)
        is_masked = np.zeros(len(scores), bool)
        if len(vectors) > 1:
            other, other_inherited = self._scores(vectors[1], needs[1], own_words, masked=True)
            is_masked = self._has_masked & (other > scores)
            scores, inherited = np.where(is_masked, other, scores), np.where(is_masked, other_inherited, inherited)
        return Match(scores, is_masked, inherited, own_words, vectors, needs, cosines)

    def nearest(self, label: int, vector: Vector, *kinds: int) -> float:
        """The cosine to the closest of an answer's texts of these kinds."""
        run = slice(self.index.text_starts[label], self.index.text_starts[label + 1])
        return float((self._texts[run] @ vector).max(where=self._of_kinds(kinds)[run], initial=0))

    def _own_words(self, reading: Reading) -> Floats:
        shares, total = np.zeros(len(self.centres), np.float32), 0.5
        for stem in sorted(reading.stems_at(reading.asked)):
            weight, users = 1 - self.index.commonness.get(stem, 0.0), self._users(stem)
            shares[users] += weight / max(len(users), 1)
            total += weight
        return shares / total

    def _scores(self, vector: Vector, needs: Floats, own_words: Floats, masked: bool) -> tuple[Floats, Floats]:
        scores: Floats = (self._masked_centres if masked else self.centres) @ vector
        shares = needs[self._link_needs] * self._link_strengths
        inherited = np.bincount(self._link_labels, shares, len(scores)).astype(np.float32).clip(max=1)
        kinds = (MASKED_EXAMPLE,) if masked else (EXAMPLE, ANSWER_TEXT, INHERITED)
        for label in np.argsort(-scores - inherited - own_words)[:SHORTLIST].tolist():
            scores[label] += NEAREST_SHARE * (self.nearest(label, vector, *kinds) - scores[label])
        return scores + INHERITED_SHARE * inherited + WORDS_SHARE * own_words, inherited


def _probabilities(cosines: Floats) -> Floats:
    odds = np.exp(NEED_SHARPNESS * (cosines - NO_NEED_COSINE))
    shares: Floats = odds / (odds.sum() + 1)
    return shares
