"""Digits as words, so that "12 ounce" and "twelve ounce" are the same question."""

import re
from collections.abc import Sequence
from functools import lru_cache

LONGEST_CARDINAL_DIGITS = 6
SYMBOLS = {"&": "and", "%": "percent", "£": "pounds", "$": "dollars", "€": "euros", "+": "plus"}

_ORDINAL = re.compile(r"(\d{1,6})(?:st|nd|rd|th)")


@lru_cache(maxsize=4096)
def number_words(token: str) -> tuple[str, ...]:
    """Spells out a lower-case token that holds ASCII digits, such as "101", "2.5", "3rd" or "b12"."""
    from num2words import num2words

    if ordinal := _ORDINAL.fullmatch(token):
        return tuple(re.findall("[a-z]+", num2words(int(ordinal[1]), to="ordinal")))
    said: list[str] = []
    for part in re.findall(r"\d+|\.|[^\W\d]+", token.replace(",", "")):
        if part == ".":
            said.append("point")
        elif not (part.isascii() and part.isdigit()):
            said.append(part)
        else:
            one_by_one = part.startswith("0") or len(part) > LONGEST_CARDINAL_DIGITS
            for number in part if one_by_one else [part]:
                said += re.findall("[a-z]+", num2words(int(number)))
    return tuple(said)


@lru_cache(maxsize=1)
def _numerals() -> dict[tuple[str, ...], str]:
    return {number_words(str(number)): str(number) for number in range(2, 100)}


def with_numerals(sentence: Sequence[str]) -> tuple[str, ...]:
    """Writes small numbers in digits, as a recogniser often does."""
    written: list[str] = []
    for index, word in enumerate(sentence):
        if numeral := index and _numerals().get((sentence[index - 1], word)):
            written[-1] = numeral
        else:
            written.append(_numerals().get((word,), word))
    return tuple(written)
