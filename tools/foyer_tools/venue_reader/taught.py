"""Adds what staff taught in the studio, from the tables under `studio/`. The author's own tables always win."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rapidfuzz.distance import OSA

from foyer.core.templates import fold
from foyer.core.venue import Answer, Entry, Example, code_of
from foyer.language.text import TextRules
from foyer_tools.tables.csv_file import read_csv
from foyer_tools.tables.layout import Column, Layout, Row
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.venue_reader.layouts import (
    ANSWERS,
    MAX_ENTRIES,
    MAX_EXAMPLES,
    MAX_NAME_LETTERS,
    MAX_QUESTION_LETTERS,
    NEEDS,
)

FOLDER = "studio"
ANSWER, OFF_TOPIC, GARBLED, NOISE = VERDICTS = ("answer", "off topic", "garbled", "noise")

EDITED = "edited"  # a column: this row takes the place of the earlier ones for the same answer
WORDING = "wording"  # a column: a fingerprint of the answer's text, by which a row follows it to a new id
LANGUAGE = "language"  # a column: the tag of the edition that the row teaches; empty for the default one
SHORTEST_WITH_A_TYPO = 4  # letters; shorter words that differ by one are usually different words

_OVERRULED = "which is used instead; delete this row"
_MADE_FROM_ROW = re.compile(r"-\d+$")
_STEP = Column("step")  # rows that share one are undone together
TAUGHT = {
    "answers": replace(ANSWERS, columns=(*ANSWERS.columns, _STEP, Column(EDITED)), open_ended=True),
    "labels": Layout(
        "labels",
        (
            Column("question", required=True),
            Column("verdict"),
            Column("id", required=True),
            Column("seen"),
            _STEP,
            Column(WORDING),
            Column(LANGUAGE),
        ),
        open_ended=True,
        max_rows=MAX_EXAMPLES,
    ),
    "names": Layout(
        "names",
        (*(Column(name, required=True) for name in ("kind", "name", "also_called")), _STEP, Column(LANGUAGE)),
        open_ended=True,
        max_rows=MAX_ENTRIES,
    ),
    "needs": replace(NEEDS, columns=(*NEEDS.columns, _STEP, Column(WORDING)), open_ended=True),
}


class AnswerFinder:
    """Finds the answer that a label meant. An id that is made from a question changes when the question does."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        self._ids: dict[str, str] = {}
        self._wordings: dict[str, str] = {}
        self._worded: dict[str, set[str]] = {}
        for answer in sorted(answers, key=lambda row: bool(row.kiosk or row.starts or row.expires)):
            wording = "a" + hashlib.blake2b((answer.text or answer.child_text).encode(), digest_size=6).hexdigest()
            self._ids[answer.id.casefold()] = answer.id
            self._wordings.setdefault(answer.id, wording)
            self._worded.setdefault(wording, set()).add(answer.id)
        # Rows that open with the same words are told apart by their numbers, which shift.
        self._shifting = {stem for one in self._ids if (stem := _MADE_FROM_ROW.sub("", one)) != one}
        self._mended: dict[str, str | None] = {}

    def find(self, written_id: str, wording: str = "") -> str | None:
        key, worded = written_id.casefold(), self._worded.get(wording, set())
        by_id, by_wording = self._ids.get(key), next(iter(worded)) if len(worded) == 1 else None
        if _MADE_FROM_ROW.sub("", key) in self._shifting:
            return by_wording or by_id
        return by_id or by_wording or (None if wording else self._with_typo_mended(key))

    def wording(self, answer_id: str) -> str:
        return self._wordings[answer_id]

    def _with_typo_mended(self, key: str) -> str | None:
        """For a label that was written by hand, or by Foyer 0.1.0."""
        if key not in self._mended:
            near = [answer_id for other, answer_id in self._ids.items() if _differ_by_a_typo(key, other)]
            self._mended[key] = near[0] if len(near) == 1 else None
        return self._mended[key]


def _differ_by_a_typo(ours: str, theirs: str) -> bool:
    if OSA.distance(ours, theirs, score_cutoff=1) != 1:
        return False
    words = set(ours.split("_")) ^ set(theirs.split("_"))
    return all(map(str.isalpha, words)) and max(map(len, words), default=0) >= SHORTEST_WITH_A_TYPO


def table_path(venue: Path, name: str) -> Path:
    return venue / FOLDER / f"{name}.csv"


def read_taught(venue: Path, problems: Problems) -> dict[str, list[Row]]:
    paths = {name: table_path(venue, name) for name in TAUGHT}
    return {name: read_csv(path, TAUGHT[name], problems) if path.exists() else [] for name, path in paths.items()}


