"""Turns each meaning into a reply, and remembers what one visitor has been talking about."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache

from foyer.answering.clock import LocalTime, local_time
from foyer.answering.context import Context
from foyer.answering.knowledge import Knowledge
from foyer.answering.question import Missing, NotKnown, Question, Told
from foyer.answering.utterance import Utterance, take_apart
from foyer.core.bundle import Bundle
from foyer.core.reply import Outcome, Reply
from foyer.core.venue import Answer, Mood, is_builtin
from foyer.english import cues, phrases
from foyer.english.spoken import SpokenForm
from foyer.search.finder import Search
from foyer.understanding.meaning import Meaning

REPEAT, HELP, GOODBYE = "foyer.repeat", "foyer.help", "foyer.goodbye"
SUGGESTIONS_SAID_AS_HELP = 2

_KEEP_THE_THREAD = ("misheard", "unknown-name")  # after these, "and the gym?" still continues the last answer
_MOODS: dict[Outcome, Mood] = {"clarify": "puzzled", "noise": "puzzled", "unknown": "sorry"}


class Answerer:
    """One kiosk's answers. In every method, `now` is None when the clock cannot be trusted."""

    def __init__(self, bundle: Bundle, kiosk_name: str | None = None) -> None:
        self._bundle = bundle
        self.knowledge = Knowledge(bundle.venue, bundle.manifest.built.date(), kiosk_name)
        self.search = Search(bundle)
        kiosk = self.knowledge.filler.kiosk
        self.kiosk_facts: Mapping[str, str] = kiosk.facts if kiosk else {}

    @cached_property
    def spoken_form(self) -> Callable[[str], str]:
        venue = self._bundle.venue
        return lru_cache(maxsize=512)(SpokenForm(venue.lexicon, venue.settings.date_order))

    def warm(self) -> None:
        """Builds ahead what the first visitor would otherwise wait for."""
        self.knowledge.warm()
        self.search.warm()
        self.spoken_form("1")

    def begin(self) -> "Dialogue":
        return Dialogue(self)

    def suggestions(self, now: datetime | None) -> dict[str, tuple[str, ...]]:
        """One question for each current answer, by topic. Answers with no topic are under ""."""
        local, by_topic = self.local(now), dict[str, list[str]]()
        for answer_id in self.knowledge.own_ids:
            if found := self.knowledge.suggestion(answer_id, local):
                by_topic.setdefault(found[0], []).append(found[1])
        return {topic: tuple(questions) for topic, questions in by_topic.items()}

    def is_open(self, now: datetime | None) -> bool | None:
        """None when there is no clock, or the venue has no hours for that day."""
        local, opening = self.local(now), self.knowledge.filler.opening_hours(None)
        return opening.timetable.is_open(local.reached) if local and opening else None

    def local(self, now: datetime | None) -> LocalTime | None:
        return local_time(now, self._bundle.venue.settings.timezone)


@dataclass(frozen=True)
class _Pending:
    """A question that waits for the kind or fact in `missing`, or else for a yes or no."""

    question: Question
    missing: str | None = None


@dataclass(frozen=True)
class _Turn:
    said: Utterance
    now: LocalTime | None


