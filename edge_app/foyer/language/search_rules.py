"""What search needs of a language: which words carry a question, what reply it wants, and where sentences end."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from foyer.language.text import QUESTION_MARKS, TextRules, word_set

ABBREVIATION_LETTERS = 8


class SearchRules:
    """Reads `search.toml`."""

    def __init__(self, data: Mapping[str, Any], text: TextRules) -> None:
        self.text = text
        self._personal, self._asking = word_set(data["personal"]), word_set(data["asking"])
        self._empty = self._personal | text.vocabulary(data["empty"])
        self._asks_anywhere: bool = data.get("asking_anywhere", False)
        self._only_ask = word_set(data["only_ask"])
        self._patterns = text.patterns(data["patterns"])
        self._wants = [text.patterns(want) for want in data["wants"]]

    def key_words(self, question: Sequence[str]) -> list[str]:
        """The words that a passage should share with a question, less those that only ask for a price or a time."""
        asked = re.sub(self._patterns["not_key"], "", " ".join(question))
        kept = [re.sub(self._patterns["possessive"], "", word) for word in asked.split() if word not in self._empty]
        return list(dict.fromkeys([word for word in kept if word not in self._only_ask] or kept))

    def is_a_remark(self, question: Sequence[str]) -> bool:
        """Whether it asks for nothing, as "my dog is brown" does. Speech has no question marks to go by."""
        said = " ".join(question)
        asks = self._asking.intersection(question) or re.search(self._patterns["requests"], said)
        return bool(re.search(self._patterns["states"], said)) and not asks

    def could_answer(self, question: Sequence[str], passage: str) -> bool:
        """A question about a price, a time, a count, a person or a place is not answered by a passage that has none."""
        asked, patterns = " ".join(question), self._patterns
        if re.match(patterns["asks_who"], asked) and not re.search(patterns["has_a_name"], passage):
            return False
        if re.match(patterns["asks_where"], asked) and (sought := self.key_words(question)):
            return any(
                self.text.stem(word) == self.text.stem(sought[-1])
                and re.match(patterns["places_it"], passage[end:].lower())
                for word, end in self._words_and_ends(passage)
            )
        return all(re.search(want["held"], passage.lower()) for want in self._wants if re.search(want["asked"], asked))

    def is_about_the_world(self, question: Sequence[str]) -> bool:
        """Whether it is a question for an encyclopedia, and not one about the visitor, the venue or today."""
        rest = re.sub(self._patterns["impersonal_opening"], "", " ".join(question)).split()
        opening = question if self._asks_anywhere else question[:1]
        return not self._asking.isdisjoint(opening) and not self._personal.intersection(rest)

    def names_subject(self, question: Sequence[str], subject: Sequence[str]) -> bool:
        """Not as in "where is the pharmacy?", which means one nearby."""
        asked, name = list(map(self.text.stem, question)), list(map(self.text.stem, subject))
        starts = [start for start in range(len(asked)) if asked[start : start + len(name)] == name]
        nearby = (re.search(self._patterns["before_one_nearby"], " ".join(question[:start])) for start in starts)
        return bool(starts) and not (len(name) == 1 and any(nearby))

    def stands_alone(self, sentence: str) -> bool:
        """Whether it makes sense without the sentence before."""
        return not re.search(self._patterns["leans_back"], sentence)

    def is_a_question(self, sentence: str) -> bool:
        unmarked = self._patterns.get("unmarked_question")
        return sentence.endswith(QUESTION_MARKS) or bool(unmarked and re.search(unmarked, sentence))

    def sentences(self, paragraph: str) -> list[str]:
        found, start = [], 0
        for end in re.finditer(self._patterns["sentence_end"], paragraph):
            before = paragraph[max(0, end.start() - ABBREVIATION_LETTERS) : end.start()]
            if end[0][0] != "." or not re.search(self._patterns["abbreviation"], before):
                found.append(paragraph[start : end.end()].rstrip())
                start = end.end()
        return [*found, paragraph[start:]]

    def _words_and_ends(self, passage: str) -> Iterator[tuple[str, int]]:
        if self.text.has_spaces:  # "café's" then has "café" in it
            return ((self.text.plain(word[0]), word.end()) for word in re.finditer(r"\w+", passage))
        return ((token.word, token.end) for token in self.text.tokens(passage))
