"""Suggests answers from the venue's examples and the labels so far, and puts unlabelled questions in order."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foyer.core.inference import on_all_cores
from foyer.core.venue import is_builtin
from foyer.understanding.model_data import tagged
from foyer.understanding.reader import Reader
from foyer.understanding.slots import fill_slots
from foyer_tools.studio.history import Asked
from foyer_tools.studio.learner import Floats, Learner

MOST_EXAMPLES = 2500  # at the start, shared among the answers; the build learns from all
FAILURE_WEIGHT = 0.2  # on the learner's scale of usefulness, for each doubling of the times that the kiosk failed
COUNT_WEIGHT = 0.02
SKIPPED = 100.0
SAME_GROUP = 0.72  # cosine with the group's first question
MOST_IN_GROUP = 8
SUGGESTIONS = 4
NEAREST = 4
WORTH_OFFERING = 0.08  # scores
WORTH_ONE_KEY = 0.3
LIKE_A_BUILTIN = 0.6  # cosine with one of its examples


class LabelledQuestion(NamedTuple):
    text: str
    id: str | None  # None: off topic
    language: str = ""  # its code; empty for the default one


@dataclass(frozen=True)
class Advice:
    suggestions: list[tuple[str | None, float]]  # best first
    confident: bool  # enough for one key to accept the first
    nearest: list[tuple[LabelledQuestion, float]]
    slots: dict[str, str]


def urgency(asked: Asked) -> float:
    return FAILURE_WEIGHT * math.log2(1 + asked.failures) + COUNT_WEIGHT * math.log2(asked.count)


class ReviewQueue:
    def __init__(
        self,
        embed: Callable[[str], Floats],
        reader_in: Callable[[str], Reader],
        questions: Sequence[Asked],
        examples: Sequence[LabelledQuestion],
    ) -> None:
        self._embed = embed
        self.reader_in = reader_in
        self._questions = questions
        self._rows = {asked.seen: row for row, asked in enumerate(questions)}
        self._urgency = np.array([urgency(asked) for asked in questions], np.float32)
        self._learner = Learner(self._vectors((asked.words, asked.language) for asked in questions))
        self._open = np.ones(len(questions), bool)
        self._labels: dict[str | None, int] = {}
        self._examples: list[LabelledQuestion] = []  # as the learner has them
        self._offered = set(examples)
        self._learn(_fair_share(examples))

    def follow(self, examples: Sequence[LabelledQuestion], closed: Iterable[str]) -> None:
        """Takes in what has been labelled or undone."""
        wanted = set(examples)
        new = [example for example in examples if example not in self._offered]
        keep = next(
            (index for index, example in enumerate(self._examples) if example not in wanted), len(self._examples)
        )
        again = [example for example in self._examples[keep:] if example in wanted]
        self._learner.forget(keep)
        del self._examples[keep:]
        self._learn(again + _fair_share(new))
        self._offered = wanted
        self._open[:] = True
        self._open[[self._rows[seen] for seen in closed if seen in self._rows]] = False

    def groups(self, skipped: Mapping[str, int], first: str | None = None) -> Iterator[list[Asked]]:
        """Unlabelled questions that ask the same: `first`, then the most useful of those skipped least often."""
        value = self._learner.usefulness() + self._urgency
        for seen in skipped.keys() & self._rows.keys():
            value[self._rows[seen]] -= SKIPPED * skipped[seen]
        if first in self._rows:
            value[self._rows[first]] = np.inf
        left = self._open.copy()
        while left.any():
            rows = self._group(int(np.where(left, value, -np.inf).argmax()), left)
            left[rows] = False
            yield [self._questions[row] for row in rows]

    def has(self, seen: str) -> bool:
        return seen in self._rows

    def advise(self, text: str, language: str) -> Advice:
        vectors = self._vectors([(text, language)])
        scores, likeness = self._learner.score(vectors)[0].tolist(), self._learner.likeness(vectors[0])
        ranked = sorted(((name, scores[label]) for name, label in self._labels.items()), key=lambda one: -one[1])
        # Built-in answers have many examples, so at a small venue they would draw in every new question.
        alike = {self._examples[index].id for index in np.flatnonzero(likeness >= LIKE_A_BUILTIN)}
        offered = (one for one in ranked if one[1] >= WORTH_OFFERING)
        suggestions = [one for one in offered if one[0] in alike or not is_builtin(one[0] or "")][:SUGGESTIONS]
        nearest = [(self._examples[index], float(likeness[index])) for index in np.argsort(-likeness)[:NEAREST]]
        best, score = suggestions[0] if suggestions else (None, 0.0)
        confident = score >= WORTH_ONE_KEY and not self.reader_in("").requirements.of(best or "").urgent
        return Advice(suggestions, confident, nearest, self._slots(text, language))

    def _group(self, lead: int, left: NDArray[np.bool_]) -> list[int]:
        """Alike, in one language, about the same things, and with the same suggestion or with none."""
        scores, likeness = self._learner.scores, self._learner.questions @ self._learner.questions[lead]
        near = np.flatnonzero(left & (likeness >= SAME_GROUP))
        contest = scores[[lead, *near]]
        suggested = np.where(contest.max(axis=1) >= WORTH_ONE_KEY, contest.argmax(axis=1), -1)
        near = near[(near != lead) & (suggested[1:] == suggested[0])]
        language = self._questions[lead].language  # a correction gives them all the same words
        slots = self._slots(self._questions[lead].words, language)
        ranked = near[np.argsort(-likeness[near])].tolist()
        closest = islice((row for row in ranked if self._questions[row].language == language), 4 * MOST_IN_GROUP)
        same = (row for row in closest if self._slots(self._questions[row].words, language) == slots)
        return [lead, *same][:MOST_IN_GROUP]

    def _learn(self, examples: Sequence[LabelledQuestion]) -> None:
        labels = [self._labels.setdefault(example.id, len(self._labels)) for example in examples]
        self._learner.learn(self._vectors((example.text, example.language) for example in examples), labels)
        self._examples += examples

    def _vectors(self, texts: Iterable[tuple[str, str]]) -> Floats:
        """Each text comes with its language."""
        vectors = list(on_all_cores(self._embed, [_tagged(text, self.reader_in(language)) for text, language in texts]))
        return np.array(vectors, np.float32).reshape(-1, len(self._embed("")))

    def _slots(self, text: str, language: str) -> dict[str, str]:
        slots = fill_slots(self.reader_in(language).read(text))[0]
        return {kind: entry.plain_name or entry.name for kind, entry in slots.items()}


def _tagged(text: str, reader: Reader) -> str:
    said = reader.language.text.words(text)
    return tagged(said, reader.directory.lexicon.find(said), reader.language.text)


def _fair_share(examples: Sequence[LabelledQuestion]) -> list[LabelledQuestion]:
    """As many of each answer's latest examples as there is room for, and at least one. They keep their order."""
    counts: Counter[str | None] = Counter()
    ages = []
    for example in reversed(examples):
        ages.append(counts[example.id])
        counts[example.id] += 1
    too_old = max(1, sorted(ages)[MOST_EXAMPLES]) if len(ages) > MOST_EXAMPLES else math.inf
    return [example for example, age in zip(examples, reversed(ages), strict=True) if age < too_old]
