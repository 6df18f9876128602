"""Gathers what the recognisers should expect to hear in a venue."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from foyer.core.venue import is_builtin
from foyer.english.grammar import slurred, word_list
from foyer.english.number_words import with_numerals
from foyer.hearing.phrase_table import BEGIN, FINISH, ORDER, Phrases
from foyer.hearing.recognisers.moonshine.spellings import spelling
from foyer.understanding.lexicon import names_of
from foyer.understanding.model_data import OFF_TOPIC, marker
from foyer.understanding.words import words
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.tagged import TaggedExample

Run = tuple[str, ...]

MOST_SENTENCES = 20_000  # more would add memory, and little accuracy
INHERITED_WEIGHT = 0.1  # against one of the venue's own examples
BARE_NAME_WEIGHT = 0.3  # "Which room?" is answered with a name alone
SPHINX_VARIANTS = 2


def venue_phrases(course: ExampleSet, without: Iterable[TaggedExample] = (), *, small_talk: bool = True) -> Phrases:
    """Moonshine's language model. Under firm steering, `small_talk` would draw in the venue's own questions."""
    left_out = set(without)
    lessons = [lesson for lesson in _sample(course.lessons) if lesson not in left_out]
    own = [lesson for lesson in lessons if lesson.label == OFF_TOPIC or not is_builtin(course.ids[lesson.label])]
    expected = {
        label
        for label, answer_id in enumerate(course.ids)
        if is_builtin(answer_id) and (small_talk or course.rows[answer_id][0].mood == "urgent")
    }
    inherited = [lesson.words for lesson in lessons if lesson.label in expected]
    inherited += [tuple(words(reply)) for reply in word_list("replies")]
    weighted = [(lesson.pattern, 1.0) for lesson in own]
    weighted += [(sentence, INHERITED_WEIGHT) for sentence in inherited]
    weighted += [((*the, marker(kind)), BARE_NAME_WEIGHT) for kind in course.entries for the in ((), ("the",))]
    counts: dict[Run, float] = defaultdict(float)
    for sentence, weight in weighted:
        for form in (forms := {sentence, with_numerals(sentence)}):
            padded = (BEGIN, *form, FINISH)
            for start in range(len(padded)):
                counts[padded[start : start + ORDER]] += weight / len(forms)
    runs = sorted(counts, key=_written)
    names = {
        marker(kind): sorted({_written(form) for entry in entries for name in names_of(entry) for form in _forms(name)})
        for kind, entries in course.entries.items()
    }
    novelty = [list(_novelty(runs, counts, length)) for length in range(ORDER)]
    return Phrases([*map(_written, runs)], [round(counts[run], 4) for run in runs], novelty, names)


def sphinx_sentences(course: ExampleSet) -> list[Run]:
    """pocketsphinx has no `{kind}`, so each name goes into a few sentences. General remarks soak up other speech."""
    chooser = random.Random(0)
    lessons = _sample(course.lessons)
    named = [lesson for lesson in lessons if lesson.mentions]
    sentences = [lesson.words for lesson in lessons]
    sentences += [course.varied(lesson, chooser).words for lesson in named for _ in range(SPHINX_VARIANTS)]
    for kind, entries in course.entries.items():
        frames = [(lesson.words, m) for lesson in named for m in lesson.mentions if m.entries[0].kind == kind]
        for name in (tuple(words(name)) for entry in entries for name in names_of(entry)):
            sentences.append(name)
            for frame, gap in chooser.sample(frames, min(len(frames), SPHINX_VARIANTS)):
                sentences.append((*frame[: gap.start], *name, *frame[gap.end :]))
    return sentences + [tuple(words(line)) for line in (*word_list("replies"), *word_list("off_topic"))]


def _sample(lessons: list[TaggedExample]) -> list[TaggedExample]:
    return lessons[:: 1 + len(lessons) // MOST_SENTENCES]


def _forms(name: str) -> Iterator[Run]:
    """The ways in which the recogniser may write a name."""
    said = tuple(words(name))
    yield from filter(None, (said, with_numerals(said), tuple(spelling(name).split()), *slurred(said)))


def _written(run: Run) -> str:
    return "".join(word + " " for word in run)


def _novelty(runs: list[Run], counts: dict[Run, float], length: int) -> Iterator[float]:
    for _, group in groupby(runs, key=lambda run: run[: length + 1]):
        alike = [counts[run] for run in group]
        yield from [round(min(1.0, sum(alike)), 4), *[0.0] * (len(alike) - 1)]
