"""Finds which needs of the library each of a venue's answers settles."""

from collections.abc import Sequence

import numpy as np

from foyer.core.venue import Venue
from foyer.understanding.scorers.general import MASKED_EXAMPLE, Floats, Link
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.tagged import grouped
from foyer_models.general.model import need_vectors
from foyer_models.general.summary import LibrarySummary
from foyer_models.general.texts import Texts
from foyer_models.vectors import Embed

MOST_ENTRIES_LINKED = 300
# An answer settles a need more and more surely between these cosines, unless another answer is this much closer.
LINKED_FROM, LINKED_AT, CLOSER_BY = 0.55, 0.8, 0.08
INHERITS_WORDS_AT = 0.5


def find_links(
    example_set: ExampleSet, labels: Sequence[int], texts: Texts, library: LibrarySummary, embed: Embed
) -> list[Link]:
    needs, masked = need_vectors(), np.array(library.masked)
    by_text = texts.vectors @ needs.T * (masked == (texts.kinds == MASKED_EXAMPLE)[:, None])
    nearest = np.zeros((len(labels), len(needs)), np.float32)
    np.maximum.at(nearest, texts.owners, np.where(masked, _only_best(by_text), by_text))
    central = np.where(masked, _only_best(texts.means(MASKED_EXAMPLE) @ needs.T * masked), texts.centres() @ needs.T)
    links = _links(np.maximum(central, (central + 3 * nearest) / 4), example_set, labels, library)
    return links + _entry_links(example_set, labels, library, embed, links)


def _links(closeness: Floats, example_set: ExampleSet, labels: Sequence[int], library: LibrarySummary) -> list[Link]:
    """`closeness` is by label and need."""
    # The way to a ward and the way to a clinic may be two answers, so a need with a name in it has no one winner.
    behind = np.where(library.masked, 0, closeness.max(axis=0) - closeness)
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


def _only_best(closeness: Floats) -> Floats:
    """Needs with a name in them are all alike, so only the nearest counts."""
    return np.where(closeness == closeness.max(axis=1, keepdims=True), closeness, 0)


def _strength(closeness: Floats) -> Floats:
    strength: Floats = np.clip((closeness - LINKED_FROM) / (LINKED_AT - LINKED_FROM), 0, 1)
    return strength
