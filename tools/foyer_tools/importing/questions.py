"""Decides which of a document's blocks are questions, and cuts apart those that share a block with an answer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from foyer.language.search_rules import SearchRules
from foyer.search.passages import MINOR_HEADING, Block
from foyer_tools.importing import phrases
from foyer_tools.importing.phrases import bare_answer, bare_question, is_question, letters

LONGEST_LABEL_WORDS = 4

_LABELLED_PROSE = re.compile(r"([A-Z][^:.?!\d]{2,40}?)(?::| [–—-]) ((?:\S+ ){3}.*[.!])")
_AFTER_QUESTION = re.compile(r"(?<=\?)(?: ?[-–—:])? ")
_PAGE_NUMBER = re.compile(r"(?<=[ .…,?])[ .…,]{0,200}\d{1,3}\.?$")


@dataclass(frozen=True)
class Part:
    role: Literal["question", "heading", "prose"]
    text: str
    level: int = MINOR_HEADING


def parts_of(blocks: Sequence[Block], rules: SearchRules) -> list[Part]:
    marked = _with_title_as_heading(_without_contents([part for block in blocks for part in _marked(block)]))
    is_styled = sum(part.role == "question" for part in marked) > 1
    parts: list[Part] = []
    for part, following in zip(marked, [*marked[1:], None], strict=False):
        if part.role != "prose":
            parts.append(part)
        elif phrases.ANSWER_LABEL.match(part.text) and (not parts or parts[-1].role != "prose" or not is_styled):
            parts[-1:] = [replace(last, role="question") for last in parts[-1:]]
            parts += _unstyled(bare_answer(part.text), rules, is_styled=True, opens_answer=True)
        else:
            opens_answer = bool(parts) and parts[-1].role == "question" and is_styled
            found = list(_unstyled(part.text, rules, is_styled=is_styled, opens_answer=opens_answer))
            is_over_question = following and (following.role == "question" or is_question(following.text))
            is_capitals = part.text.isupper() and len(part.text.split()) <= LONGEST_LABEL_WORDS
            parts += [Part("heading", part.text)] if is_capitals and is_over_question and not opens_answer else found
    if not any(part.role == "question" for part in parts):
        parts = [found for part in parts for found in _by_label(part)]
    return parts


def _marked(block: Block) -> Iterator[Part]:
    """By its style, or by a label such as Q:."""
    if block.cells:
        yield Part("prose", block.text)
        return
    for piece in filter(None, map(str.strip, phrases.BEFORE_QUESTION_LABEL.split(block.text))):
        if phrases.QUESTION_LABEL.match(piece):
            question, *answer = phrases.BEFORE_ANSWER_LABEL.split(piece, maxsplit=1)
            if not answer and not is_question(bare_question(question)):
                question, *answer = re.split(r"(?<=\?) (?=[^?]*$)", question, maxsplit=1)
            yield Part("question", bare_question(question), block.level or MINOR_HEADING)
            yield from (Part("prose", text) for text in answer)
        elif block.level and not phrases.ANSWER_LABEL.match(piece):
            text = bare_question(piece) or piece
            yield Part("question" if is_question(text) or "? " in text else "heading", text, block.level)
        else:
            yield Part("prose", piece)


def _with_title_as_heading(parts: list[Part]) -> list[Part]:
    """A title such as "How can we help?" stands over the questions, and is not one."""
    levels = Counter(part.level for part in parts if part.role == "question")
    usual = max(levels, key=levels.__getitem__, default=0)
    return [
        replace(part, role="heading")
        if part.role == "question" and part.level == 1 < usual and levels[1] == 1 and levels[usual] > 1
        else part
        for part in parts
    ]


def _unstyled(text: str, rules: SearchRules, *, is_styled: bool, opens_answer: bool) -> Iterator[Part]:
    """Where the other questions are styled, a plain one must be unmistakable, or it is part of an answer."""
    bare = bare_question(text)
    if opens_answer:
        yield Part("prose", text)
    elif is_question(bare) and bare.count("?") <= 2 and _is_visitors(bare, is_styled) and _is_all_question(bare, rules):
        yield Part("question", bare)
    elif "?" not in text:
        yield Part("prose", text)
    else:
        found: list[Part] = []
        for sentence in (part for whole in rules.sentences(bare) for part in _AFTER_QUESTION.split(whole)):
            asked = bare_question(sentence)
            is_first = not found
            is_asked = asked.endswith("?") and is_question(asked) and _is_visitors(asked, is_styled or not is_first)
            if is_asked and (is_first or not is_styled):
                found[-1:] = [replace(last, text=re.sub(r" \d{1,3}\.$", "", last.text)) for last in found[-1:]]
                found.append(Part("question", asked))
            elif found and found[-1].role == "prose":
                found[-1] = Part("prose", f"{found[-1].text} {sentence}")
            else:
                found.append(Part("prose", bare_answer(sentence) if found else sentence))
        yield from found if any(part.role == "question" for part in found) else [Part("prose", text)]


def _is_all_question(text: str, rules: SearchRules) -> bool:
    """Such as "I've lost my card. What now?", and not the end of one answer with the next question."""
    return all(
        sentence.endswith("?") or phrases.OPENS_PROBLEM.match(sentence) for sentence in rules.sentences(text)[:-1]
    )


def _is_visitors(question: str, is_strict: bool) -> bool:
    """The venue asks questions too: "Why not stay for lunch?"."""
    if phrases.IN_FIRST_PERSON.search(question):
        return True
    if not is_strict:
        return not phrases.RHETORICAL.match(question) or len(question.split()) == 1
    is_marked = "?" in question or question.startswith(("Wh", "How"))
    return is_marked and bool(phrases.OPENS_QUESTION.match(question)) and not phrases.RHETORICAL.match(question)


def _by_label(part: Part) -> Iterator[Part]:
    """Such as "Parking: there are forty spaces behind the hall." """
    found = _LABELLED_PROSE.fullmatch(part.text) if part.role == "prose" else None
    if found and len(found[1].split()) <= LONGEST_LABEL_WORDS and not phrases.ASIDE_LABEL.search(found[1]):
        yield from (Part("question", found[1]), Part("prose", found[2]))
    else:
        yield part


def _without_contents(parts: list[Part]) -> list[Part]:
    """Drops each run of questions and headings that all come again further down."""
    entries = [bare_question(_PAGE_NUMBER.sub("", part.text)) for part in parts]
    asks = [
        False,
        *(part.role == "question" or is_question(entry) for part, entry in zip(parts, entries, strict=True)),
        False,
    ]
    keys = [
        letters(entry) * (asked or part.role == "heading")
        for part, entry, asked in zip(parts, entries, asks[1:], strict=False)
    ]
    last = {key: at for at, key in enumerate(keys)}
    repeats = [False, *(bool(key) and last[key] > at for at, key in enumerate(keys)), False]
    return [
        part
        for at, part in enumerate(parts, 1)
        if not (repeats[at] and ((repeats[at - 1] and asks[at - 1]) or (repeats[at + 1] and asks[at])))
    ]