class Dialogue:
    def __init__(self, answerer: Answerer) -> None:
        self._answerer = answerer
        self._knowledge = answerer.knowledge
        self._context = Context(answerer.knowledge)
        self._pending: _Pending | None = None
        self._last_reply: Reply | None = None

    def respond(self, meaning: Meaning, now: datetime | None) -> Reply:
        # Noise and "say that again" leave the conversation where it was.
        if meaning.verdict == "noise":
            text = phrases.SILENCE if meaning.reason == "silence" else phrases.NOT_CAUGHT
            reply = _reply("noise", text, meaning.reason)
        elif meaning.verdict == "sure" and meaning.id == REPEAT and self._last_reply:
            reply = replace(self._last_reply, outcome="builtin", reason="repeated", id=None, slots={}, confidence=0.0)
        else:
            said = take_apart(meaning, self._knowledge.venue.settings)
            reply = self._take_turn(_Turn(said, self._answerer.local(now)))
        return replace(
            reply,
            spoken=self._answerer.spoken_form(reply.text),
            heard=meaning.text,
            topic=reply.topic or meaning.topic,
            slots=reply.slots | {kind: entry.name for kind, entry in meaning.slots.items()},
            confidence=reply.confidence or meaning.confidence,
            speaker=meaning.speaker,
            candidates=meaning.candidates,
        )

    def _take_turn(self, turn: _Turn) -> Reply:
        pending, self._pending = self._pending, None
        reply = (pending and self._resume(turn, pending)) or self._decide(turn)
        self._last_reply = reply
        if reply.ends_visit:
            self._context, self._last_reply = Context(self._knowledge), None
        elif reply.reason == "unknown-name":
            self._context.last_named = ()  # "it" would now mean the thing that the venue lacks
        elif turn.said.question.subjects and reply.outcome != "answered":
            self._context.last_named = turn.said.question.subjects
        return reply

    def _resume(self, turn: _Turn, pending: _Pending) -> Reply | None:
        """Takes the words as the answer to the kiosk's own question, if that is what they are."""
        agrees = None if turn.said.question.slots else cues.agrees(turn.said.words)
        if agrees:
            return self._answer(turn, pending.question, "confirmed")
        if pending.missing is not None:
            if question := self._context.completed(pending.question, pending.missing, turn.said):
                return self._answer(turn, question, "slot-filled")
            return _reply("builtin", phrases.NEVER_MIND, "said-no") if agrees is False else None
        if agrees is False:
            return self._decline(turn, phrases.MISUNDERSTOOD, "said-no", but=pending.question.id)
        if cues.carries_on(turn.said.words) and (question := self._context.amended(pending.question, turn.said)):
            return self._answer(turn, question, "follow-up")  # "no, the gym"
        return None

    def _decide(self, turn: _Turn) -> Reply:
        meaning, question = turn.said.meaning, turn.said.question
        sure, own = meaning.verdict == "sure", not is_builtin(question.id)
        row = self._knowledge.row(question.id, turn.now, question.child)
        urgent = row is not None and row.mood == "urgent"

        if follow_up := self._context.continued(turn.said):
            return self._answer(turn, follow_up, "follow-up")
        if not sure and (agrees := cues.agrees(turn.said.words)) is not None:
            return _reply("builtin", phrases.GO_AHEAD if agrees else phrases.NEVER_MIND, "nothing-pending")
        if (query := cues.search_query(meaning.text)) and not (sure and (own or urgent)):
            return self._search(query, asked_for=True) or self._decline(turn, phrases.NOTHING_FOUND, "not-found")
        if not urgent and (listed := self._context.about_the_tables(turn.said)):
            return self._answer(turn, listed, "in-the-tables")
        if meaning.reason == "unknown-name" and not urgent:
            return self._decline(turn, phrases.UNKNOWN_NAME, meaning.reason)
        if not urgent and (follow_up := self._context.referred_to(turn.said)):
            return self._answer(turn, follow_up, "follow-up")
        if sure:
            return self._answer(turn, question, meaning.reason)
        if meaning.verdict == "unsure" and (own or urgent):
            return self._ask_back(turn, row) if row else self._no_row(turn, question)
        if meaning.reason == "misheard":
            return self._decline(turn, phrases.NOT_CAUGHT, meaning.reason)
        return self._search(meaning.text, asked_for=False) or self._decline(turn, phrases.UNKNOWN, _doubt(meaning))

    def _answer(self, turn: _Turn, question: Question, reason: str) -> Reply:
        row = self._knowledge.row(question.id, turn.now, question.child)
        if row is None:
            return self._no_row(turn, question)
        if not is_builtin(row.id):
            self._context.last_question = question
        match lookup := self._knowledge.fill(row, question, turn.now):
            case Missing():
                self._pending = _Pending(question, lookup.name)
                reply = _reply("clarify", lookup.text, "missing-slot", lookup.choices)
            case NotKnown():
                reply = _reply("unknown", lookup.text, lookup.reason, self._suggest(turn, but=row.id))
            case Told():
                self._context.answered(question, lookup.places)
                reply = self._tell(turn, row, lookup, reason)
        slots = {entry.kind: entry.name for entry in question.slots.values()}
        return replace(reply, topic=row.topic, slots=slots, confidence=question.confidence)

    def _tell(self, turn: _Turn, row: Answer, told: Told, reason: str) -> Reply:
        text, suggestions = told.text, tuple[str, ...]()
        if row.id == HELP:
            suggestions = self._knowledge.suggest((), turn.now, turn.said.question.child)
            text = f"{text} {phrases.you_could_ask(suggestions[:SUGGESTIONS_SAID_AS_HELP])}".rstrip()
        builtin = is_builtin(row.id)
        return replace(
            _reply("builtin" if builtin else "answered", text, reason, suggestions),
            id=None if builtin else row.id,
            mood=row.mood,
            show=row.show,
            places=told.places,
            table=told.table,
            ends_visit=row.id == GOODBYE,
        )

    def _ask_back(self, turn: _Turn, row: Answer) -> Reply:
        question = self._context.with_last_named(turn.said, row.id) or turn.said.question
        sample, reason = self._knowledge.samples.like(row.id, question.slots), _doubt(turn.said.meaning)
        if sample is None:
            return self._decline(turn, phrases.UNKNOWN, reason)
        # A yes is to the question as it was put, with any name that the example brought along.
        subjects = question.subjects or tuple(sample.slots.values())
        self._pending = _Pending(replace(question, slots=sample.slots | question.slots, subjects=subjects))
        reply = _reply("clarify", phrases.did_you_mean(sample.text), reason, phrases.YES_OR_NO)
        if row.mood == "urgent":
            return replace(reply, text=f"{phrases.IF_URGENT} {reply.text}", mood="urgent")
        return reply

    def _search(self, query: str, asked_for: bool) -> Reply | None:
        passage = self._answerer.search.find(query, asked_for)
        if passage is None:
            return None
        self._context.last_question = None
        return replace(_reply("found", phrases.found(passage.text, passage.title), "searched"), passage=passage)

    def _no_row(self, turn: _Turn, question: Question) -> Reply:
        """Neither a neighbouring answer nor a document may stand in for one that has expired."""
        if self._knowledge.book.has_rows_for(question.id, question.child):
            return self._decline(turn, phrases.OUT_OF_DATE, "out-of-date")
        return self._decline(turn, phrases.UNKNOWN, "not-for-this-visitor")

    def _decline(self, turn: _Turn, apology: str, reason: str, but: str = "") -> Reply:
        if reason not in _KEEP_THE_THREAD:
            self._context.last_question = None
        suggestions = self._suggest(turn, but)
        return _reply("unknown", f"{apology} {phrases.you_could_ask(suggestions[:1])}".rstrip(), reason, suggestions)

    def _suggest(self, turn: _Turn, but: str) -> tuple[str, ...]:
        related = (candidate.id for candidate in turn.said.meaning.candidates)
        return self._knowledge.suggest(related, turn.now, turn.said.question.child, but)


def _reply(outcome: Outcome, text: str, reason: str, suggestions: tuple[str, ...] = ()) -> Reply:
    return Reply(outcome, text, "", reason, mood=_MOODS.get(outcome, "neutral"), suggestions=suggestions)


def _doubt(meaning: Meaning) -> str:
    return "low-score" if meaning.reason == "understood" else meaning.reason
