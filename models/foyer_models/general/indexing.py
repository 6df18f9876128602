"""Lays a venue's examples and answers out for the general encoder, with what they inherit from the library."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from foyer.core.templates import parse, placeholders
from foyer.core.venue import is_builtin
from foyer.understanding.model_data import OFF_TOPIC, as_masked
from foyer.understanding.scorers.general import (
    ANSWER_TEXT,
    EXAMPLE,
    INDEX,
    INHERITED,
    MASKED_EXAMPLE,
    VECTORS,
    Floats,
    GeneralIndex,
    Link,
)
from foyer.understanding.venue_name import VenueName
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.tagged import TaggedExample, grouped
from foyer_models.general.linking import INHERITS_WORDS_AT, find_links
from foyer_models.general.model import need_vectors
from foyer_models.general.summary import LibrarySummary
from foyer_models.general.texts import Texts
from foyer_models.vectors import Embed

MOST_EXAMPLES = 40  # of one answer, spread over all that it has, with its latest
MOST_SENTENCES = 6
INHERITS_QUESTIONS_AT, MOST_NEEDS_INHERITED = 0.8, 200
CONFUSABLE = 0.88
NEEDS_BY_FORM = {"hours": ("opening_hours", "hours_of"), "events": ("whats_on", "when_is", "events_at")}
NAMED_IN, NAMED_AT_LEAST = 0.2, 4  # of the answers: a name that so many give is the venue's own
_NAME = re.compile(r"(?<=\w )[A-Z][\w']+(?: [A-Z][\w']+)+")
_Text = tuple[int, int, str]  # its label, its kind, and its words in normal form


def build_index(
    example_set: ExampleSet, examples: Sequence[TaggedExample], library: LibrarySummary, embed: Embed
) -> tuple[GeneralIndex, dict[str, Floats]]:
    """`examples` are those that the bundle keeps. Its labels are theirs, renumbered in order."""
    labels = sorted({example.label for example in examples} - {OFF_TOPIC})
    needs, by_label, names = need_vectors(), grouped(examples), _venue_names(example_set)
    without_name = VenueName(names, example_set.language.text).left_out_of

    def embedded(texts: list[_Text]) -> list[tuple[int, int, Floats]]:
        vectors = list(embed([without_name(text) for *_, text in texts])) if texts else []
        return [(number, kind, vector) for (number, kind, _), vector in zip(texts, vectors, strict=True)]

    rows = embedded(
        [
            (number, kind, text)
            for number, label in enumerate(labels)
            for kind, text in dict.fromkeys(_texts(example_set, label, by_label[label]))
        ]
    )
    # An answer that looks up hours or events is asked for as the library asks for them, whatever its examples.
    lent = [(number, need) for number, label in enumerate(labels) for need in _looked_up(example_set, label, library)]
    rows += [(number, MASKED_EXAMPLE if library.masked[need] else EXAMPLE, needs[need]) for number, need in lent]
    own = Texts.of(rows)
    links = find_links(example_set, labels, own, library, embed)
    inherited = sorted(_inherited(example_set, labels, links, lent, library), key=lambda one: one[0].label)
    texts = Texts.of(rows + embedded([(link.label, kind, text) for link, kind, text in inherited]))
    refused = embedded([(OFF_TOPIC, EXAMPLE, " ".join(example.words)) for example in by_label[OFF_TOPIC]])
    stems = [set[str]() for _ in labels]
    for link in links:
        stems[link.label] |= library.stems[link.need] if link.strength >= INHERITS_WORDS_AT else set()
    own_examples = grouped(example for example in examples if not example.borrowed)
    index = GeneralIndex(
        texts.starts(),
        texts.kinds.tolist(),
        [link.need for link, kind, _ in inherited if kind == INHERITED],
        links,
        [*library.abouts, *[""] * len(refused)],
        list(map(frozenset, stems)),
        library.commonness | dict.fromkeys(example_set.language.text.content_stems(" ".join(names).split()), 1.0),
        [_novelty(example_set, own_examples[label], library) for label in labels],
        [len(own_examples[label]) for label in labels],
        names,
    )
    return index, {
        "centres": own.centres(),
        "masked_centres": own.means(MASKED_EXAMPLE),
        # What the author said must not be answered competes as a need that nothing settles.
        "needs": np.vstack([needs, *(vector for *_, vector in refused)]),
        "texts": texts.vectors,
    }


def nearest_answers(vectors: dict[str, Floats]) -> list[tuple[int, int]]:
    """The pairs of labels that are hard to tell apart, the hardest first."""
    likeness = np.triu(vectors["centres"] @ vectors["centres"].T, 1)
    return sorted(
        ((one, other) for one, other in np.argwhere(likeness >= CONFUSABLE).tolist()), key=lambda pair: -likeness[pair]
    )


def write_index(index: GeneralIndex, vectors: dict[str, Floats], folder: Path) -> None:
    (folder / INDEX).write_bytes(msgspec.json.encode(index, order="deterministic"))
    np.savez(
        folder / VECTORS, allow_pickle=False, **{name: array.astype(np.float16) for name, array in vectors.items()}
    )


def _venue_names(example_set: ExampleSet) -> list[str]:
    """An FAQ often calls the venue by another name than its settings do."""
    venue, text = example_set.venue, example_set.language.text
    written = {row.text for row in venue.answers if not is_builtin(row.id)}
    counts = Counter(name for one in written for name in set(_NAME.findall(one)))
    often = [name for name, count in counts.items() if count >= max(NAMED_IN * len(written), NAMED_AT_LEAST)]
    names = ([word for word in text.words(name) if word not in text.articles] for name in (venue.settings.name, *often))
    return sorted({" ".join(name) for name in names if len(name) > 1 and not example_set.lexicon.find(name)})


def _looked_up(example_set: ExampleSet, label: int, library: LibrarySummary) -> list[int]:
    rows = example_set.rows[example_set.ids[label]]
    forms = {found.form for row in rows for found in placeholders(row.text)}
    return [library.ids.index(need) for form in sorted(forms) for need in NEEDS_BY_FORM.get(form, ())]


def _inherited(
    example_set: ExampleSet,
    labels: Sequence[int],
    links: list[Link],
    lent: list[tuple[int, int]],
    library: LibrarySummary,
) -> Iterator[tuple[Link, int, str]]:
    """The library's own questions, for the needs that an answer surely settles."""
    sure = sorted((link for link in links if link.strength >= INHERITS_QUESTIONS_AT), key=lambda link: -link.strength)
    for link in {(link.label, link.need): link for link in sure[:MOST_NEEDS_INHERITED]}.values():
        profile, questions = example_set.profiles[labels[link.label]], library.questions[link.need]
        if not library.masked[link.need]:
            yield from ((link, INHERITED, one) for one in questions if not is_builtin(profile.id))
        elif profile.needs or (link.label, link.need) in lent:
            yield from ((link, MASKED_EXAMPLE, one) for one in questions)


