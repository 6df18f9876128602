"""Turns written English into the words that a person would say."""

import re
from collections.abc import Iterable

from num2words import num2words

from foyer.venue import Entry


class SpokenForm:
    def __init__(self, lexicon: Iterable[Entry] = ()) -> None:
        self._say_as = {entry.name: entry.say_as for entry in lexicon if entry.say_as}

    def __call__(self, text: str) -> str:
        for name, said in self._say_as.items():
            text = text.replace(name, said)
        text = re.sub(r"\[\[[^\[\]]*\]\]|[*_`]", "", text)
        text = re.sub(r"\d{1,9}", lambda number: num2words(int(number[0])), text)
        return " ".join(text.split()) if any(map(str.isalpha, text)) else ""


def sentences(spoken: str) -> list[str]:
    """Splits spoken text, in which a full stop no longer marks an abbreviation or a decimal."""
    return [sentence for sentence in re.split(r"(?<=[.?!])\s+", spoken.strip()) if any(map(str.isalnum, sentence))]
