"""The screen's keyboard has no kanji, and Sudachi makes little of kana alone. This gives words their usual spelling."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from foyer.languages.ja.analyser import analysed

KANJI = re.compile("[\u3400-\u9fff]")
SHORTEST_AMONG_KANJI = 3  # kana; where kanji could have been typed, a shorter word was meant as it stands
SURE_AMONG_KANJI = 5  # so many do not come together by chance


class KanaWords:
    """Reads the table `kana` of `words.toml`."""

    def __init__(self, data: Mapping[str, str]) -> None:
        self._data = data
        self._counters = dict(_listed(data["counters"]))

    def respelt(self, run: str, among_kanji: bool) -> Iterator[tuple[int, int, str]]:
        """The run in pieces: where each starts and ends, and how it is written. Long words beat several short ones."""
        ends = [0, *(word.end for word in analysed(run))] if among_kanji else []
        best = [(0, 0, "")] * (len(run) + 1)  # from each letter on: the score, and the first piece's end and spelling
        for start in reversed(range(len(run))):
            best[start] = (best[start + 1][0], start + 1, run[start])
            for end in range(start + 1, min(start + self._longest, len(run)) + 1):
                said = run[start:end]
                counter = self._counters.get(said) if run[start - 1 : start].isdigit() else None
                written = counter or self._spellings.get(said)
                if written and (counter or not among_kanji or _is_a_word(start, end, ends)):
                    best[start] = max(best[start], (best[end][0] + len(said) ** 2 + bool(counter), end, written))
        start = 0
        while start < len(run):
            _, end, written = best[start]
            if written == run[start:end]:
                yield from ((at, at + 1, run[at]) for at in range(start, end))
            else:
                yield start, end, written
            start = end

    @cached_property
    def readings(self) -> dict[str, str]:
        return {written: said for said, written in reversed(self._spellings.items())}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return dict(_listed(self._data["words"])) | {word: word for word in self._data["left_alone"].split()}

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._spellings))


def _is_a_word(start: int, end: int, ends: list[int]) -> bool:
    if end - start < SHORTEST_AMONG_KANJI or start not in ends or end not in ends:
        return False
    return end - start >= SURE_AMONG_KANJI or ends.index(end) == ends.index(start) + 1


def _listed(words: str) -> Iterator[tuple[str, str]]:
    """Each reading with its word. `明日:あした:あす` gives its own, and the rest are the dictionary's."""
    for written, *readings in (word.split(":") for word in words.split()):
        for reading in readings or ["".join(part.reading for part in analysed(written))]:
            yield reading, written
