"""Lays a venue's examples and answers out for the general encoder, and finds which needs each answer settles."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from foyer.core.templates import parse, placeholders
from foyer.core.venue import Venue, is_builtin
from foyer.understanding.model_data import OFF_TOPIC, as_masked
from foyer.understanding.scorers.general import (
    ANSWER_TEXT,
    EXAMPLE,
    INDEX,
    MASKED_EXAMPLE,
    VECTORS,
    Floats,
    GeneralIndex,
    Link,
)
from foyer.understanding.venue_name import VenueName
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.tagged import TaggedExample, grouped
from foyer_models.general.model import need_vectors
from foyer_models.general.summary import LibrarySummary
from foyer_models.vectors import Embed

MOST_EXAMPLES = 40  # of one answer, spread over all that it has, with its latest
TEXT_SHARE = 0.6  # of the answer's own words in its centre, against its examples' mean
MOST_SENTENCES = 6
MOST_ENTRIES_LINKED = 300
# An answer settles a need more and more surely between these cosines, unless another answer is this much closer.
LINKED_FROM, LINKED_AT, CLOSER_BY = 0.55, 0.8, 0.08
INHERITS_WORDS_AT, INHERITS_SHAPES_AT = 0.5, 0.8
CONFUSABLE = 0.88
NEEDS_BY_FORM = {"hours": ("opening_hours", "hours_of"), "events": ("whats_on", "when_is", "events_at")}
NAMED_IN, NAMED_AT_LEAST = 0.2, 4  # of the answers: a name that so many give is the venue's own
_NAME = re.compile(r"(?<=\w )[A-Z][\w']+(?: [A-Z][\w']+)+")


@dataclass(frozen=True)
class _Text:
    label: int
    kind: int
    text: str


def build_index(
    example_set: ExampleSet, examples: Sequence[TaggedExample], library: LibrarySummary, embed: Embed
) -> tuple[GeneralIndex, dict[str, Floats]]:
    """`examples` are those that the bundle keeps. Its labels are theirs, renumbered in order."""
    labels = sorted({example.label for example in examples} - {OFF_TOPIC})
    needs, masked = need_vectors(), np.array(library.masked)
    by_label = grouped(examples)
    texts = [
        _Text(number, kind, text)
        for number, label in enumerate(labels)
        for kind, text in dict.fromkeys(_texts(example_set, label, by_label[label]))
    ]
    names = _venue_names(example_set)
    without_name = VenueName(names, example_set.language.text).left_out_of
    # An answer that looks up hours or events is asked for as the library asks for them, whatever its examples.
    lent = [(number, need) for number, label in enumerate(labels) for need in _looked_up(example_set, label, library)]
    owners = np.array([*(text.label for text in texts), *(number for number, _ in lent)])
    kinds = np.array([*(text.kind for text in texts), *(MASKED_EXAMPLE if masked[n] else EXAMPLE for _, n in lent)])
    vectors = np.vstack([embed([without_name(text.text) for text in texts]), needs[[need for _, need in lent]]])

    def means(kind: int) -> Floats:
        sums = np.zeros((len(labels), vectors.shape[1]), np.float32)
        np.add.at(sums, owners[kinds == kind], vectors[kinds == kind])
        return _unit(sums)

    centres, masked_centres = _unit(means(EXAMPLE) + TEXT_SHARE * means(ANSWER_TEXT)), means(MASKED_EXAMPLE)
    nearest = np.zeros((len(labels), len(needs)), np.float32)
    np.maximum.at(nearest, owners, vectors @ needs.T * (masked == (kinds == MASKED_EXAMPLE)[:, None]))
    central = np.where(masked, masked_centres @ needs.T, centres @ needs.T)
    links = _links(np.maximum(central, (central + 3 * nearest) / 4), example_set, labels, library)
    # A question about a name is all shape, so an answer takes every shape of the needs that it surely settles.
    shapes = [
        (one.label, shape) for one in links if one.strength >= INHERITS_SHAPES_AT for shape in library.shapes[one.need]
    ]
    if shapes:
        owners = np.append(owners, [label for label, _ in shapes])
        kinds = np.append(kinds, [MASKED_EXAMPLE] * len(shapes))
        vectors = np.vstack([vectors, embed([shape for _, shape in shapes])])
    in_order = np.argsort(owners, kind="stable")
    starts, kinds, vectors = (
        np.searchsorted(owners[in_order], range(len(labels) + 1)),
        kinds[in_order],
        vectors[in_order],
    )
    links += _entry_links(example_set, labels, library, embed, links)
    refused = [without_name(" ".join(example.words)) for example in by_label[OFF_TOPIC]]
    stems = [set[str]() for _ in labels]
    for link in links:
        stems[link.label] |= library.stems[link.need] if link.strength >= INHERITS_WORDS_AT else set()
    index = GeneralIndex(
        starts.tolist(),
        kinds.tolist(),
        links,
        [*library.ids, *[""] * len(refused)],
        [*library.abouts, *[""] * len(refused)],
        list(map(frozenset, stems)),
        library.commonness | dict.fromkeys(example_set.language.text.content_stems(" ".join(names).split()), 1.0),
        [_novelty(example_set, by_label[label], library) for label in labels],
        [len(by_label[label]) for label in labels],
        names,
    )
    # What the author said must not be answered competes as a need that nothing settles.
    needs = np.vstack([needs, *([embed(refused)] if refused else [])])
    return index, {"centres": centres, "masked_centres": masked_centres, "needs": needs, "texts": vectors}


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


def _links(closeness: Floats, example_set: ExampleSet, labels: Sequence[int], library: LibrarySummary) -> list[Link]:
    """`closeness` is by label and need."""
    behind = closeness.max(axis=0) - closeness
    # The way to a ward and the way to a clinic may be two answers, which settle one need.
    with_names = closeness * library.masked
    behind[(with_names == with_names.max(axis=1, keepdims=True)) & (with_names >= LINKED_AT)] = 0
    strengths = _strength(closeness) * np.clip(1 - behind / CLOSER_BY, 0, 1)
    numbers = {example_set.ids[label]: number for number, label in enumerate(labels)}
    for ruling in example_set.venue.rulings:
        strengths[:, library.ids.index(ruling.need)] = np.arange(len(labels)) == numbers.get(ruling.id or "")
    return [
        Link(int(need), int(label), round(float(strengths[label, need]), 2))
        for label, need in np.argwhere(strengths > 0.05)
    ]


def _entry_links(
    example_set: ExampleSet, labels: Sequence[int], library: LibrarySummary, embed: Embed, links: list[Link]
) -> list[Link]:
    """ "I'm bursting" is met by the way to the Toilets, where no answer of its own is closer."""
    venue: Venue = example_set.venue
    directions = library.ids.index("directions_to")
    guides = [link.label for link in links if link.need == directions and link.strength >= INHERITS_WORDS_AT]
    by_label, text = grouped(example_set.examples), example_set.language.text
    asked = [
        (
            number,
            at,
            " ".join([*example.words[: mention.start], *text.words(entry.name), *example.words[mention.end :]]),
        )
        for number in guides
        for example in [one for one in by_label[labels[number]] if len(one.mentions) == 1][:1]
        for mention in example.mentions
        for at, entry in enumerate(venue.lexicon)
        if entry.kind in example_set.profiles[labels[number]].needs
    ][:MOST_ENTRIES_LINKED]
    closed = {library.ids.index(ruling.need) for ruling in venue.rulings}
    closed |= {link.need for link in links if link.strength >= INHERITS_WORDS_AT and link.label not in guides}
    needs, masked = need_vectors(), np.array(library.masked)
    closeness = embed([question for *_, question in asked]) @ needs.T * ~masked if asked else []
    best: dict[int, Link] = {}
    for (number, at, _), row in zip(asked, closeness, strict=True):
        link = Link(int(row.argmax()), number, round(float(_strength(row.max())), 2), at)
        if link.need not in closed and link.strength > best.get(link.need, Link(0, 0, INHERITS_WORDS_AT)).strength:
            best[link.need] = link
    return list(best.values())


def _strength(closeness: Floats) -> Floats:
    strength: Floats = np.clip((closeness - LINKED_FROM) / (LINKED_AT - LINKED_FROM), 0, 1)
    return strength


def _novelty(example_set: ExampleSet, examples: list[TaggedExample], library: LibrarySummary) -> float:
    """With few examples nothing is known of this, so it starts from what is typical."""
    stems = [
        example_set.language.text.content_stems(example.pattern) - library.commonness.keys() for example in examples
    ]
    counts = Counter(stem for own in stems for stem in own)
    novel = sum(any(counts[stem] == 1 for stem in own) for own in stems) if len(stems) > 3 else len(stems) / 2
    return round((novel + 2) / (len(stems) + 4), 2)


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return unit
