"""Turns what was found into the rows of a venue's tables, with nothing said twice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from foyer.language.text import TextRules
from foyer.search.passages import BLACKED_OUT
from foyer_tools.importing.findings import Findings, Listing, Pair
from foyer_tools.importing.looked_up import KIND, looked_up_answers
from foyer_tools.importing.phrases import letters
from foyer_tools.tables.text import tidy
from foyer_tools.venue_reader.layouts import LAYOUTS, MAX_NAME_LETTERS

WORDS_IN_AN_ID = 3
SHARED_ANSWER_WORDS = 8  # a shorter answer, such as "Yes, it's free", may be the same by chance


@dataclass
class Draft:
    """Its first rows of answers are its pairs, and its rows of the lexicon are its listings, in order."""

    pairs: list[Pair]
    listings: list[Listing]
    answers: list[dict[str, str]] = field(default_factory=list)

    def tables(self) -> dict[str, list[list[str]]]:
        rows = {
            "answers": self.answers,
            "lexicon": [{"kind": KIND, "name": listing.name} | listing.cells for listing in self.listings],
        }
        tables = {}
        for name, layout in LAYOUTS.items():
            own = [column.name for column in layout.columns]
            headings = list(dict.fromkeys([*own, *(column for row in rows.get(name, ()) for column in row)]))
            tables[name] = [
                headings,
                *([_storable(row.get(column, "")) for column in headings] for row in rows.get(name, ())),
            ]
        return tables


def draft_of(pairs: list[Pair], listings: list[Listing], headings: dict[str, str], rules: TextRules) -> Draft:
    looked_up = list(looked_up_answers(listings, headings))
    ids = dict.fromkeys((answer.id for answer in looked_up), 1)
    answers = [
        {
            "id": _new_id(pair.question, ids, rules),
            "answer": _literal(pair.answer),
            "questions": _literal("\n".join(_as_lines(pair.question))),
            "topic": " ".join(pair.topic.split())[:MAX_NAME_LETTERS],
        }
        for pair in pairs
    ]
    answers += [
        {"id": answer.id, "answer": answer.answer, "questions": "\n".join(answer.questions), "topic": answer.topic}
        for answer in looked_up
    ]
    return Draft(pairs, listings, answers)


def distinct_pairs(findings: Findings) -> list[Pair]:
    by_question: dict[str, list[Pair]] = {}
    for pair in findings.pairs:
        if BLACKED_OUT in pair.question + pair.answer:
            findings.leave_out(pair.place, "has words that are blacked out or cannot be seen", whole(pair))
        elif not tidy(pair.answer) or not letters(pair.question):
            findings.leave_out(
                pair.place, "has no answer" if letters(pair.question) else "has no question", whole(pair)
            )
        else:
            by_question.setdefault(letters(pair.question), []).append(pair)
    by_answer: dict[object, Pair] = {}
    for pair in (pair for same in by_question.values() for pair in _told_apart(same, findings)):
        key = pair.answer if len(pair.answer.split()) >= SHARED_ANSWER_WORDS else pair
        first = by_answer.get(key)
        by_answer[key] = replace(first, question=f"{first.question}\n{pair.question}") if first else pair
    return list(by_answer.values())


def _told_apart(same: list[Pair], findings: Findings) -> list[Pair]:
    """ "How much is it?" may rightly have one answer under Swimming and another under Gym."""
    by_answer = {" ".join(pair.answer.casefold().split()).rstrip("."): pair for pair in reversed(same)}
    by_topic: dict[str, Pair] = {}
    firsts = set(by_answer.values())
    for pair in (pair for pair in same if pair in firsts):
        if (
            by_topic.setdefault(pair.topic if pair.place.source == same[0].place.source else same[0].topic, pair)
            != pair
        ):
            findings.leave_out(pair.place, "has another answer already, which was kept", whole(pair))
    if len(by_topic) == 1:
        return list(by_topic.values())
    return [replace(pair, question=f"{topic}: {pair.question}") if topic else pair for topic, pair in by_topic.items()]


def distinct_listings(findings: Findings) -> list[Listing]:
    """Two lists may each give some of a department's facts. Toilets may be on several floors."""
    by_name: dict[str, Listing] = {}
    for listing in findings.listings:
        if BLACKED_OUT in (text := whole(listing)):
            findings.leave_out(listing.place, "has words that are blacked out or cannot be seen", text)
            continue
        first = by_name.setdefault(key := _name_key(listing.name), listing)
        differing = {column for column, cell in listing.cells.items() if first.cells.get(column, cell) != cell}
        cells = first.cells | listing.cells
        if differing <= {"also_called", *["floor"] * (listing.place.source == first.place.source)}:
            for column in differing:
                cells[column] = "; ".join(dict.fromkeys([*first.cells[column].split("; "), listing.cells[column]]))
            by_name[key] = replace(first, cells=cells)
        else:
            findings.leave_out(listing.place, "is listed already with other details, which were kept", text)
    return list(by_name.values())


def _name_key(name: str) -> str:
    """Room 1.12 is not Room 11.2."""
    return name.casefold() if any(map(str.isdigit, name)) else letters(name)


def whole(found: Pair | Listing) -> str:
    if isinstance(found, Pair):
        return f"{found.question}\n{found.answer}"
    return ", ".join([found.name, *found.cells.values()])


def _new_id(question: str, used: dict[str, int], rules: TextRules) -> str:
    words = rules.words(question.partition("\n")[0][:MAX_NAME_LETTERS])
    telling = [word for word in words if rules.is_content(word) and word not in rules.function_words] or words
    stem = made = "_".join(telling[:WORDS_IN_AN_ID]).replace("'", "")[:60] or "answer"
    while made in used:
        used[stem] += 1
        made = f"{stem}_{used[stem]}"
    used[made] = 1
    return made


def _as_lines(questions: str) -> Iterator[str]:
    """A cell of one line is read as several questions wherever it has a semicolon, a bar or a question mark."""
    for question in questions.splitlines():
        yield from [f"{question.partition('? ')[0]}?"] * ("? " in question)
        yield re.sub(r" ?[;|]", ",", question)


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _storable(cell: str) -> str:
    return tidy(re.sub("[\ue000-\uf8ff\uffff]", "", cell))
