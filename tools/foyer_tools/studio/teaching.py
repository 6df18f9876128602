"""Takes each step that staff make into the tables under `studio/`, unless a build would refuse it."""

from dataclasses import dataclass
from itertools import count
from typing import Annotated

from msgspec import Meta

from foyer.core.errors import FoyerError
from foyer_tools.studio.draft import Draft
from foyer_tools.studio.label_store import Cells
from foyer_tools.studio.workspace import Workspace
from foyer_tools.tables.problems import quoted
from foyer_tools.tables.text import tidy
from foyer_tools.venue_reader.layouts import MAX_ANSWER_LETTERS, MAX_NAME_LETTERS, MAX_QUESTION_LETTERS

WORDS_IN_AN_ID = 4

Json = dict[str, object]
Question = Annotated[str, Meta(max_length=MAX_QUESTION_LETTERS)]


@dataclass(frozen=True)
class WrittenAnswer:
    """In staff's own words, all of which the kiosk may show."""

    answer: Annotated[str, Meta(max_length=MAX_ANSWER_LETTERS)]
    question: Annotated[str, Meta(max_length=MAX_ANSWER_LETTERS)] = ""  # or several, one a line
    topic: Annotated[str, Meta(max_length=MAX_NAME_LETTERS)] = ""


class Teaching:
    """Use it inside `Workspace.up_to_date`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def record(self, rows: dict[str, list[Cells]]) -> None:
        """All but a label is judged by the reader that the build uses, and taken back if that refuses it."""
        workspace = self._workspace
        step = workspace.label_store.add(rows, workspace.draft.relinked)
        if rows.keys() != {"labels"}:
            draft, known = Draft(workspace.folder), set(workspace.draft.problems.errors)
            if causes := [error.cause for error in draft.problems.errors if error not in known]:
                workspace.label_store.undo(step)
                raise FoyerError("\n".join(causes))
            workspace.adopt(draft)
        workspace.note_edit()

    def undo(self, step: int, as_of: str | None) -> dict[str, list[Cells]]:
        workspace = self._workspace
        self.require_seen(as_of)
        undone = workspace.label_store.undo(step)
        if any(rows for name, rows in undone.items() if name != "labels"):
            workspace.adopt(Draft(workspace.folder))
        workspace.note_edit()
        return undone

    def require_seen(self, as_of: str | None) -> None:
        """A page may change only what it has shown."""
        if as_of not in (None, self._workspace.label_store.edition):
            raise FoyerError("nothing was changed, since the list was out of date; look at it again")

    def answer_row(self, written: WrittenAnswer, answer_id: str | None = None) -> Cells:
        """A new answer is given an id."""
        answer, topic = _one_line(written.answer), _one_line(written.topic)
        questions = [text for line in written.question.splitlines() if (text := _one_line(line).lstrip("=+@- "))]
        if not answer:
            raise FoyerError("the answer is empty")
        answer_id = answer_id or self._new_id(questions[0] if questions else answer)
        for question in questions:
            self.checked(question, answer_id)
        return {"id": answer_id, "answer": answer, "questions": "\n".join(questions), "topic": topic}

    def checked(self, question: str, answer_id: str, language: str = "") -> str:
        """Returns its normal form, in which nothing can be a formula or a placeholder."""
        edition = self._workspace.draft.edition(language)
        said, examples = edition.language.text.plain(question), edition.examples
        if not 0 < len(said) <= MAX_QUESTION_LETTERS:
            raise FoyerError(f"a question needs some words, and at most {MAX_QUESTION_LETTERS:,} letters")
        if said in examples and (examples[said] or "") != answer_id:
            owner = quoted(examples[said] or "what must not be answered")
            raise FoyerError(f"{quoted(question)} is already an example of {owner}")
        return said

    def _new_id(self, opening: str) -> str:
        draft = self._workspace.draft
        rules = draft.language.text
        stem = "_".join(rules.words(opening)[:WORDS_IN_AN_ID])[: MAX_NAME_LETTERS // 2] or "answer"
        linked = self._workspace.label_store.linked_ids()  # it would inherit those rows
        ids = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        return next(one for one in ids if not draft.find(one) and one not in linked)


def _one_line(text: str) -> str:
    return " ".join(tidy(text).split())
