"""Carries out each of understanding's decisions, and makes the reply."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import cycle
from typing import Protocol

from foyer.answering.answerer import Answerer
from foyer.answering.clock import LocalTime
from foyer.answering.delivery import adjusted
from foyer.answering.filling import Filled
from foyer.answering.lookups.results import Missing, NotKnown, Walk
from foyer.answering.lookups.routes import in_words
from foyer.answering.staff import staff_called, where_help_is
from foyer.core.reply import Delivery, FurtherAnswer, Outcome, Reply, Route
from foyer.core.venue import Answer, Mood, is_builtin
from foyer.language.statements import Statement, Value
from foyer.search.finder import PassageFinder
from foyer.understanding.conversation import Conversation
from foyer.understanding.danger import WORTH_A_WORD_FROM
from foyer.understanding.meaning import Meaning
from foyer.understanding.question import (
    Acknowledge,
    AskBack,
    CallStaff,
    Decision,
    Decline,
    Give,
    NoteWish,
    Question,
    Search,
    SendToHelp,
)
from foyer.understanding.reader import Reader
from foyer.understanding.reading import Reading
from foyer.understanding.way_reader import KIOSK

REPEAT, HELP, GOODBYE, PRIVACY = "foyer.repeat", "foyer.help", "foyer.goodbye", "foyer.privacy"
SUGGESTIONS_SAID_AS_HELP = 2
PLAINLY_THE_VENUES = 0.9
_MOODS: dict[Outcome, Mood] = {"clarify": "puzzled", "noise": "puzzled", "unknown": "sorry"}
_APOLOGIES = {
    "silence": "silence",
    "not-speech": "not-caught",
    "misheard": "not-caught",
    "unknown-name": "unknown-name",
    "out-of-date": "out-of-date",
    "not-found": "nothing-found",
    "said-no": "misunderstood",
    "other-question": "other-question",
}


class Surroundings(Protocol):
    """What is true of the kiosk that a dialogue runs on."""

    ring: Callable[[], bool]  # calls staff, and says whether it did
    keeps_words: Callable[[], bool]


@dataclass(frozen=True)
class _Turn:
    now: LocalTime | None
    child: bool
    related_ids: tuple[str, ...]


class Dialogue:
    """One visitor's."""

    def __init__(
        self,
        reader: Reader,
        interpret: Callable[[Reading], Meaning],
        answerer: Answerer,
        finder: PassageFinder,
        surroundings: Surroundings,
    ) -> None:
        self._new_conversation = partial(Conversation, reader, interpret)
        self._conversation = self._new_conversation()
        self._answerer = answerer
        self._finder = finder
        self._surroundings = surroundings
        self._settings = answerer.venue.settings
        self._without_swearing = reader.language.text.without_swearing
        self._last_reply: Reply | None = None
        self._delivery = Delivery()
        self._urgent_id = ""  # of the last answer, if that sent them to help

    def copy(self) -> "Dialogue":
        """One that later questions leave as it is."""
        kept = copy(self)
        kept._conversation = self._conversation.copy()
        return kept

    def respond(self, meaning: Meaning, now: datetime | None) -> Reply:
        # Noise and "say that again" leave the conversation where it was.
        if meaning.verdict == "noise":
            reply = self._reply("noise", meaning.reason, _apology(meaning.reason))
        elif (requests := meaning.reading.signals.voice) and not meaning.concern.urgent and not _is_the_venues(meaning):
            self._delivery = adjusted(self._delivery, requests)
            reply = self._again() or self._reply("builtin", "repeated", Statement("dialogue.go-ahead"))
        elif (
            meaning.verdict == "sure"
            and meaning.id == REPEAT
            and not meaning.concern.urgent
            and (again := self._again())
        ):
            if self._last_reply and self._last_reply.reason == "repeated":  # saying it the same way did not help
                self._delivery = adjusted(self._delivery, frozenset(["slower"]))
            reply = self._last_reply = again
        else:
            reply = self._take_turn(meaning, now)
            # In an emergency the kiosk passes over a decline, so that is not what it last said.
            if not (self._last_reply and self._last_reply.urgent and reply.outcome == "unknown"):
                self._last_reply = reply
        reply = replace(
            self._ready(reply),
            heard=meaning.reading.text,
            topic=reply.topic or meaning.topic,
            slots=reply.slots
            if reply.also or reply.route or meaning.unknown_name
            else {kind: entry.plain_name or entry.name for kind, entry in meaning.slots.items()} | reply.slots,
            confidence=reply.confidence or meaning.confidence,
            speaker=meaning.speaker,
            candidates=meaning.candidates,
        )
        if not reply.urgent and reply.outcome in ("answered", "builtin"):
            self._urgent_id = ""
        if reply.ends_visit:
            self._conversation, self._last_reply, self._delivery = self._new_conversation(), None, Delivery()
        return reply

    def set_step_free(self, wanted: bool, now: datetime | None) -> Reply:
        """For the screen's button. The visit's last route is given again."""
        ways = self._conversation.ways
        ways.step_free = wanted
        turn, question = _Turn(self._answerer.local(now), False, ()), ways.again()
        self._last_reply = reply = self._answer(turn, question, "tapped") if question else self._note_wish()
        return self._ready(reply)

    def call_staff(self) -> Reply:
        return self._ready(self._call_staff())

    def note_language(self, now: datetime | None) -> Reply:
        """For a visitor who has chosen this one. If they had just been sent to help, they are told again."""
        if self._urgent_id:
            self._last_reply = self._send_to_help(
                _Turn(self._answerer.local(now), False, ()), Question(self._urgent_id)
            )
            return self._ready(self._last_reply)
        return self._ready(self._reply("builtin", "language-chosen", Statement("dialogue.language-chosen")))

    def keep_wishes_of(self, earlier: "Dialogue") -> None:
        """The same visitor's, in another language."""
        self._delivery, self._conversation.ways.step_free = earlier._delivery, earlier._conversation.ways.step_free
        self._urgent_id = earlier._urgent_id

    def _ready(self, reply: Reply) -> Reply:
        """With its spoken form, and what holds for the whole visit."""
        parts = tuple(self._by_language(reply)) if reply.untranslated else ()
        return replace(
            reply,
            spoken=" ".join(spoken for _, spoken in parts) or self._spoken(reply),
            by_language=parts,
            language=self._answerer.venue.language,
            step_free=self._conversation.ways.step_free,
            delivery=self._delivery,
        )

    def _by_language(self, reply: Reply) -> Iterator[tuple[str, str]]:
        pieces = re.split(f"({'|'.join(map(re.escape, reply.untranslated))})", reply.text)
        for text, answerer in zip(pieces, cycle([self._answerer, self._answerer.original])):
            if spoken := answerer.spoken_form(text.strip()):
                yield answerer.venue.language, spoken

    def _spoken(self, reply: Reply) -> str:
        """A route's steps are said just as the screen expects to hear them."""
        spoken_form = self._answerer.spoken_form
        if reply.route is None:
            return spoken_form(reply.text)
        steps = [step for step in reply.route.steps if step.spoken]
        before, found, after = reply.text.partition(self._answerer.wording.say(*(step.text for step in steps)))
        parts = [spoken_form(before), *(step.spoken for step in steps if found), after and spoken_form(after)]
        return " ".join(filter(None, parts))

    def _again(self) -> Reply | None:
        return self._last_reply and replace(
            self._last_reply,
            outcome="builtin",
            reason="repeated",
            id=None,
            slots={},
            confidence=0.0,
            also=(),
            called_staff=False,
        )

    def _take_turn(self, meaning: Meaning, now: datetime | None) -> Reply:
        turn = _Turn(self._answerer.local(now), meaning.speaker == "child", meaning.related)
        reply, *others = (self._carry_out(decision, turn) for decision in self._conversation.decide(meaning))
        for other in others:
            reply = self._joined(reply, other)
        if reply.outcome in ("unknown", "clarify", "found") and meaning.concern.danger >= WORTH_A_WORD_FROM:
            return replace(reply, text=self._answerer.wording.say(Statement("dialogue.if-urgent"), reply.text))
        return reply

    def _joined(self, first: Reply, second: Reply) -> Reply:
        """An answer outranks a question back or a decline, which is said after it."""
        if second.id and not first.id and not first.urgent:
            first, second = second, first
        return replace(
            first,
            text=first.text if second.text == first.text else self._answerer.wording.say(first.text, second.text),
            also=(*first.also, FurtherAnswer(second.id, second.slots)) if second.id else first.also,
            show=first.show or second.show,
            places=tuple(dict.fromkeys([*first.places, *second.places])),
            table=first.table or second.table,
            route=first.route or second.route,
            board=first.board or second.board,
            suggestions=second.suggestions if second.outcome == "clarify" else first.suggestions,
            choices=first.choices or second.choices,
            called_staff=first.called_staff or second.called_staff,
            untranslated=(*first.untranslated, *second.untranslated),
        )

    def _carry_out(self, decision: Decision, turn: _Turn) -> Reply:
        match decision:
            case Give(question, reason):
                return self._answer(turn, question, reason)
            case SendToHelp(question):
                return self._send_to_help(turn, question)
            case NoteWish():
                return self._note_wish()
            case CallStaff():
                return self._call_staff()
            case AskBack(questions, reason):
                return self._ask_back(turn, questions, reason)
            case Search(query, asked_for, otherwise):
                return self._search(query, asked_for) or self._decline(turn, otherwise)
            case Decline():
                return self._decline(turn, decision)
            case Acknowledge(agreed, reason):
                return self._reply(
                    "builtin", reason, Statement("dialogue.go-ahead" if agreed else "dialogue.never-mind")
                )

    def _answer(self, turn: _Turn, question: Question, reason: str) -> Reply:
        if question.id == PRIVACY and not self._surroundings.keeps_words():
            return self._reply("builtin", reason, Statement("dialogue.nothing-kept"))
        question = self._answerer.tables.with_nearest(question, turn.now)
        row = self._answerer.row(question, turn.now)
        if row is None:
            return self._no_row(turn, question)
        self._conversation.looked_up(question)
        result = row if isinstance(row, Missing) else self._answerer.fill(row, question, turn.now)
        text = self._answerer.filler.text_of(result)
        self._conversation.trips.told = result.told if isinstance(result, Filled) else None
        if isinstance(result, NotKnown):
            if result.reason == "unknown-name":
                self._conversation.went_unanswered(result.reason)
            reply = self._reply("unknown", result.reason, text, where_help_is(self._settings))
        elif isinstance(result, Missing):
            self._conversation.asked_for(result.name, question)
            reply = replace(
                self._reply("clarify", "missing-slot", text), suggestions=result.choices, choices=(question.id,)
            )
        else:
            assert isinstance(row, Answer)
            self._conversation.answered(question, result.places[:1] if result.walk else result.places)
            reply = self._tell(turn, row, result, reason)
            reply = replace(reply, next_questions=tuple(self._answerer.next_questions(question, result)))
        slots = {one.kind: one.plain_name or one.name for one in question.slots.values() if one.kind != KIOSK}
        return replace(
            reply, topic=row.topic if isinstance(row, Answer) else "", slots=slots, confidence=question.confidence
        )

    def _tell(self, turn: _Turn, row: Answer, filled: Filled, reason: str) -> Reply:
        suggestions = self._answerer.suggest(self._answerer.varied_ids, turn.now, turn.child) if row.id == HELP else ()
        builtin = is_builtin(row.id)
        return replace(
            self._reply(
                "builtin" if builtin else "answered",
                reason,
                filled.text,
                *could_ask(suggestions[:SUGGESTIONS_SAID_AS_HELP]),
            ),
            id=None if builtin else row.id,
            mood=row.mood,
            show=row.show,
            places=filled.places,
            table=filled.table,
            board=filled.board,
            route=self._route(filled.walk) if filled.walk else None,
            untranslated=filled.untranslated,
            suggestions=suggestions,
            ends_visit=row.id == GOODBYE,
        )

    def _route(self, walk: Walk) -> Route:
        route, plain = in_words(walk, self._answerer.wording, self._answerer.spoken_form), self._answerer.counterparts
        return replace(route, points=tuple(plain.plain_names.get(name, name) for name in route.points))

    def _send_to_help(self, turn: _Turn, question: Question) -> Reply:
        """Whatever is wrong with the venue's own row, something is said, and nothing is asked."""
        called, self._urgent_id = self._surroundings.ring(), question.id
        row = self._answerer.row(replace(question, day=None), turn.now)
        filled = self._answerer.fill(row, question, turn.now) if isinstance(row, Answer) else None
        if isinstance(row, Answer) and isinstance(filled, Filled):
            reply = self._tell(turn, row, filled, "urgent")
        else:
            reply = self._reply("builtin", "urgent", Statement("dialogue.if-urgent"))
        self._conversation.went_unanswered("urgent")
        text = self._answerer.wording.say(reply.text, *staff_called(self._settings, called, reply.text))
        return replace(reply, text=text, urgent=True, mood="urgent", called_staff=called)

    def _note_wish(self) -> Reply:
        noted = "routes.will-be-step-free" if self._conversation.ways.step_free else "routes.will-be-any"
        return self._reply("builtin", "way-wish", Statement(noted), Statement("routes.where-to"))

    def _call_staff(self) -> Reply:
        called = self._surroundings.ring()
        said = Statement("staff.called") if called else where_help_is(self._settings)
        return replace(self._reply("builtin", "wants-a-person", said), called_staff=called)

    def _ask_back(self, turn: _Turn, questions: Sequence[Question], reason: str) -> Reply:
        if self._answerer.row(questions[0], turn.now) is None:
            return self._no_row(turn, questions[0])
        offers: dict[str, Question] = {}
        for question in questions:
            example = self._answerer.examples.like(question.id, question.slots)
            row = self._answerer.row(question, turn.now)
            if not example and isinstance(row, Answer) and (words := self._answerer.first_words(row)):
                offers.setdefault(words, question)
            if example and row:
                # A yes is to the question as it was put, with any name that the example brought along.
                subjects = question.subjects or tuple(example.slots.values())
                offers.setdefault(
                    example.text, replace(question, slots=example.slots | question.slots, subjects=subjects)
                )
        if not offers:
            return self._decline(turn, Decline(reason))
        self._conversation.asked_back(tuple(offers.values()), tuple(offers))
        yes_or_no = (self._answerer.wording.say(Statement(f"dialogue.{word}")) for word in ("yes", "no"))
        return replace(
            self._reply("clarify", reason, *did_you_mean(list(offers))),
            suggestions=tuple(offers if len(offers) > 1 else yes_or_no),
            choices=tuple(question.id for question in offers.values()),
        )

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
        return self._decline(turn, Decline("out-of-date" if expired else "not-for-this-visitor"))

    def _decline(self, turn: _Turn, decline: Decline) -> Reply:
        reason = "unknown-name" if decline.unknown_name else decline.reason
        self._conversation.went_unanswered(reason)
        near = decline.near and self._answerer.examples.like(decline.near.id, decline.near.slots)
        suggestions = (
            (near.text,) if near else self._answerer.suggest(turn.related_ids, turn.now, turn.child, decline.but)
        )
        if decline.unknown_name:
            lacking = "dialogue.no-such-number" if decline.reason == "no-such-number" else "dialogue.no-such-thing"
            apology = Statement(lacking, name=self._without_swearing(decline.unknown_name))
        else:
            apology = (
                Statement("dialogue.unmet-need", about=decline.unmet_need) if decline.unmet_need else _apology(reason)
            )
        if reason in ("other-question", "misheard") or decline.reason == "no-such-number":
            suggestions = ()
        said = apology, where_help_is(self._settings), *could_ask(suggestions[:1])
        return replace(self._reply("unknown", reason, *said), suggestions=suggestions)

    def _reply(self, outcome: Outcome, reason: str, *said: Value) -> Reply:
        return Reply(outcome, self._answerer.wording.say(*said), "", reason, mood=_MOODS.get(outcome, "neutral"))


def _is_the_venues(meaning: Meaning) -> bool:
    """A venue may have an answer of its own about volume, or about hearing."""
    return meaning.verdict == "sure" and meaning.confidence >= PLAINLY_THE_VENUES and not is_builtin(meaning.id or "")


def could_ask(questions: Sequence[str]) -> list[Statement]:
    return [
        Statement("dialogue.could-also-ask" if number else "dialogue.could-ask", question=question)
        for number, question in enumerate(questions)
    ]


def did_you_mean(questions: Sequence[str]) -> list[Statement]:
    return [
        Statement("dialogue.or-did-you-mean" if number else "dialogue.did-you-mean", question=question)
        for number, question in enumerate(questions)
    ]


def _apology(reason: str) -> Statement:
    return Statement(f"dialogue.{_APOLOGIES.get(reason, 'unknown')}")
