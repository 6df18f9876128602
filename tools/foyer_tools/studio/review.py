"""The Review tab: shows the next group of questions, and records what staff make of it."""

from collections import Counter
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta

from foyer.core.errors import FoyerError
from foyer.core.venue import is_builtin
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.store import open_store
from foyer_tools.studio.history import Asked, language_in
from foyer_tools.studio.placeholders import in_plain_words
from foyer_tools.studio.teaching import Json, Question, Teaching, WrittenAnswer
from foyer_tools.studio.workspace import Workspace
from foyer_tools.tables.problems import quoted
from foyer_tools.venue_reader.taught import ANSWER, GARBLED, LANGUAGE, NOISE

GROUPS_SHOWN = 6
STEPS_SHOWN = 5
FAILING_SHOWN = 20

Seen = Annotated[list[str], Meta(min_length=1, max_length=100)]


class Review:
    def __init__(self, workspace: Workspace, teaching: Teaching) -> None:
        self._workspace = workspace
        self._teaching = teaching
        self._steps_shown = STEPS_SHOWN
        self._skipped: Counter[str] = Counter()

    def view(self, first: str | None = None) -> Json:
        workspace = self._workspace
        with workspace.up_to_date():
            queue = None if self._is_paused() else workspace.review_queue
            failing = workspace.failing()
            groups = list(islice(queue.groups(self._skipped, first), GROUPS_SHOWN)) if queue else []
            if (
                queue
                and first in workspace.history.asked
                and first not in workspace.labels
                and not queue.has(first)
                and not workspace.draft.is_example(workspace.history.asked[first])
            ):
                groups.insert(0, [workspace.history.asked[first]])  # its label, now undone, is older than the queue
                workspace.look(order_again=True)
            if queue and not groups and not workspace.busy and workspace.unlabelled_count():
                workspace.look(order_again=True)
            steps = [
                {"step": number} | rows for number, rows in workspace.label_store.steps(self._steps_shown + 1).items()
            ]
            return {
                "groups": [[self._describe(asked) for asked in group] for group in groups],
                "advice": self.advise(groups[0][0].words, groups[0][0].language) if groups else None,
                "unlabelled": workspace.unlabelled_count(),
                "labelled": len(workspace.labels),
                "steps": steps[: self._steps_shown],
                "more_steps": len(steps) > self._steps_shown,
                "as_of": workspace.label_store.edition,
                "paused": self._is_paused(),
                "failing": [
                    {name: getattr(label, name) for name in ("question", "id", "step", "language")}
                    | {"cause": failing[seen]}
                    for seen, label in reversed(workspace.labels.items())
                    if seen in failing
                ][:FAILING_SHOWN],
                "failing_count": len(failing),
            }

    def advise(self, text: Question, language: str = "") -> Json | None:
        with self._workspace.lock:
            if not self._workspace.review_queue:
                return None
            advice, answers = self._workspace.review_queue.advise(text, language), self._workspace.draft.answers
        return {
            "suggestions": [
                {"id": name, "score": score} for name, score in advice.suggestions if name is None or name in answers
            ],
            "confident": advice.confident,
            "nearest": [
                {"text": in_plain_words(one.text), "id": one.id, "likeness": likeness, "language": one.language}
                for one, likeness in advice.nearest
            ],
            "slots": advice.slots,
        }

    def choices(self) -> Json:
        """What a question can be labelled with."""
        draft = self._workspace.draft
        answers = [
            {
                "id": row.id,
                "title": draft.title(row.id),
                "text": in_plain_words(row.text or row.child_text),
                "topic": row.topic,
                "builtin": is_builtin(row.id),
            }
            for row in sorted(draft.answers.values(), key=lambda row: is_builtin(row.id))
        ]
        entries = [{"kind": one.kind, "name": one.name} for one in draft.venue.lexicon]
        return {"answers": answers, "entries": entries, "languages": list(draft.editions)}

    def correct(self, seen: Seen, text: Question) -> Json | None:
        """From now on no report quotes these questions as they were heard, whether or not they are labelled."""
        with self._workspace.up_to_date():
            self._workspace.label_store.withhold([self._asked(one).seen for one in seen])
            return self.advise(text, self._asked(seen[0]).language)

    def label(
        self,
        seen: Seen,
        verdict: Literal["answer", "off topic", "garbled", "noise"],
        id: str = "",
        new: WrittenAnswer | None = None,
        corrected: Question | None = None,
    ) -> Json:
        """`corrected` replaces the words of them all: what was taken out of one is likely to be in the others."""
        workspace = self._workspace
        with workspace.up_to_date():
            if not workspace.labels.keys().isdisjoint(seen):
                raise FoyerError("that question has been labelled already; undo its label to change it")
            rows = {"answers": [self._teaching.answer_row(new)]} if new and verdict == ANSWER else {}
            answer_id = rows["answers"][0]["id"] if rows else self._known(id) if verdict == ANSWER else ""
            said = {one: self._asked(one).words for one in seen}
            if verdict in (GARBLED, NOISE):
                said = dict.fromkeys(said, "")  # they teach nothing, so they are not kept
            elif corrected is not None:
                said = {one: self._teaching.checked(corrected, answer_id, self._asked(one).language) for one in said}
            if corrected is not None:
                workspace.label_store.withhold(seen)
            rows["labels"] = [
                {
                    "question": said[one],
                    "verdict": verdict,
                    "id": answer_id,
                    "seen": one,
                    LANGUAGE: self._tag(self._asked(one).language),
                }
                for one in said
            ]
            self._teaching.record(rows)
            return self.view()

    def name(self, seen: str, kind: str, name: str, also_called: Question) -> Json:
        """Teaches another name for an entry of the lexicon, and returns to the same question."""
        with self._workspace.up_to_date():
            draft = self._workspace.draft
            asked = self._workspace.history.asked.get(seen)
            reader = draft.reader_in(asked.language if asked else "")
            said = reader.language.text.words(also_called)
            if not any((entry.kind, entry.name) == (kind, name) for entry in draft.venue.lexicon):
                raise FoyerError(f"the lexicon has no {kind} {quoted(name)}")
            for mention in reader.directory.lexicon.find(said):
                if mention.end - mention.start == len(said):
                    raise FoyerError(f"{quoted(also_called)} already means {quoted(mention.entries[0].name)}")
            other = reader.language.text.joined(said)
            row = {"kind": kind, "name": name, "also_called": other, LANGUAGE: self._tag(reader.language.code)}
            self._teaching.record({"names": [row]})
            return self.view(seen)

    def skip(self, seen: list[str]) -> Json:
        with self._workspace.lock:
            self._skipped.update(seen)
            return self.view()

    def show_earlier_steps(self, first: str | None = None) -> Json:
        self._steps_shown *= 4
        return self.view(first)

    def undo(self, step: int, first: str | None = None, as_of: str | None = None) -> Json:
        with self._workspace.up_to_date():
            undone = self._teaching.undo(step, as_of)
            return self.view(next((row.get("seen") for row in undone["labels"]), first))

    def recording(self, seen: str) -> bytes:
        """As FLAC."""
        with open_store(Keyring(), self._workspace.key()) as store:
            sound = store.sound(self._asked(seen).recording or "")
        if not sound:
            raise FoyerError("no recording of this question is kept")
        return sound

    def _is_paused(self) -> bool:
        """With the author's answers or the labels unreadable, every suggestion would be wrong."""
        draft, store = self._workspace.draft, self._workspace.label_store
        authors = {one for one in draft.answers if not is_builtin(one)} - {row.get("id") for row in store.answers()}
        return not store.is_readable or (not authors and bool(draft.problems.errors))

    def _known(self, answer_id: str) -> str:
        if not (found := self._workspace.draft.find(answer_id)):
            raise FoyerError(f"no answer has the id {quoted(answer_id)}")
        return found

    def _asked(self, seen: str) -> Asked:
        if seen not in self._workspace.history.asked:
            raise FoyerError("that question's words have expired")
        return self._workspace.history.asked[seen]

    def _tag(self, code: str) -> str:
        """Empty at a venue that has only this language."""
        editions = self._workspace.draft.editions
        if code not in editions:
            return code
        return editions[code].venue.language if len(editions) > 1 else ""

    def _describe(self, asked: Asked) -> Json:
        turn, said = asked.latest.turn, asked.latest.words
        plain = language_in(asked.language, self._workspace.draft.language).text.plain
        readings = (one.text for one in (said.hypotheses if said else ()) if plain(one.text) != asked.words)
        return {
            "seen": asked.seen,
            "text": asked.text,
            "language": asked.language,
            "count": asked.count,
            "outcome": turn.outcome,
            "reason": turn.reason,
            "id": turn.answer,
            "readings": list(islice(readings, 3)),
            "recorded": asked.recording is not None,
        }
