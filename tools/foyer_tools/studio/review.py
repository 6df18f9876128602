"""The Review tab: shows the next group of questions, and records what staff make of it."""

from collections import Counter
from dataclasses import dataclass
from itertools import count, islice
from typing import Annotated, Literal

from msgspec import Meta

from foyer.core.errors import FoyerError
from foyer.core.venue import is_builtin
from foyer.language.text import TextRules
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.store import open_store
from foyer_tools.studio.draft import Draft
from foyer_tools.studio.history import Asked
from foyer_tools.studio.label_store import Cells
from foyer_tools.studio.workspace import Workspace
from foyer_tools.tables.problems import quoted
from foyer_tools.tables.text import tidy
from foyer_tools.venue_reader.layouts import MAX_ANSWER_LETTERS, MAX_NAME_LETTERS, MAX_QUESTION_LETTERS
from foyer_tools.venue_reader.taught import ANSWER, GARBLED, NOISE

GROUPS_SHOWN = 6
STEPS_SHOWN = 5
WORDS_IN_AN_ID = 4

Json = dict[str, object]
Question = Annotated[str, Meta(max_length=MAX_QUESTION_LETTERS)]


@dataclass(frozen=True)
class NewAnswer:
    """In staff's own words, all of which the kiosk may show."""

    answer: Annotated[str, Meta(max_length=MAX_ANSWER_LETTERS)]
    question: Question = ""
    topic: Annotated[str, Meta(max_length=MAX_NAME_LETTERS)] = ""


