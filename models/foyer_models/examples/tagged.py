"""An example question, with the lexicon's names found in it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from foyer.core.venue import Entry
from foyer.understanding.lexicon import Mention
from foyer.understanding.model_data import as_pattern


@dataclass(frozen=True)
class TaggedExample:
    """One example, with an entry standing in for each `{kind}`."""

    words: tuple[str, ...]
    mentions: tuple[Mention, ...]
    label: int
    outright: bool  # the author wrote `{kind}`
    text: str  # what the classifier reads
    borrowed: bool = False  # its words are in another of the venue's languages

    @property
    def entries(self) -> list[Entry]:
        return [mention.entries[0] for mention in self.mentions]

    @property
    def pattern(self) -> tuple[str, ...]:
        return as_pattern(self.words, self.mentions)


def grouped(examples: Iterable[TaggedExample]) -> dict[int, list[TaggedExample]]:
    by_label = defaultdict(list)
    for example in examples:
        by_label[example.label].append(example)
    return by_label
