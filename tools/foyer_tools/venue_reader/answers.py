"""Reads the table `answers`, apart from its example questions."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import cast, get_args

from foyer.core.templates import fold
from foyer.core.venue import Answer, Kiosk, Mood, is_builtin
from foyer.language.text import TextRules
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, quoted, suggestion
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.files import Files
from foyer_tools.venue_reader.layouts import MAX_ANSWER_LETTERS, MAX_NAME_LETTERS
from foyer_tools.venue_reader.settings import read_choice

WORDS_IN_A_MADE_ID = 6


def with_ids(rows: list[Row], rules: TextRules) -> list[Row]:
    """A table with no column `id` takes each one from the row's first words."""
    if not rows or "id" in rows[0].cells:
        return rows
    named: dict[str, Row] = {}
    for row in rows:
        opening = (row["questions"] or row["answer"])[:MAX_NAME_LETTERS].partition("\n")[0]
        made = "_".join(rules.words(opening)[:WORDS_IN_A_MADE_ID])
        made = made if made and made not in named else f"{made}-{row.place.row}"
        named[made] = replace(row, cells=row.cells | {"id": made})
    return list(named.values())


def read_answers(
    rows: list[Row], cells: Cells, files: Files, kiosks: Collection[Kiosk], inherited: Iterable[Answer]
) -> dict[Place, Answer]:
    """Ids that differ only in letter case are one id, spelt as it first was."""
    builtins = {answer.id: answer for answer in inherited}
    kiosk_names = {fold(kiosk.name): kiosk.name for kiosk in kiosks}
    spellings = {answer_id: answer_id for answer_id in builtins}
    with_text = {row["id"].casefold() for row in rows if row["answer"] or row["child_answer"]} | set(builtins)
    answers: dict[Place, Answer] = {}
    first_rows: dict[tuple[str, ...], Row] = {}
    for row in rows:
        if not (written := cells.name(row, "id", MAX_NAME_LETTERS)):
            continue
        if is_builtin(written.casefold()) and written.casefold() not in builtins:
            advice = suggestion(written, builtins, "choose an id that does not start with `foyer.`")
            cells.problems.error(row.place, f"no built-in answer has the id {quoted(written)}{advice}")
        if not row["answer"] and not row["child_answer"]:
            if written.casefold() in with_text and _filled(row) <= {"id", "questions", "topic"}:
                continue  # more examples for another row
            cells.problems.error(row.place, f"{quoted(written)} has no answer; write one, or delete the row")
        answer = _read_row(row, spellings.setdefault(written.casefold(), written), cells, files, kiosk_names)
        if answer.id in builtins and not row["mood"]:
            answer = replace(answer, mood=builtins[answer.id].mood)
        occasion = (
            answer.id,
            str(answer.starts or row["from"]),
            str(answer.expires or row["until"]),
            fold(row["kiosk"]),
        )
        if (first := first_rows.setdefault(occasion, row)) is row:
            answers[row.place] = answer
        elif {name for name in row.cells if row[name] != first[name]} != {"questions"}:
            advice = "give this row another id, or its own from and until"
            cells.problems.error(
                row.place, f"the id {quoted(written)} is already used in row {first.place.row}; {advice}"
            )
    return _with_topics(answers)


def _read_row(row: Row, answer_id: str, cells: Cells, files: Files, kiosk_names: dict[str, str]) -> Answer:
    kiosk = kiosk_names.get(fold(row["kiosk"]))
    if row["kiosk"] and not kiosk:
        advice = suggestion(row["kiosk"], kiosk_names.values(), "add it to the table kiosks")
        cells.problems.error(row.place, f"no kiosk is called {quoted(row['kiosk'])}{advice}")
    starts, expires = cells.lifetime(row)
    return Answer(
        id=answer_id,
        text=cells.text(row, "answer", MAX_ANSWER_LETTERS),
        child_text=cells.text(row, "child_answer", MAX_ANSWER_LETTERS),
        topic=cells.text(row, "topic", MAX_NAME_LETTERS).rstrip("."),
        show=files.shown(row["show"], row.place),
        mood=cast(Mood, cells.read(row, "mood", lambda text: read_choice(text, get_args(Mood))) or "neutral"),
        starts=starts,
        expires=expires,
        kiosk=kiosk,
    )


def _with_topics(answers: dict[Place, Answer]) -> dict[Place, Answer]:
    """Each topic gets one spelling, and a notice with none takes that of its id."""
    spellings: dict[str, str] = {}
    by_id: dict[str, str] = {}
    for answer in answers.values():
        if answer.topic:
            by_id.setdefault(answer.id, spellings.setdefault(fold(answer.topic), answer.topic))
    return {
        place: replace(answer, topic=spellings.get(fold(answer.topic)) or by_id.get(answer.id, ""))
        for place, answer in answers.items()
    }


def _filled(row: Row) -> set[str]:
    return {name for name, cell in row.cells.items() if cell}
