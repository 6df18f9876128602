"""Cuts a document into passages that are short enough to say aloud."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from foyer.language.search_rules import SearchRules
from foyer.language.text import FULL_STOPS, QUESTION_MARKS, TextRules

PASSAGE_WORDS = 40  # about a quarter of a minute
LONGEST_SENTENCE_WORDS = 70
LABEL_WORDS = 2
LONGEST_HEADING_CHARACTERS = 150
LONGEST_WORD_CHARACTERS = 200
LONGEST_PHRASE_CHARACTERS = 80  # in a language with no spaces
MINOR_HEADING = 7  # the level of a bold line, a question or a caption
BLACKED_OUT = "█"  # stands for words that cannot be read
_OVERLONG_LATIN = re.compile(rf"([!-~]{{{LONGEST_WORD_CHARACTERS}}})[!-~]+")
_PHRASE = re.compile(rf"[^、，；：]{{1,{LONGEST_PHRASE_CHARACTERS}}}[、，；：]?|.")


@dataclass(frozen=True)
class Block:
    """A paragraph, a list, a table's row or a heading."""

    text: str
    level: int = 0  # of a heading, from 1; 0 for the rest
    cells: tuple[str, ...] = ()  # of a table's row
    columns: tuple[str, ...] = ()  # each cell's heading, which may be empty


@dataclass(frozen=True)
class Excerpt:
    heading: str
    text: str

    @property
    def in_context(self) -> str:
        """What is matched by meaning: "It is returned within a week" says little without its heading."""
        return f"{self.heading}: {self.text}" if self.heading else self.text


@dataclass(frozen=True)
class Document:
    title: str
    excerpts: tuple[Excerpt, ...]


def cut(blocks: Iterable[Block], title: str, rules: SearchRules) -> Document:
    """`title` serves where the document does not open with a heading."""
    headings: dict[int, str] = {}
    excerpts: list[Excerpt] = []
    for position, block in enumerate(blocks):
        text = _tidied(block.text, rules.text)
        if len(text) <= LONGEST_HEADING_CHARACTERS and (level := block.level or _level_as_question(text, rules)):
            text = " ".join(text.replace(BLACKED_OUT, "").split())
            title = text if position == 0 and block.level == 1 else title
            headings = {above: heading for above, heading in headings.items() if above < level} | {level: text}
        else:
            heading = ", ".join(list(headings.values())[-2:] if len(headings) > 2 else list(headings.values())[-1:])
            excerpts += [Excerpt(heading, part) for part in _parts(text, rules) if _says_something(part, rules.text)]
    return Document(title, tuple(excerpts))


def is_title(text: str) -> bool:
    """Whether a bold or large line names what follows, and is not itself a fact, such as "Entry £5"."""
    return text.endswith(QUESTION_MARKS) or not (
        text.endswith(tuple(FULL_STOPS)) or re.search(r"[£$€@]|\d[:.]\d\d|\d ?[ap]m|\d{5}", text)
    )


def _tidied(text: str, rules: TextRules) -> str:
    if rules.has_spaces:
        return " ".join(word[:LONGEST_WORD_CHARACTERS] for word in text.split())
    return _OVERLONG_LATIN.sub(r"\1", " ".join(text.split()))


def _says_something(text: str, rules: TextRules) -> bool:
    """A stray "Contact us" would match its own words perfectly, and tell the visitor nothing."""
    is_label = rules.length(text) <= LABEL_WORDS and text[-1:].isalpha() and not any(map(str.isdigit, text))
    return any(map(str.isalpha, text)) and not is_label


def _level_as_question(text: str, rules: SearchRules) -> int:
    """In a list of questions and answers, a question heads its answer and is no answer itself."""
    return MINOR_HEADING if rules.is_a_question(text) and len(rules.sentences(text)) == 1 else 0


def _parts(paragraph: str, rules: SearchRules) -> Iterator[str]:
    text, part, length = rules.text, list[str](), 0
    for sentence in rules.sentences(paragraph):
        if BLACKED_OUT in sentence:  # what is left of it could mislead
            continue
        clauses = map(" ".join, _within_limit(sentence.split())) if text.has_spaces else _phrases(sentence, text)
        for clause in filter(None, clauses):
            if (added := text.length(clause)) + length > PASSAGE_WORDS and part:
                yield text.joined(part).strip()
                part, length = [], 0
            part.append(clause)
            length += added
    yield text.joined(part).strip()


def _phrases(sentence: str, rules: TextRules) -> list[str]:
    """Of a sentence with no spaces, if it is too long to be kept whole."""
    phrases = _PHRASE.findall(sentence)
    return phrases if len(phrases) > 1 and sum(map(rules.length, phrases)) > LONGEST_SENTENCE_WORDS else [sentence]


def _within_limit(sentence: list[str]) -> Iterator[list[str]]:
    start = 0
    while len(sentence) - start > LONGEST_SENTENCE_WORDS:
        ends = range(start + PASSAGE_WORDS // 2, start + LONGEST_SENTENCE_WORDS)
        end = next((end for end in reversed(ends) if sentence[end - 1][-1] in ",;:"), start + PASSAGE_WORDS)
        yield sentence[start:end]
        start = end
    yield sentence[start:]
