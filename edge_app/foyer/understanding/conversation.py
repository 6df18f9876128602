"""Decides what to do with each question, from its meaning and what was said before."""

from dataclasses import dataclass

from foyer.core.venue import Entry, is_builtin
from foyer.understanding.follow_ups import FollowUps
from foyer.understanding.meaning import Meaning
from foyer.understanding.question import Acknowledge, AskBack, Decision, Decline, Give, Question, Search
from foyer.understanding.reader import Reader

_KEEP_THE_THREAD = ("misheard", "unknown-name")  # after these, "and the gym?" still continues the last answer


@dataclass(frozen=True)
class _Pending:
    """A question that waits for the kind or fact in `missing`, or else for a yes or no."""

    question: Question
    missing: str | None = None


class Conversation:
    """One visitor's. After each decision, answering tells it what came of that."""

    def __init__(self, reader: Reader) -> None:
        self._needs = reader.needs
        self._follow_ups = FollowUps(reader.needs, reader.directory)
        self._pending: _Pending | None = None

    def decide(self, meaning: Meaning) -> Decision:
        pending, self._pending = self._pending, None
        decision = (pending and self._resume(meaning, pending)) or self._begin(meaning)
        if subjects := Question.of(meaning).subjects:
            self._follow_ups.last_named = subjects
        return decision

    def asked_back(self, question: Question) -> None:
        self._pending = _Pending(question)

    def asked_for(self, missing: str, question: Question) -> None:
        self._pending = _Pending(question, missing)

    def looked_up(self, question: Question) -> None:
        if not is_builtin(question.id):
            self._follow_ups.last_question = question

    def answered(self, question: Question, places: tuple[Entry, ...]) -> None:
        self._follow_ups.answered(question, places)

    def went_unanswered(self, reason: str) -> None:
        if reason == "unknown-name":
            self._follow_ups.last_named = ()  # "it" would now mean the thing that the venue lacks
        if reason not in _KEEP_THE_THREAD:
            self._follow_ups.last_question = None

    def _resume(self, meaning: Meaning, pending: _Pending) -> Decision | None:
        """Takes the words as the answer to the kiosk's own question, if that is what they are."""
        signals = meaning.reading.signals
        agrees = None if meaning.slots else signals.agrees
        if agrees:
            return Give(pending.question, "confirmed")
        if pending.missing is not None:
            if question := self._follow_ups.completed(pending.question, pending.missing, meaning):
                return Give(question, "slot-filled")
            return Acknowledge(False, "said-no") if agrees is False else None
        if agrees is False:
            return Decline("said-no", but=pending.question.id)
        if signals.carries_on and (question := self._follow_ups.amended(pending.question, meaning)):
            return Give(question, "follow-up")  # "no, the gym"
        return None

    def _begin(self, meaning: Meaning) -> Decision:
        question, signals, follow_ups = Question.of(meaning), meaning.reading.signals, self._follow_ups
        sure, own, urgent = meaning.verdict == "sure", not is_builtin(question.id), self._needs.of(question.id).urgent
        doubt = "low-score" if meaning.reason == "understood" else meaning.reason
        if follow_up := follow_ups.continued(meaning):
            return Give(follow_up, "follow-up")
        if not sure and signals.agrees is not None:
            return Acknowledge(signals.agrees, "nothing-pending")
        if signals.search_for and not (sure and (own or urgent)):
            return Search(signals.search_for, True, "not-found")
        if not urgent and (listed := follow_ups.about_the_tables(meaning)):
            return Give(listed, "in-the-tables")
        if meaning.reason == "unknown-name" and not urgent:
            return Decline(meaning.reason)
        if not urgent and (follow_up := follow_ups.referred_to(meaning)):
            return Give(follow_up, "follow-up")
        if sure:
            return Give(question, meaning.reason)
        if meaning.verdict == "unsure" and (own or urgent):
            return AskBack(follow_ups.with_last_named(meaning, question.id) or question, doubt)
        return Decline(doubt) if meaning.reason == "misheard" else Search(meaning.reading.text, False, doubt)
