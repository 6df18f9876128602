"""Japanese has no spaces, so Sudachi finds its words. Numbers, their counters and a few listed words are cut alike
wherever they stand, so that the data can rely on them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from foyer.language.text import Key, TextRules, word_set
from foyer.languages.ja.analyser import analysed, in_hiragana
from foyer.languages.ja.kana import KANJI, KanaWords

_FIGURES = {letter: number for number, letter in enumerate("〇一二三四五六七八九")} | {"零": 0}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_NUMBER = re.compile(f"[{''.join([*_FIGURES, *_POWERS])}万]+")
_LATIN = re.compile(r"[a-z0-9][a-z0-9.,']*")
_KANA = re.compile("[ぁ-ゖァ-ヶー]+")
_HIRAGANA = re.compile("[ぁ-ゖー]+")
# A class and a look behind are passed over, since nothing may be put inside them.
_LETTER_OF_A_PATTERN = re.compile(r"\\.|\(\?<[=!][^)]*\)|(\[[^\]]*\])|([ぁ-ヿ々\u3400-\u9fff])")


class JapaneseText(TextRules):
    has_spaces = False

    def __init__(self, data: Mapping[str, Any], stemmer: str, numbers: str) -> None:
        super().__init__(data, stemmer, numbers)
        self._kana = KanaWords(data["kana"])
        self._counted = re.compile(rf"(\d[\d.,]*|{_NUMBER.pattern})({data['counters']})")
        self._whole, self._apart = re.compile(data["whole"]), re.compile(data["apart"])
        self._after_a_thing = word_set(data["after_a_thing"])
        self._readings = lru_cache(maxsize=16384)(self._read)
        self._is_noun = lru_cache(maxsize=4096)(_is_noun)

    def length(self, text: str) -> int:
        return (len(self.words(text)) + 2) // 2  # half of them are particles and endings

    def vocabulary(self, listed: str) -> frozenset[str]:
        """Whole phrases may be listed."""
        return word_set(listed).union(*map(self.words, listed.split()))

    def patterns(self, written: Mapping[Key, str]) -> Mapping[Key, str]:
        """They are written with no spaces, and fit wherever the words were cut."""

        def loosened(found: re.Match[str]) -> str:
            return rf"(?:\ ?{found[0]})" if found[2] or not (found[1] or "").isascii() else found[0]

        return {key: _LETTER_OF_A_PATTERN.sub(loosened, pattern) for key, pattern in written.items()}

    def reading_of(self, word: str) -> str:
        return self._readings(word)

    def is_a_letter(self, word: str) -> bool:
        return len(word) == 1 and word.isascii()

    def qualifies(self, words: Sequence[str], start: int, name: range) -> bool:
        return all(map(self._is_noun, words[start : name.start]))

    def things(self, words: Sequence[str]) -> Iterator[range]:
        """Nouns that a particle marks as what the question is about."""
        for end, particle in enumerate(words):
            start = end
            while particle in self._after_a_thing and start and self._is_noun(words[start - 1]):
                start -= 1
            if start < end and self._not_things.isdisjoint(words[start:end]):
                yield range(start, end)

    def spell(self, number: int, ordinal: bool = False) -> tuple[str, ...]:
        return (*super().spell(number), *["番目"] * ordinal)

    def _split(self, folded: str) -> Iterator[tuple[int, int, str]]:
        among_kanji = bool(KANJI.search(folded))
        for offset, stop, run in super()._split(folded):
            if run.isascii():
                yield offset, stop, run
                continue
            pieces = list(self._kana.respelt(run, among_kanji))
            text = "".join(written for _, _, written in pieces)
            spans = [(offset + start, offset + end) for start, end, written in pieces for _ in written]
            for start, end in pairwise(self._cuts(text)):
                yield spans[start][0], spans[end - 1][1], text[start:end]

    def _cuts(self, text: str) -> list[int]:
        cuts = {0, len(text), *(word.end for word in analysed(text))}

        def keep_whole(start: int, end: int) -> None:
            cuts.difference_update(range(start, end))
            cuts.update((start, end))

        for found in (*_LATIN.finditer(text), *self._apart.finditer(text)):
            keep_whole(*found.span())
        for found in self._counted.finditer(text):
            if found[1].isascii() or cuts.issuperset(found.span()):  # not the 四日 of 四日市
                keep_whole(*found.span(1))
                keep_whole(*found.span(2))
        for found in self._whole.finditer(text):
            if cuts.issuperset(found.span()):
                keep_whole(*found.span())
        return sorted(cuts)

    def _spelt(self, written: str) -> Sequence[str]:
        is_in_figures = len(written) > 1 and all(letter in _FIGURES for letter in written)  # 二〇一
        return super()._spelt("".join(str(_FIGURES[letter]) for letter in written) if is_in_figures else written)

    def _stem(self, word: str) -> str:
        if _NUMBER.fullmatch(word):
            return str(_value(word))
        return word if word.isascii() else "".join(part.dictionary_form for part in analysed(word))

    def _read(self, word: str) -> str:
        if word.isascii() or _KANA.fullmatch(word):
            return in_hiragana(word)
        if _NUMBER.fullmatch(word):
            from num2words import num2words

            return str(num2words(_value(word), lang="ja", reading=True))
        return self._kana.readings.get(word) or "".join(part.reading for part in analysed(word))


def _is_noun(word: str) -> bool:
    """Kana that no list has are too often cut in the wrong place."""
    return bool(word) and not _HIRAGANA.fullmatch(word) and analysed(word)[0].is_noun


def _value(number: str) -> int:
    """Such as 百一."""
    total = part = figures = 0
    for letter in number[:16]:
        if letter in _FIGURES:
            figures = figures * 10 + _FIGURES[letter]
        elif letter in _POWERS:
            part, figures = part + (figures or 1) * _POWERS[letter], 0
        else:
            total, part, figures = total + (part + figures or 1) * 10_000, 0, 0
    return total + part + figures
