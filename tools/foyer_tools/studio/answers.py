"""The Answers tab: the answers that were written in the studio, to read and to edit."""

from foyer.core.errors import FoyerError
from foyer_tools.studio.label_store import Cells
from foyer_tools.studio.teaching import Json, Teaching, WrittenAnswer
from foyer_tools.studio.workspace import Workspace
from foyer_tools.venue_reader.taught import EDITED


class Answers:
    def __init__(self, workspace: Workspace, teaching: Teaching) -> None:
        self._workspace = workspace
        self._teaching = teaching

    def view(self) -> Json:
        workspace = self._workspace
        with workspace.up_to_date():
            rows = workspace.label_store.answers()
            return {
                "as_of": workspace.label_store.edition,
                "written": [self._describe(number, row) for number, row in enumerate(rows)][::-1],
            }

    def write(self, written: WrittenAnswer) -> Json:
        with self._workspace.up_to_date():
            if not written.question.strip():
                raise FoyerError("add a question that it answers")
            self._teaching.record({"answers": [self._teaching.answer_row(written)]})
            return self.view()

    def edit(self, number: int, written: WrittenAnswer, as_of: str) -> Json:
        """The new wording is a step of its own, so undoing it brings the old one back."""
        with self._workspace.up_to_date():
            self._teaching.require_seen(as_of)
            if not (row := dict(enumerate(self._workspace.label_store.answers())).get(number)):
                raise FoyerError("there is no such answer")
            if self._is_overruled(row):
                raise FoyerError("the workbook has an answer with this id, which is used instead; edit that one")
            self._teaching.record({"answers": [row | self._teaching.answer_row(written, row["id"]) | {EDITED: "yes"}]})
            return self.view()

    def undo(self, step: int, as_of: str) -> Json:
        with self._workspace.up_to_date():
            self._teaching.undo(step, as_of)
            return self.view()

    def _describe(self, number: int, row: Cells) -> Json:
        return {name: row.get(name, "") for name in ("id", "answer", "questions", "topic", "step", EDITED)} | {
            "number": number,
            "overruled": self._is_overruled(row),
        }

    def _is_overruled(self, row: Cells) -> bool:
        return row.get("id", "").casefold() in self._workspace.draft.overruled
