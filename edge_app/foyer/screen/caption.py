"""Follows the voice through an answer as written, where "£3.50" is one word and the voice says four."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from foyer.core.events import Speaking
from foyer.language.text import TextRules


class Caption:
    def __init__(self, written: str, spoken: str, rules: TextRules) -> None:
        self._written_counts = _align(written, spoken, rules)
        self._said = 0  # spoken words begun so far
        self._sentence_end = 0
        self._between_words = True

    def cues(self, speaking: Speaking) -> list[tuple[int, int]]:
        """For each word of this piece of sound: its time in milliseconds, and how many written words that reaches."""
        if speaking.text:
            self._said, self._between_words = self._sentence_end, True
            self._sentence_end = min(self._said + len(speaking.text.split()), len(self._written_counts))
        cues = []
        for phoneme in speaking.phonemes:
            if phoneme.symbol in ".!?":  # Piper runs some short words together, so the count may have fallen behind
                self._said = self._sentence_end
            elif self._between_words and phoneme.symbol != " ":
                self._said = min(self._said + 1, self._sentence_end)
            else:
                self._between_words = phoneme.symbol == " "
                continue
            self._between_words = False
            if self._said:
                cues.append((round(1000 * phoneme.start_s), self._written_counts[self._said - 1]))
        return cues


def word_spans(written: str, sentences: Sequence[str]) -> Iterator[tuple[int, int] | None]:
    """The words of `written` that each sentence takes up, counted as cues count them. None for one that is not said."""
    words, start = written.casefold().split(), 0
    for own in (sentence.casefold().split() for sentence in sentences):
        at = next((at for at in range(start, len(words)) if own and words[at : at + len(own)] == own), None)
        start = start if at is None else at + len(own)
        yield None if at is None else (at, start)


def _align(written: str, spoken: str, rules: TextRules) -> list[int]:
    """For each spoken word, the number of written words up to and including its own."""
    said, shown = ([tuple(rules.words(word)) for word in text.split()] for text in (spoken, written))
    counts = []
    for _, said_from, said_to, shown_from, shown_to in SequenceMatcher(None, said, shown).get_opcodes():
        length = said_to - said_from
        counts += [shown_from - (-step * (shown_to - shown_from) // length) for step in range(1, length + 1)]
    return counts