def by_language(rows: Iterable[Row], languages: Sequence[str], problems: Problems) -> dict[str, list[Row]]:
    """For each of the venue's tags, the rows that teach that edition."""
    tags = {"": languages[0]} | {code_of(tag): tag for tag in languages}
    sorted_rows: dict[str, list[Row]] = {tag: [] for tag in languages}
    for row in rows:
        if tag := tags.get(code_of(row[LANGUAGE])):
            sorted_rows[tag].append(row)
        else:
            cause = f"the rows in {quoted(row[LANGUAGE])} are left out, since it is not in `languages`"
            problems.warn(Place(row.place.source), cause)
    return sorted_rows


def as_last_edited(rows: Iterable[Row]) -> list[Row]:
    """Earlier wordings stay in the table only so that an edit can be undone."""
    current: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        occasion = current.setdefault((row["id"].casefold(), row["from"], row["until"], row["kiosk"]), [])
        if row[EDITED]:
            occasion[:] = [one for one in occasion if not (one["answer"] or one["child_answer"])]
        occasion.append(row)
    return [row for occasion in current.values() for row in occasion]


def new_answers(rows: Iterable[Row], authors_rows: Iterable[Row], problems: Problems) -> Iterator[Row]:
    """Those whose ids the author has not taken over."""
    taken = {row["id"].casefold(): row.place for row in authors_rows if row["answer"] or row["child_answer"]}
    for row in as_last_edited(rows):
        if place := taken.get(row["id"].casefold()):
            problems.warn(row.place, f"{quoted(row['id'])} is also in {place}, {_OVERRULED}")
        else:
            yield row


def overruled_ids(venue: Path, problems: Problems) -> set[str]:
    """Those that `new_answers` left out, in small letters."""
    places = {warning.place for warning in problems.warnings if warning.cause.endswith(_OVERRULED)}
    rows = read_csv(table_path(venue, "answers"), TAUGHT["answers"], Problems()) if places else []
    return {row["id"].casefold() for row in rows if row.place in places}


def with_new_names(lexicon: Sequence[Entry], rows: Iterable[Row], rules: TextRules, problems: Problems) -> list[Entry]:
    entries = list(lexicon)
    numbers = {(fold(entry.kind), entry.name.casefold()): number for number, entry in enumerate(entries)}
    for row in rows:
        number, other = numbers.get((fold(row["kind"]), row["name"].casefold())), rules.plain(row["also_called"])
        if number is None:
            problems.warn(row.place, f"lexicon has no {row['kind']} {quoted(row['name'])}, so this row is left out")
        elif not 0 < len(other) <= MAX_NAME_LETTERS:
            problems.error(row.place, f"also_called needs a name of up to {MAX_NAME_LETTERS} letters")
        else:
            entries[number] = replace(entries[number], also_called=(*entries[number].also_called, other))
    return entries


def verdict_of(row: Row) -> str:
    return fold(row["verdict"]).replace("-", " ") or (ANSWER if row["id"] else OFF_TOPIC)


def labelled_examples(
    rows: Iterable[Row], answers: Iterable[Answer], written: Iterable[Example], rules: TextRules, problems: Problems
) -> list[Example]:
    """The last label of each question that nobody wrote as an example. Only its words count, so it is no template."""
    finder = AnswerFinder(answers)
    labels: dict[str, tuple[Place, str | None]] = {}
    for row in rows:
        verdict, answer_id = verdict_of(row), finder.find(row["id"], row[WORDING])
        if verdict not in VERDICTS:
            advice = suggestion(verdict, VERDICTS, f"the verdicts are {', '.join(VERDICTS)}")
            problems.error(row.place, f"{quoted(verdict)} is not a verdict{advice}")
        elif len(row["question"]) > MAX_QUESTION_LETTERS:
            problems.error(row.place, f"a question is longer than the limit of {MAX_QUESTION_LETTERS:,} letters")
        elif verdict == ANSWER and not answer_id:
            problems.warn(row.place, f"no answer has the id {quoted(row['id'])}, so this label is left out")
        elif verdict in (ANSWER, OFF_TOPIC) and (text := rules.plain(row["question"])):
            labels[text] = row.place, answer_id if verdict == ANSWER else None
    for example in written if labels else ():
        if (
            "{" not in example.text
            and (label := labels.pop(rules.plain(example.text), None))
            and label[1] != example.id
        ):
            problems.warn(label[0], f"{quoted(example.text)} is already an example, so this label is left out")
    return [Example(text, answer_id, from_visitor=True) for text, (_, answer_id) in labels.items()]
