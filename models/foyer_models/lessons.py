"""An example question, with the lexicon's names found in it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from foyer.understanding.learnt import as_pattern, tagged
from foyer.understanding.lexicon import Mention
from foyer.venue import Entry


@dataclass(frozen=True)
class Lesson:
    """One example, with an entry standing in for each `{kind}`."""

    words: tuple[str, ...]
    mentions: tuple[Mention, ...]
    label: int
    outright: bool  # the author wrote `{kind}`

    @property
    def entries(self) -> list[Entry]:
        return [mention.entries[0] for mention in self.mentions]

    @property
    def pattern(self) -> tuple[str, ...]:
        return as_pattern(self.words, self.mentions)

    @property
    def text(self) -> str:
        return tagged(self.words, self.mentions)


def grouped(lessons: Iterable[Lesson]) -> dict[int, list[Lesson]]:
    by_label = defaultdict(list)
    for lesson in lessons:
        by_label[lesson.label].append(lesson)
    return by_label
