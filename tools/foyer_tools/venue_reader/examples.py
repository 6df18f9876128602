"""Gathers the example questions from `answers`, `questions` and the built-in answers."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from foyer.core.venue import Answer, Example, is_builtin
from foyer.language.text import TextRules
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.venue_reader.layouts import MAX_EXAMPLES, MAX_QUESTION_LETTERS

MAX_SUGGESTIONS = 2_000  # each compares against every id

_BULLET = re.compile(r"^(?:[•·▪◦・] ?|[-*–] |\d{1,2}[.)] )")
_BREAK_IN_A_LINE = re.compile(r"[|;｜；]|(?<=\?),? |(?<=？)")


def read_examples(
    tables: Mapping[str, list[Row]],
    answers: dict[Place, Answer],
    inherited: dict[Answer, tuple[Example, ...]],
    rules: TextRules,
    problems: Problems,
) -> tuple[list[tuple[Place, Example]], list[Example]]:
    """The author's examples, and the built-in ones that the author has not claimed."""
    ids = {answer.id.casefold(): answer.id for answer in (*inherited, *answers.values())}
    advice = cache(lambda written: suggestion(written, ids.values(), "correct it, or add that answer"))
    by_words: dict[str, dict[str | None, tuple[Place, Example]]] = {}
    for count, (row, text) in enumerate(_written(tables, problems), 1):
        answer_id = ids.get(row["id"].replace("\n", " ").casefold())
        if count > MAX_EXAMPLES:
            problems.error(row.place, f"the example questions pass the limit of {MAX_EXAMPLES:,}")
            return [], []
        if row["id"] and not answer_id:
            if answers and "question" in row.cells:
                hint = advice(row["id"]) if problems.count < MAX_SUGGESTIONS else ""
                problems.error(row.place, f"no answer has the id {quoted(row['id'])}{hint}")
        elif len(text) > MAX_QUESTION_LETTERS:
            problems.error(row.place, f"a question is longer than the limit of {MAX_QUESTION_LETTERS:,} letters")
        elif key := rules.plain(text.replace("{", "{slot ")):
            by_words.setdefault(key, {}).setdefault(answer_id, (row.place, Example(text, answer_id)))
        else:
            problems.warn(row.place, f"the question {quoted(text)} has no words, and is left out")
    own = [next(iter(uses.values())) for uses in by_words.values() if _has_one_answer(uses, problems)]
    return own, [
        example for examples in inherited.values() for example in examples if rules.plain(example.text) not in by_words
    ]


def _written(tables: Mapping[str, list[Row]], problems: Problems) -> Iterator[tuple[Row, str]]:
    for row in tables["answers"]:
        cell = row["questions"] if row["id"] else ""
        for line in cell.split("\n") if "\n" in cell else _BREAK_IN_A_LINE.split(cell):
            if text := _BULLET.sub("", line.strip()):
                yield row, text
    for row in tables["questions"]:
        if not row["question"] and not row.translations:
            problems.warn(row.place, f"has the id {quoted(row['id'])} and no question")
        for text in row["question"].splitlines():
            yield row, text


def _has_one_answer(uses: dict[str | None, tuple[Place, Example]], problems: Problems) -> bool:
    (first_place, first), *others = uses.values()
    for place, example in others:
        both = " and ".join(quoted(use.id) if use.id else "no answer" for use in (example, first))
        cause = f"the question {quoted(example.text)} is given to both {both} ({first_place})"
        problems.warn(place, f"{cause}, so it teaches neither; keep one")
    return not others


def find_untaught(answers: dict[Place, Answer], taught: set[str | None], are_whole: bool, problems: Problems) -> None:
    own = {answer.id: place for place, answer in reversed(answers.items()) if not is_builtin(answer.id)}
    report = problems.error if taught.isdisjoint(own) else problems.warn
    if taught.isdisjoint(own) and not are_whole:
        return  # they may be in a table that could not be read
    for answer_id in own.keys() - taught:
        report(own[answer_id], f"{quoted(answer_id)} has no example questions of its own; add some ways of asking")
