"""The signs that an answer settles a question, from which a model that is the same for every venue gives the odds."""

import math
from collections.abc import Sequence

import numpy as np

from foyer.understanding.model_data import Profile
from foyer.understanding.reading import Reading
from foyer.understanding.scorers.general import (
    ANSWER_TEXT,
    EXAMPLE,
    INHERITED,
    MASKED_EXAMPLE,
    Floats,
    GeneralScorer,
    Match,
)

ALL_BUT_THE_SAME = 0.85  # a cosine
INHERITED_DISCOUNT = 0.05  # the author's own example counts for more
MOST_WORDS_WEIGHED = 3  # each takes a pass through the encoder


def evidence(
    scorer: GeneralScorer, reading: Reading, match: Match, scores: Floats, label: int, profile: Profile
) -> list[float]:
    """`scores` are the match's, less any answers that are ruled out."""
    view = int(match.masked[label])
    vector, score = match.vectors[view], float(scores[label])
    rival = float((match.need_cosines[view] * (scorer.unmet > 0.5)).max())
    inherited = 0.0 if view else scorer.nearest(label, vector, INHERITED) - INHERITED_DISCOUNT
    example = max(scorer.nearest(label, vector, MASKED_EXAMPLE if view else EXAMPLE), inherited)
    text = scorer.nearest(label, match.vectors[0], ANSWER_TEXT)
    return [
        score,
        min(score - float(np.delete(scores, label).max(initial=0)), 0.3),
        example,
        text,
        max(example, text) - rival,
        float(match.inherited[label]),
        float(match.needs[view] @ scorer.unmet),
        *_unexplained(scorer, reading, label, profile, bool(view)),
        float(match.own_words[label]),
        float(np.delete(match.own_words, label).max(initial=0)),
        scorer.index.novelty[label],
        math.log(min(scorer.index.example_counts[label], 10) + 1),
        math.log(len(reading.words) + 1),
        view,
        bool(profile.needs or profile.looks_up),
        lacks_its_name(profile, kinds_named(reading)),
        max(example - ALL_BUT_THE_SAME, 0),
        len(reading.unclaimed) < 2,
    ]


def kinds_named(reading: Reading) -> set[str]:
    """A landmark does not count where the way is asked, nor does any name unless one is a subject."""
    names = [name for name in reading.names if name not in reading.landmarks or not reading.signals.asks_the_way]
    return {entry.kind for name in names for entry in name.entries} if reading.subjects else set()


def lacks_its_name(profile: Profile, kinds: set[str]) -> bool:
    """Whether the answer is given for an entry of some kind, and the question names only other kinds."""
    return bool(profile.needs and kinds) and profile.needs.isdisjoint(kinds)


def _unexplained(scorer: GeneralScorer, reading: Reading, label: int, profile: Profile, masked: bool) -> list[float]:
    """How much of what was asked the answer knows nothing of, by its own words and by those that it inherits."""
    index = scorer.index
    named = () if masked else (at for name in reading.names for at in name.span)
    claimed = {at for value in reading.values for at in value.positions} | reading.events.positions
    words = reading.asked.difference(claimed if masked or profile.takes else ()).union(named)
    weights = {at: 1 - index.commonness.get(reading.stems[at], 0.0) for at in sorted(words)}
    not_own = [at for at in weights if reading.stems[at] not in profile.vocabulary]
    unknown = sorted(
        (at for at in not_own if reading.stems[at] not in index.inherited_stems[label]), key=weights.__getitem__
    )
    strangeness = [
        weights[at] * (1 - _likeness(scorer, reading.words[at], label))
        for at in unknown[-MOST_WORDS_WEIGHED:]
        if weights[at] > 0.3
    ]
    total = sum(weights.values()) + 0.5
    return [
        _weight(not_own, weights) / total,
        _weight(unknown, weights) / total,
        min(total - _weight(not_own, weights), 3.0),
        max(strangeness, default=0.0),
    ]


def _likeness(scorer: GeneralScorer, word: str, label: int) -> float:
    return scorer.nearest(label, scorer.embed_word(word), EXAMPLE, ANSWER_TEXT, INHERITED)


def _weight(positions: Sequence[int], weights: dict[int, float]) -> float:
    return sum(map(weights.__getitem__, positions))
