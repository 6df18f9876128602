"""Takes a venue's name for itself out of a sentence. It tells no answer from another, yet an encoder dwells on it."""

import re
from collections.abc import Iterable, Sequence

from foyer.language.text import TextRules


class VenueName:
    def __init__(self, names: Sequence[str], text: TextRules) -> None:
        """`names` are in normal form. The last word of each says what sort of place it is."""
        self._this_venue = text.this_venue
        article, sort = _any_of(text.determiners), _any_of({*(name.split()[-1] for name in names), *text.any_venue})
        name = rf"(?:{article} )?{_any_of(names)}"
        alone = rf"(?=$| {_any_of(text.function_words)}\b)"  # not the "hotel" of "at the hotel bar"
        self._where = re.compile(rf" {_any_of(text.within)} (?:{name}|{article} {sort}){alone}")
        self._itself = re.compile(rf"\b(?:{name}|{_any_of(text.pointing)} {sort})\b(?!')")

    def left_out_of(self, said: str) -> str:
        return self._itself.sub(lambda _: self._this_venue, self._where.sub("", said))


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) or '(?!)'})"
