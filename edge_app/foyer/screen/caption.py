"""Follows the voice through an answer as written, where "£3.50" is one word and the voice says four."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from foyer.core.events import Speaking
from foyer.language.text import KANA_AND_KANJI, TextRules
from foyer.screen.readings import reading

_UNSPACED = re.compile(f"[{KANA_AND_KANJI}]")
_OPENING = "「『（(“¥￥"  # these go with the word after them
_VOWELS = "aeiouAEIOUäɛɔɯɪʊəː"
_NO_VOWEL = re.compile(r"[\W_ぁぃぅぇぉゃゅょっんァィゥェォャュョッン]")


class Words:
    """Cuts a text where its caption moves on: at spaces, and by the rules of any language that has none."""

    def __init__(self, *rules: TextRules) -> None:
        self.rules = next((one for one in rules if not one.has_spaces), rules[0])

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        for run in re.finditer(r"\S+", text):
            tokens = self.rules.tokens(run[0]) if self.has_no_spaces(run[0]) else []
            cuts = {run.start() + len(run[0][: token.start].rstrip(_OPENING)) for token in tokens[1:]}
            yield from pairwise(sorted({*run.span(), *cuts}))

    def split(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.spans(text)]

    def has_no_spaces(self, text: str) -> bool:
        return not self.rules.has_spaces and bool(_UNSPACED.search(text))

    def shown(self, text: str, untranslated: Sequence[str]) -> list[tuple[str, str, bool]]:
        """Each word, the space after it, and whether it is in the default language instead."""
        foreign = [found.span() for part in untranslated for found in re.finditer(re.escape(part), text)]
        return [
            (text[start:end], text[end:following], any(first <= start < last for first, last in foreign))
            for (start, end), (following, _) in pairwise([*self.spans(text), (len(text), 0)])
        ]

    def find(self, written: str, sentences: Sequence[str]) -> Iterator[tuple[int, int] | None]:
        """The words of `written` that each sentence takes up. None for one that is not said."""
        words, start = self.split(written.casefold()), 0
        for own in (self.split(sentence.casefold()) for sentence in sentences):
            at = next((at for at in range(start, len(words)) if own and words[at : at + len(own)] == own), None)
            start = start if at is None else at + len(own)
            yield None if at is None else (at, start)


class Caption:
    def __init__(self, written: str, spoken: str, words: Words) -> None:
        self._words = words
        self._written_counts = _align(written, spoken, words)
        self._said = 0  # spoken words begun so far
        self._sentence_start = self._sentence_end = 0
        self._between_words = True
        # Phonemes show no ends of words in a language with no spaces, so there it is vowels that are counted.
        self._vowels_before: list[int] = []  # each word of this sentence
        self._vowels = 0

    def cues(self, speaking: Speaking) -> list[tuple[int, int]]:
        """For each word of this piece of sound: its time in milliseconds, and how many written words that reaches."""
        if speaking.text:
            self._begin(speaking.text)
        cues = []
        for phoneme in speaking.phonemes:
            if phoneme.symbol in ".!?":  # Piper runs some short words together, so the count may have fallen behind
                self._said, self._between_words = self._sentence_end, False
            elif not (self._follow_vowels if self._vowels_before else self._follow_spaces)(phoneme.symbol):
                continue
            if self._said:
                cues.append((round(1000 * phoneme.start_s), self._written_counts[self._said - 1]))
        return cues

    def _begin(self, sentence: str) -> None:
        words = self._words.split(sentence)
        self._said = self._sentence_start = self._sentence_end
        self._sentence_end = min(self._said + len(words), len(self._written_counts))
        self._between_words, self._vowels, self._vowels_before = True, 0, []
        if self._words.has_no_spaces(sentence):
            vowels = (len(_NO_VOWEL.sub("", reading(word, self._words.rules))) for word in words)
            self._vowels_before = list(accumulate(vowels, initial=0))

    def _follow_spaces(self, symbol: str) -> bool:
        """Whether a word begins."""
        begins, self._between_words = self._between_words and symbol != " ", symbol == " "
        self._said = min(self._said + begins, self._sentence_end)
        return begins

    def _follow_vowels(self, symbol: str) -> bool:
        reached = min(self._sentence_start + bisect_right(self._vowels_before, self._vowels), self._sentence_end)
        begins, self._said = reached > self._said, max(reached, self._said)
        self._vowels += symbol in _VOWELS
        return begins


def _align(written: str, spoken: str, words: Words) -> list[int]:
    """For each spoken word, the number of written words up to and including its own."""
    said, shown = ([tuple(words.rules.words(word)) for word in words.split(text)] for text in (spoken, written))
    counts = []
    for _, said_from, said_to, shown_from, shown_to in SequenceMatcher(None, said, shown).get_opcodes():
        length = said_to - said_from
        counts += [shown_from - (-step * (shown_to - shown_from) // length) for step in range(1, length + 1)]
    return counts