class Review:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._steps_shown = STEPS_SHOWN
        self._skipped: Counter[str] = Counter()

    def view(self, first: str | None = None) -> Json:
        workspace = self._workspace
        with workspace.lock:
            queue = workspace.review_queue
            groups = list(islice(queue.groups(self._skipped, first), GROUPS_SHOWN)) if queue else []
            if queue and first in workspace.history.asked and first not in workspace.labels and not queue.has(first):
                groups.insert(0, [workspace.history.asked[first]])  # its label, now undone, is older than the queue
                workspace.look(order_again=True)
            if queue and not groups and not workspace.busy and workspace.unlabelled_count():
                workspace.look(order_again=True)
            steps = [
                {"step": number} | rows for number, rows in workspace.label_store.steps(self._steps_shown + 1).items()
            ]
            return {
                "groups": [[self._describe(asked) for asked in group] for group in groups],
                "advice": self.advise(groups[0][0].words) if groups else None,
                "unlabelled": workspace.unlabelled_count(),
                "labelled": len(workspace.labels),
                "steps": steps[: self._steps_shown],
                "more_steps": len(steps) > self._steps_shown,
            }

    def advise(self, text: Question) -> Json | None:
        with self._workspace.lock:
            if not self._workspace.review_queue:
                return None
            advice, answers = self._workspace.review_queue.advise(text), self._workspace.draft.answers
        return {
            "suggestions": [
                {"id": name, "score": score} for name, score in advice.suggestions if name is None or name in answers
            ],
            "confident": advice.confident,
            "nearest": [{"text": one.text, "id": one.id, "likeness": likeness} for one, likeness in advice.nearest],
            "slots": advice.slots,
        }

    def choices(self) -> Json:
        """What a question can be labelled with."""
        draft = self._workspace.draft
        answers = [
            {"id": row.id, "title": draft.title(row.id), "text": row.text or row.child_text, "topic": row.topic}
            for row in sorted(draft.answers.values(), key=lambda row: is_builtin(row.id))
        ]
        return {"answers": answers, "entries": [{"kind": one.kind, "name": one.name} for one in draft.venue.lexicon]}

    def label(
        self,
        seen: Annotated[list[str], Meta(min_length=1, max_length=100)],
        verdict: Literal["answer", "off topic", "garbled", "noise"],
        id: str = "",
        new: NewAnswer | None = None,
        corrected: Question | None = None,
    ) -> Json:
        """`corrected` replaces the words of the first question."""
        with self._workspace.lock:
            rows = {"answers": [self._answer_row(new)]} if new and verdict == ANSWER else {}
            answer_id = rows["answers"][0]["id"] if rows else self._known(id) if verdict == ANSWER else ""
            said = {one: self._asked(one).words for one in seen}
            if verdict in (GARBLED, NOISE):
                said = dict.fromkeys(said, "")  # they teach nothing, so they are not kept
            elif corrected is not None:
                said[seen[0]] = self._checked(corrected, answer_id)
            rows["labels"] = [{"question": said[one], "verdict": verdict, "id": answer_id, "seen": one} for one in said]
            self._record(rows)
            return self.view()

    def name(self, seen: str, kind: str, name: str, also_called: Question) -> Json:
        """Teaches another name for an entry of the lexicon, and returns to the same question."""
        with self._workspace.lock:
            draft, said = self._workspace.draft, self._text.words(also_called)
            if not any((entry.kind, entry.name) == (kind, name) for entry in draft.venue.lexicon):
                raise FoyerError(f"the lexicon has no {kind} {quoted(name)}")
            for mention in draft.reader.directory.lexicon.find(said):
                if mention.end - mention.start == len(said):
                    raise FoyerError(f"{quoted(also_called)} already means {quoted(mention.entries[0].name)}")
            self._record({"names": [{"kind": kind, "name": name, "also_called": " ".join(said)}]})
            return self.view(seen)

    def skip(self, seen: list[str]) -> Json:
        with self._workspace.lock:
            self._skipped.update(seen)
            return self.view()

    def show_earlier_steps(self, first: str | None = None) -> Json:
        self._steps_shown *= 4
        return self.view(first)

    def undo(self, step: int, first: str | None = None) -> Json:
        workspace = self._workspace
        with workspace.lock:
            undone = workspace.label_store.undo(step)
            if undone["answers"] or undone["names"]:
                self._adopt(Draft(workspace.folder))
            workspace.take_labels()
            return self.view(next((row.get("seen") for row in undone["labels"]), first))

    def recording(self, seen: str) -> bytes:
        """As FLAC."""
        with open_store(Keyring(), self._workspace.key()) as store:
            sound = store.sound(self._asked(seen).recording or "")
        if not sound:
            raise FoyerError("no recording of this question is kept")
        return sound

    def _record(self, rows: dict[str, list[Cells]]) -> None:
        """A new answer or name is judged by the reader that the build uses, and taken back if that refuses it."""
        workspace = self._workspace
        step = workspace.label_store.add(rows)
        if rows.keys() != {"labels"}:
            draft, known = Draft(workspace.folder), set(workspace.draft.problems.errors)
            if causes := [error.cause for error in draft.problems.errors if error not in known]:
                workspace.label_store.undo(step)
                raise FoyerError("\n".join(causes))
            self._adopt(draft)
        workspace.take_labels()

    @property
    def _text(self) -> TextRules:
        return self._workspace.draft.language.text

    def _adopt(self, draft: Draft) -> None:
        workspace = self._workspace
        renamed = draft.venue.lexicon != workspace.draft.venue.lexicon
        workspace.draft, workspace.revision = draft, workspace.revision + 1
        if workspace.review_queue:
            workspace.review_queue.reader = draft.reader
        workspace.look(order_again=renamed)  # names change the questions' vectors

    def _answer_row(self, new: NewAnswer) -> Cells:
        answer, question, topic = (" ".join(tidy(text).split()) for text in (new.answer, new.question, new.topic))
        if not answer:
            raise FoyerError("the answer is empty")
        stem = "_".join(self._text.words(question or answer)[:WORDS_IN_AN_ID])[: MAX_NAME_LETTERS // 2] or "answer"
        taken = {
            label.id.casefold() for label in self._workspace.label_store.labels(self._text)
        }  # or it would inherit old labels
        ids = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        answer_id = next(one for one in ids if not self._workspace.draft.find(one) and one not in taken)
        if question:
            self._checked(question, answer_id)
        return {"id": answer_id, "answer": answer, "questions": question, "topic": topic}

    def _checked(self, question: str, answer_id: str) -> str:
        """Returns its normal form, in which nothing can be a formula or a placeholder."""
        said, examples = self._text.plain(question), self._workspace.draft.examples
        if not 0 < len(said) <= MAX_QUESTION_LETTERS:
            raise FoyerError(f"a question needs some words, and at most {MAX_QUESTION_LETTERS:,} letters")
        if said in examples and (examples[said] or "") != answer_id:
            owner = quoted(examples[said] or "what must not be answered")
            raise FoyerError(f"{quoted(question)} is already an example of {owner}")
        return said

    def _known(self, answer_id: str) -> str:
        if not (found := self._workspace.draft.find(answer_id)):
            raise FoyerError(f"no answer has the id {quoted(answer_id)}")
        return found

    def _asked(self, seen: str) -> Asked:
        if seen not in self._workspace.history.asked:
            raise FoyerError("that question's words have expired")
        return self._workspace.history.asked[seen]

    def _describe(self, asked: Asked) -> Json:
        turn, said = asked.latest.turn, asked.latest.words
        readings = (one.text for one in (said.hypotheses if said else ()) if self._text.plain(one.text) != asked.words)
        return {
            "seen": asked.seen,
            "text": asked.text,
            "count": asked.count,
            "outcome": turn.outcome,
            "reason": turn.reason,
            "id": turn.answer,
            "readings": list(islice(readings, 3)),
            "recorded": asked.recording is not None,
        }
