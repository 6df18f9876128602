"""The Needs tab: what visitors ask everywhere and this venue has no answer for, and what each answer inherits."""

import threading
from dataclasses import replace

from foyer.core.errors import FoyerError
from foyer.core.venue import is_builtin
from foyer_models.general.library import Need, needs
from foyer_tools.needs import NeedsReview, plainest_question, review_needs
from foyer_tools.studio.draft import Draft
from foyer_tools.studio.label_store import step_of
from foyer_tools.studio.teaching import Json, Teaching, WrittenAnswer
from foyer_tools.studio.workspace import Workspace
from foyer_tools.tables.problems import quoted
from foyer_tools.venue_reader.rulings import need_named


class Needs:
    def __init__(self, workspace: Workspace, teaching: Teaching) -> None:
        self._workspace = workspace
        self._teaching = teaching
        self._reviewing = threading.Lock()
        self._reviewed: tuple[Draft, NeedsReview] | None = None

    def view(self) -> Json:
        with self._workspace.up_to_date():
            draft, edition = self._workspace.draft, self._workspace.label_store.edition
            if draft.problems.errors:
                return {"paused": True, "as_of": edition, "unmet": [], "answers": [], "rulings": []}
            rulings = self._rulings(draft)
        review = self._review(draft)  # outside the lock: it takes seconds, and may download
        return {
            "paused": False,
            "as_of": edition,
            "unmet": [_describe(need, draft) for need in review.unmet],
            "answers": [
                {"id": answer_id, "needs": [_describe(one.need, draft) | {"weak": one.is_weak} for one in inherited]}
                for answer_id in draft.answers
                if (inherited := review.inherited.get(answer_id))
            ],
            "rulings": rulings,
        }

    def answer(self, need: str, written: WrittenAnswer) -> Json:
        """The need is ruled to be the new answer's, however staff have worded that."""
        with self._workspace.up_to_date():
            plainest = plainest_question(self._open(need))
            row = self._teaching.answer_row(replace(written, question=written.question.strip() or plainest))
            self._teaching.record({"answers": [row], "needs": [{"need": need, "id": row["id"]}]})
        return self.view()

    def rule(self, need: str, id: str = "") -> Json:
        """With no `id`, no answer settles it."""
        with self._workspace.up_to_date():
            self._open(need)
            answer_id = self._workspace.draft.find(id) or ""
            if id and (not answer_id or is_builtin(answer_id)):
                raise FoyerError(f"none of the venue's own answers has the id {quoted(id)}")
            self._teaching.record({"needs": [{"need": need, "id": answer_id}]})
        return self.view()

    def undo(self, step: int, as_of: str) -> Json:
        with self._workspace.up_to_date():
            self._teaching.undo(step, as_of)
        return self.view()

    def _open(self, need_id: str) -> Need:
        if not (need := next((one for one in needs() if one.id == need_id), None)):
            raise FoyerError(f"there is no need {quoted(need_id)}")
        if need_id in self._workspace.draft.ruled_by_author:
            raise FoyerError("the workbook's table `needs` has a row for this, which is used instead; edit that one")
        return need

    def _rulings(self, draft: Draft) -> list[Json]:
        """Those that count, the studio's latest first."""
        store, library = self._workspace.label_store, {need.id: need for need in needs()}
        steps = {need_named(row.get("need", "")): step_of(row) for row in store.rulings()}
        numbers = {need: step for need, step in steps.items() if step and need not in draft.ruled_by_author}
        answered = store.steps_with_new_answers()
        return [
            _describe(library[ruling.need], draft)
            | {"id": ruling.id, "step": (step := numbers.get(ruling.need)), "wrote_answer": step in answered}
            for ruling in sorted(draft.venue.rulings, key=lambda ruling: -numbers.get(ruling.need, 0))
        ]

    def _review(self, draft: Draft) -> NeedsReview:
        with self._reviewing:
            if not self._reviewed or self._reviewed[0] is not draft:
                self._reviewed = draft, review_needs(draft.venue)
            return self._reviewed[1]


def _describe(need: Need, draft: Draft) -> Json:
    return {"need": need.id, "question": plainest_question(need), "in_workbook": need.id in draft.ruled_by_author}