def _texts(example_set: ExampleSet, label: int, examples: list[TaggedExample]) -> Iterator[tuple[int, str]]:
    answer_id, language = example_set.ids[label], example_set.language
    half = MOST_EXAMPLES // 2
    for example in [*examples[:-half][:: 1 + len(examples) // MOST_EXAMPLES * 2], *examples[-half:]]:
        yield EXAMPLE, " ".join(example.words)
        if example.mentions and example_set.is_general(example):
            yield MASKED_EXAMPLE, as_masked(example.words, [mention.span for mention in example.mentions])
            yield EXAMPLE, " ".join(example_set.varied(example, random.Random(example.text)).words)
    for row in () if is_builtin(answer_id) else example_set.rows[answer_id][:MOST_SENTENCES]:
        if len(parts := parse(row.text or row.child_text)) == 1 and isinstance(written := parts[0], str):
            sentences = [written, *language.search.sentences(written)[:MOST_SENTENCES]]
            yield from ((ANSWER_TEXT, text) for text in map(language.text.plain, sentences) if text)


def _novelty(example_set: ExampleSet, examples: list[TaggedExample], library: LibrarySummary) -> float:
    """With few examples nothing is known of this, so it starts from what is typical."""
    stems = [
        example_set.language.text.content_stems(example.pattern) - library.commonness.keys() for example in examples
    ]
    counts = Counter(stem for own in stems for stem in own)
    novel = sum(any(counts[stem] == 1 for stem in own) for own in stems) if len(stems) > 3 else len(stems) / 2
    return round((novel + 2) / (len(stems) + 4), 2)
