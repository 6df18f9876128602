"""Carries out each of understanding's decisions, and makes the reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from foyer.answering.answerer import Answerer
from foyer.answering.clock import LocalTime
from foyer.answering.filling import Filled
from foyer.answering.lookups.results import Missing, NotKnown
from foyer.core.reply import Outcome, Reply
from foyer.core.venue import Answer, Mood, is_builtin
from foyer.language.statements import Statement, Value
from foyer.search.finder import PassageFinder
from foyer.understanding.conversation import Conversation
from foyer.understanding.meaning import Meaning
from foyer.understanding.question import Acknowledge, AskBack, Decision, Decline, Give, Question, Search
from foyer.understanding.reader import Reader

REPEAT, HELP, GOODBYE = "foyer.repeat", "foyer.help", "foyer.goodbye"
SUGGESTIONS_SAID_AS_HELP = 2
_MOODS: dict[Outcome, Mood] = {"clarify": "puzzled", "noise": "puzzled", "unknown": "sorry"}
_APOLOGIES = {
    "silence": "silence",
    "not-speech": "not-caught",
    "misheard": "not-caught",
    "unknown-name": "unknown-name",
    "out-of-date": "out-of-date",
    "not-found": "nothing-found",
    "said-no": "misunderstood",
}


@dataclass(frozen=True)
class _Turn:
    now: LocalTime | None
    child: bool
    related_ids: tuple[str, ...]


class Dialogue:
    """One visitor's."""

    def __init__(
        self, reader: Reader, answerer: Answerer, finder: PassageFinder, ring: Callable[[], bool] = lambda: False
    ) -> None:
        """`ring` calls staff, and says whether it did."""
        self._ring = ring
        self._reader = reader
        self._answerer = answerer
        self._finder = finder
        self._conversation = Conversation(reader)
        self._last_reply: Reply | None = None

    def respond(self, meaning: Meaning, now: datetime | None) -> Reply:
        # Noise and "say that again" leave the conversation where it was.
        if meaning.verdict == "noise":
            reply = self._reply("noise", meaning.reason, _apology(meaning.reason))
        elif meaning.verdict == "sure" and meaning.id == REPEAT and self._last_reply:
            reply = replace(self._last_reply, outcome="builtin", reason="repeated", id=None, slots={}, confidence=0.0)
        else:
            related_ids = tuple(candidate.id for candidate in meaning.candidates)
            turn = _Turn(self._answerer.local(now), meaning.speaker == "child", related_ids)
            reply = self._last_reply = self._carry_out(self._conversation.decide(meaning), turn)
            if reply.ends_visit:
                self._conversation, self._last_reply = Conversation(self._reader), None
        return replace(
            reply,
            spoken=self._answerer.spoken_form(reply.text),
            heard=meaning.reading.text,
            topic=reply.topic or meaning.topic,
            slots=reply.slots | {kind: entry.name for kind, entry in meaning.slots.items()},
            confidence=reply.confidence or meaning.confidence,
            speaker=meaning.speaker,
            candidates=meaning.candidates,
        )

    def call_staff(self) -> Reply:
        called = self._ring()
        reply = self._reply("builtin", "wants-a-person", Statement("staff.called" if called else "staff.ask"))
        return replace(reply, spoken=self._answerer.spoken_form(reply.text), called_staff=called)

    def _carry_out(self, decision: Decision, turn: _Turn) -> Reply:
        match decision:
            case Give(question, reason):
                return self._answer(turn, question, reason)
            case AskBack(question, reason):
                return self._ask_back(turn, question, reason)
            case Search(query, asked_for, reason):
                return self._search(query, asked_for) or self._decline(turn, reason)
            case Decline(reason, but):
                return self._decline(turn, reason, but)
            case Acknowledge(agreed, reason):
                return self._reply(
                    "builtin", reason, Statement("dialogue.go-ahead" if agreed else "dialogue.never-mind")
                )

    def _answer(self, turn: _Turn, question: Question, reason: str) -> Reply:
        row = self._answerer.row(question.id, turn.now, question.child)
        if row is None:
            return self._no_row(turn, question)
        self._conversation.looked_up(question)
        result = self._answerer.fill(row, question, turn.now)
        text = self._answerer.filler.text_of(result)
        match result:
            case Missing():
                self._conversation.asked_for(result.name, question)
                reply = self._reply("clarify", "missing-slot", text, suggestions=result.choices)
            case NotKnown():
                if result.reason == "unknown-name":
                    self._conversation.went_unanswered(result.reason)
                reply = self._reply("unknown", result.reason, text, suggestions=self._suggest(turn, but=row.id))
            case Filled():
                self._conversation.answered(question, result.places)
                reply = self._tell(turn, row, result, reason)
        slots = {entry.kind: entry.name for entry in question.slots.values()}
        return replace(reply, topic=row.topic, slots=slots, confidence=question.confidence)

    def _tell(self, turn: _Turn, row: Answer, filled: Filled, reason: str) -> Reply:
        suggestions = self._answerer.suggest((), turn.now, turn.child) if row.id == HELP else ()
        said = could_ask(suggestions[:SUGGESTIONS_SAID_AS_HELP])
        builtin = is_builtin(row.id)
        return replace(
            self._reply("builtin" if builtin else "answered", reason, filled.text, *said, suggestions=suggestions),
            id=None if builtin else row.id,
            mood=row.mood,
            show=row.show,
            places=filled.places,
            table=filled.table,
            ends_visit=row.id == GOODBYE,
        )

    def _ask_back(self, turn: _Turn, question: Question, reason: str) -> Reply:
        row = self._answerer.row(question.id, turn.now, question.child)
        if row is None:
            return self._no_row(turn, question)
        example = self._answerer.examples.like(row.id, question.slots)
        if example is None:
            return self._decline(turn, reason)
        # A yes is to the question as it was put, with any name that the example brought along.
        subjects = question.subjects or tuple(example.slots.values())
        self._conversation.asked_back(replace(question, slots=example.slots | question.slots, subjects=subjects))
        urgent = row.mood == "urgent"
        said = [Statement("dialogue.if-urgent")] * urgent + [Statement("dialogue.did-you-mean", question=example.text)]
        yes_or_no = tuple(self._answerer.wording.say(Statement(f"dialogue.{word}")) for word in ("yes", "no"))
        reply = self._reply("clarify", reason, *said, suggestions=yes_or_no)
        return replace(reply, mood="urgent") if urgent else reply

    def _search(self, query: str, asked_for: bool) -> Reply | None:
        passage = self._finder.find(query, asked_for)
        if passage is None:
            return None
        self._conversation.went_unanswered("searched")
        said = Statement("dialogue.found"), Statement("dialogue.passage", text=passage.text, source=passage.title)
        return replace(self._reply("found", "searched", *said), passage=passage)

    def _no_row(self, turn: _Turn, question: Question) -> Reply:
        """Neither a neighbouring answer nor a document may stand in for one that has expired."""
        expired = self._answerer.rows.has_rows_for(question.id, question.child)
        return self._decline(turn, "out-of-date" if expired else "not-for-this-visitor")

    def _decline(self, turn: _Turn, reason: str, but: str = "") -> Reply:
        self._conversation.went_unanswered(reason)
        suggestions = self._suggest(turn, but)
        return self._reply("unknown", reason, _apology(reason), *could_ask(suggestions[:1]), suggestions=suggestions)

    def _suggest(self, turn: _Turn, but: str) -> tuple[str, ...]:
        return self._answerer.suggest(turn.related_ids, turn.now, turn.child, but)

    def _reply(self, outcome: Outcome, reason: str, *said: Value, suggestions: tuple[str, ...] = ()) -> Reply:
        text = self._answerer.wording.say(*said)
        return Reply(outcome, text, "", reason, mood=_MOODS.get(outcome, "neutral"), suggestions=suggestions)


def could_ask(questions: Sequence[str]) -> list[Statement]:
    return [
        Statement("dialogue.could-also-ask" if number else "dialogue.could-ask", question=question)
        for number, question in enumerate(questions)
    ]


def _apology(reason: str) -> Statement:
    return Statement(f"dialogue.{_APOLOGIES.get(reason, 'unknown')}")
