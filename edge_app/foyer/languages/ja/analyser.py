"""The one Sudachi dictionary, loaded by the first Japanese word."""

from collections.abc import Iterator
from functools import cache
from threading import Lock
from typing import Any, NamedTuple

MOST_LETTERS = 4000  # at a time; Sudachi refuses much more
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_analysing = Lock()  # one analyser is not safe across threads


class Morpheme(NamedTuple):
    end: int
    dictionary_form: str
    reading: str  # in hiragana
    is_noun: bool  # one that names something: no pronoun, number or word of time


def in_hiragana(text: str) -> str:
    return text.translate(_HIRAGANA)


def analysed(text: str) -> list[Morpheme]:
    with _analysing:
        return [one for start in range(0, len(text), MOST_LETTERS) for one in _morphemes(text, start)]


def _morphemes(text: str, start: int) -> Iterator[Morpheme]:
    for word in _analyser().tokenize(text[start : start + MOST_LETTERS]):
        part, sort, use, *_ = word.part_of_speech()
        is_noun = part == "名詞" and sort != "数詞" and use != "副詞可能"
        reading = in_hiragana(word.reading_form() or word.surface())
        yield Morpheme(start + word.end(), word.normalized_form(), reading, is_noun)


@cache
def _analyser() -> Any:
    from sudachipy import Dictionary, SplitMode

    return Dictionary().tokenizer(SplitMode.B)
