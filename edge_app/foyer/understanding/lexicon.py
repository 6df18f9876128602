"""Finds the lexicon's entries in a question, by their names as written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from foyer.core.venue import Entry
from foyer.language.language import Language
from foyer.language.text import unaccented

SHORTEST_READING = 3  # letters; a shorter one is that of many a word


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    entries: tuple[Entry, ...]  # more than one where they share a name

    @property
    def span(self) -> range:
        return range(self.start, self.end)


def names_of(entry: Entry) -> list[str]:
    return [entry.name, *entry.also_called]


class Lexicon:
    def __init__(self, entries: Iterable[Entry], language: Language) -> None:
        words = language.text.words
        self.entries = tuple(entries)
        # Keys have no spaces or accents, so that "maker space" finds "makerspace" and "wifi" finds "Wi-Fi".
        self._by_letters: dict[str, list[Entry]] = {}
        self.names = [(tuple(words(name)), entry) for entry in self.entries for name in names_of(entry)]
        self.names += [(tuple(words(entry.say_as)), entry) for entry in self.entries if entry.say_as]
        for name, entry in self.names:
            owners = self._by_letters.setdefault(unaccented("".join(name)), [])
            if entry not in owners[-1:]:
                owners.append(entry)
        variants = [(form, entry) for name, entry in self.names for form in language.grammar.name_forms(name)]
        for variant, entry in variants:
            self._by_letters.setdefault(unaccented("".join(variant)), [entry])
        for name, _ in (*self.names, *variants):
            for typed in language.grammar.typed_forms(name):
                self._by_letters.setdefault(unaccented("".join(typed)), self._by_letters[unaccented("".join(name))])
        self._by_letters.pop("", None)
        self._text = language.text
        self._by_reading: dict[str, list[Entry]] = {}
        for name, entry in self.names:
            # A word may be read otherwise inside a name than alone.
            for reading in {"".join(map(self._text.reading_of, name)), self._text.reading_of("".join(name))}:
                if len(reading) >= SHORTEST_READING and entry not in self._by_reading.get(reading, ()):
                    self._by_reading.setdefault(reading, []).append(entry)
        self._longest = max(map(len, (*self._by_letters, *self._by_reading)), default=0)

    def find(self, question: Sequence[str]) -> list[Mention]:
        """From left to right, taking the longest name at each word."""
        mentions: list[Mention] = []
        start = 0
        while self._by_letters and start < len(question):
            mention = self._longest_at(question, start)
            mentions += [mention] if mention else []
            start = mention.end if mention else start + 1
        return mentions

    def _longest_at(self, question: Sequence[str], start: int) -> Mention | None:
        longest, letters, reading = None, "", ""
        for end in range(start, len(question)):
            letters += unaccented(question[end])
            if len(letters) > self._longest:
                break
            reading += self._text.reading_of(question[end])
            owners = self._by_letters.get(letters)
            if not owners and reading and not self._text.function_words.issuperset(question[start : end + 1]):
                owners = self._by_reading.get(reading)
            if owners:
                longest = Mention(start, end + 1, tuple(owners))
        return longest
