"""Adds what staff taught in the studio, from the tables under `studio/`. The author's own tables always win."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from foyer.core.templates import fold
from foyer.core.venue import Answer, Entry, Example
from foyer.language.text import TextRules
from foyer_tools.tables.csv_file import read_csv
from foyer_tools.tables.layout import Column, Layout, Row
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.venue_reader.layouts import ANSWERS, MAX_ENTRIES, MAX_EXAMPLES, MAX_NAME_LETTERS, MAX_QUESTION_LETTERS

FOLDER = "studio"
ANSWER, OFF_TOPIC, GARBLED, NOISE = VERDICTS = ("answer", "off topic", "garbled", "noise")

_STEP = Column("step")  # rows that share one are undone together
TAUGHT = {
    "answers": replace(ANSWERS, columns=(*ANSWERS.columns, _STEP), open_ended=True),
    "labels": Layout(
        "labels",
        (Column("question", required=True), Column("verdict"), Column("id", required=True), Column("seen"), _STEP),
        open_ended=True,
        max_rows=MAX_EXAMPLES,
    ),
    "names": Layout(
        "names",
        (*(Column(name, required=True) for name in ("kind", "name", "also_called")), _STEP),
        open_ended=True,
        max_rows=MAX_ENTRIES,
    ),
}


def table_path(venue: Path, name: str) -> Path:
    return venue / FOLDER / f"{name}.csv"


def read_taught(venue: Path, problems: Problems) -> dict[str, list[Row]]:
    paths = {name: table_path(venue, name) for name in TAUGHT}
    return {name: read_csv(path, TAUGHT[name], problems) if path.exists() else [] for name, path in paths.items()}


def new_answers(rows: Iterable[Row], authors_rows: Iterable[Row], problems: Problems) -> Iterator[Row]:
    """Those whose ids the author has not taken over."""
    taken = {row["id"].casefold(): row.place for row in authors_rows if row["answer"] or row["child_answer"]}
    for row in rows:
        if place := taken.get(row["id"].casefold()):
            problems.warn(row.place, f"{quoted(row['id'])} is also in {place}, which is used instead; delete this row")
        else:
            yield row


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
    ids = {answer.id.casefold(): answer.id for answer in answers}
    labels: dict[str, tuple[Place, str | None]] = {}
    for row in rows:
        verdict, answer_id = verdict_of(row), ids.get(row["id"].casefold())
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
