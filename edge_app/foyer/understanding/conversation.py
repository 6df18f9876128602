"""Decides what to do with each question, from its meaning and what was said before."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from itertools import pairwise

from foyer.core.templates import fold
from foyer.core.venue import Entry, is_builtin
from foyer.understanding.danger import WORTH_A_WORD_FROM
from foyer.understanding.follow_ups import FollowUps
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
from foyer.understanding.reader import MOST_PARTS, Reader
from foyer.understanding.reading import Reading
from foyer.understanding.trip_talk import TripTalk
from foyer.understanding.way_talk import WayTalk

DISTRESS = "foyer.distress"
SURE_ENOUGH_IN_DISTRESS = 0.9
_KEEP_THE_THREAD = ("misheard", "unknown-name")  # after these, "and the gym?" still continues the last answer


@dataclass(frozen=True)
class _Pending:
    """Questions of which the visitor must choose one, or else one that waits for the kind or fact in `missing`."""

    questions: tuple[Question, ...]
    texts: tuple[str, ...] = ()  # as they were offered, in normal form
    missing: str | None = None


class Conversation:
    """One visitor's. After each decision, answering tells it what came of that."""

    def __init__(self, reader: Reader, interpret: Callable[[Reading], Meaning]) -> None:
        self._reader = reader
        self._interpret = interpret
        self._requirements = reader.requirements
        self._follow_ups = FollowUps(reader.requirements, reader.directory)
        self._pending: _Pending | None = None
        self.ways = WayTalk(reader)
        self.trips = TripTalk(reader)

    def copy(self) -> "Conversation":
        """One that later questions leave as it is."""
        kept = copy(self)
        kept._follow_ups, kept.ways, kept.trips = copy(self._follow_ups), copy(self.ways), copy(self.trips)
        return kept

    def decide(self, meaning: Meaning) -> list[Decision]:
        """More than one where the visitor asked for several things. The first is the main one."""
        self.ways.hear(meaning)
        return [self._completed(decision, meaning) for decision in self._decide(meaning)]

    def _completed(self, decision: Decision, meaning: Meaning) -> Decision:
        """A question that is offered back is completed now, since a "yes" will not say where from, or which bus."""

        def completed(question: Question) -> Question:
            return self.trips.completed(self.ways.completed(question, meaning), meaning)

        if isinstance(decision, AskBack):
            return replace(decision, questions=tuple(map(completed, decision.questions)))
        return replace(decision, question=completed(decision.question)) if isinstance(decision, Give) else decision

    def _decide(self, meaning: Meaning) -> list[Decision]:
        pending, self._pending = self._pending, None
        if meaning.reason == "tapped":
            return [Give(Question.of(meaning), meaning.reason)]
        if help := self._danger(meaning):
            return [help, *(self._in_case_it_is_none(meaning) or self._ways_asked(meaning))]
        resumed = pending and self._resume(meaning, pending)
        decisions = [resumed] if resumed else self._several(meaning) or [self._begin(meaning)]
        self._note_subjects(meaning)
        if meaning.concern.wants_a_person and not resumed:
            return [
                *(one for one in decisions if isinstance(one, Give) and not is_builtin(one.question.id)),
                CallStaff(),
            ]
        answered = isinstance(decisions[0], Give) and not is_builtin(decisions[0].question.id)
        answered |= isinstance(decisions[0], NoteWish)
        # A near miss is cruel here: "Is my mother going to die?" is not about the bereavement office.
        doubtful = meaning.verdict == "sure" and meaning.confidence < SURE_ENOUGH_IN_DISTRESS
        if meaning.concern.distress and meaning.reason != "misheard" and (doubtful or not answered):
            return [Give(Question(DISTRESS), "distress")]
        return decisions

    def asked_back(self, questions: tuple[Question, ...], texts: tuple[str, ...]) -> None:
        self._pending = _Pending(questions, tuple(map(self._reader.language.text.plain, texts)))

    def asked_for(self, missing: str, question: Question) -> None:
        self._pending = _Pending((question,), missing=missing)

    def looked_up(self, question: Question) -> None:
        if not is_builtin(question.id):
            self._follow_ups.last_question = question
            self.ways.given(question)

    def answered(self, question: Question, places: tuple[Entry, ...]) -> None:
        self._follow_ups.answered(question, places)

    def went_unanswered(self, reason: str) -> None:
        if reason == "unknown-name":
            self._follow_ups.last_named = ()  # "it" would now mean the thing that the venue lacks
        if reason not in _KEEP_THE_THREAD:
            self._follow_ups.last_question = None

    def _danger(self, meaning: Meaning) -> SendToHelp | None:
        """A venue's examples can add to what the detector finds, and take nothing away."""
        concern, question = meaning.concern, Question.of(meaning)
        if self._requirements.of(question.id).urgent:
            own, sure = not is_builtin(question.id), meaning.verdict == "sure"
            # The built-in examples resemble many a harmless question, so the detector must not rule danger out.
            backed = sure and (concern.danger >= WORTH_A_WORD_FROM or meaning.confidence == 1)
            no_detector = not concern.answer_id
            if no_detector or ((sure or concern.urgent) if own else (backed and not concern.urgent)):
                return SendToHelp(question)
        return SendToHelp(Question(concern.answer_id, child=question.child)) if concern.urgent else None

    def _in_case_it_is_none(self, meaning: Meaning) -> list[Give]:
        """A doubtful alarm does not cost a visitor the answer to a plain question."""
        question, required = Question.of(meaning), self._requirements.of(meaning.id or "")
        asked = any(clause.asks for clause in meaning.reading.clauses)
        plain = asked and meaning.verdict == "sure" and required.kinds <= question.slots.keys()
        own = not (is_builtin(question.id) or required.urgent)
        return [Give(question, "understood")] if plain and own and meaning.concern.is_doubtful else []

    def _ways_asked(self, meaning: Meaning) -> Iterator[Give]:
        """Someone in danger who asked the way still gets it, and nothing else."""
        reading = meaning.reading
        for clause in (clause for clause in reading.clauses if clause.asks):
            part = self._reader.part(reading, clause.span)
            if part.signals.asks_the_way and (way := self._interpret(part)).verdict == "sure":
                question, required = Question.of(way), self._requirements.of(way.id or "")
                if not (is_builtin(question.id) or required.urgent) and required.kinds <= question.slots.keys():
                    yield Give(question, "understood")
                    return

    def _several(self, meaning: Meaning) -> list[Decision]:
        """Empty unless the words hold different questions, of which one at least has an answer."""
        if not meaning.parts:
            return list(self._one_for_each_name(meaning))
        remembered, decisions = self._follow_ups.last_named, list[Decision]()
        for part in meaning.parts:
            if meaning.verdict == "sure" and self._adds_nothing(part, meaning.parts[0]):
                return []
            decisions.append(self._begin(part))
            self._note_subjects(part)
        self._follow_ups.last_named = remembered
        gives = [one for one in decisions if isinstance(one, Give) and not is_builtin(one.question.id)]
        gives = list({_gist(one.question): one for one in gives}.values())
        asked_back = [one for one in decisions if isinstance(one, AskBack)]
        asked_back = [one for one in asked_back if all(one.questions[0].id != give.question.id for give in gives)]
        unanswered = any(
            isinstance(one, Decline | Search) and part.reading.asked
            for one, part in zip(decisions, meaning.parts, strict=True)
        )
        if len(gives) > 1 or (gives and (asked_back or unanswered) and meaning.id in (None, gives[0].question.id)):
            return [*gives, *asked_back[:1], *[Decline("other-question")] * (unanswered and not asked_back)]
        return []

    def _adds_nothing(self, part: Meaning, first: Meaning) -> bool:
        """For the "which bus?" of "I want the station, which bus?"."""
        reading = part.reading
        if part is first or reading.names or reading.day or reading.signals.points_back or len(reading.words) > 2:
            return False
        return reading.stems_at(reading.unclaimed) <= self._requirements.vocabulary(first.id or "")

    def _one_for_each_name(self, meaning: Meaning) -> Iterator[Give]:
        """For "where are the gym and the café?"."""
        reading, kinds = meaning.reading, self._requirements.of(meaning.id or "").kinds
        names = [name for name in reading.names if len(name.entries) == 1 and name not in reading.landmarks]
        names = [name for name in names if fold(name.entries[0].kind) in kinds]
        listed = all(
            first.end < second.start and reading.rest.isdisjoint(range(first.end, second.start))
            for first, second in pairwise(names)
        )
        if len(kinds) == 1 and 1 < len({name.entries for name in names}) <= MOST_PARTS and listed:
            span = range(names[0].start, names[-1].end)
            each = [
                self._interpret(self._reader.with_name(reading, span, reading.words[one.start : one.end]))
                for one in names
            ]
            if all(one.verdict == "sure" for one in each):
                yield from (Give(Question.of(replace(one, speaker=meaning.speaker)), "understood") for one in each)

    def _note_subjects(self, meaning: Meaning) -> None:
        self._follow_ups.last_named = Question.of(meaning).subjects or self._follow_ups.last_named

    def _resume(self, meaning: Meaning, pending: _Pending) -> Decision | None:
        """Takes the words as the answer to the kiosk's own question, if that is what they are."""
        signals, first = meaning.reading.signals, pending.questions[0]
        agrees = None if meaning.slots else signals.agrees
        if pending.missing is not None:
            if question := self._follow_ups.completed(first, pending.missing, meaning):
                return Give(question, "slot-filled")
            return None if agrees is None else Give(first, "confirmed") if agrees else Acknowledge(False, "said-no")
        if (said := " ".join(meaning.reading.words)) in pending.texts:
            return Give(pending.questions[pending.texts.index(said)], "confirmed")
        if signals.picks is not None and 1 < len(pending.questions) > signals.picks:
            return Give(pending.questions[signals.picks], "confirmed")
        if agrees:
            return Give(first, "confirmed") if len(pending.questions) == 1 else AskBack((first,), "low-score")
        if agrees is False:
            return Decline("said-no", but=first.id)
        if signals.carries_on and (question := self._follow_ups.amended(first, meaning)):
            return Give(question, "follow-up")  # "no, the gym"
        chosen = [one for one in pending.questions if meaning.verdict == "unsure" and one.id == meaning.id]
        return Give(chosen[0], "confirmed") if chosen and len(pending.questions) > 1 and not meaning.slots else None

    def _begin(self, meaning: Meaning) -> Decision:
        question, signals, follow_ups = Question.of(meaning), meaning.reading.signals, self._follow_ups
        # Whatever was urgent has been dealt with, so the words only resemble an emergency.
        sure = meaning.verdict == "sure" and not self._requirements.of(question.id).urgent
        doubt = "low-score" if meaning.reason == "understood" else meaning.reason
        looked_up = self.ways.asked(meaning, follow_ups.last_named)
        if looked_up := looked_up or self.trips.asked(meaning, follow_ups.last_question, follow_ups.last_named):
            return Give(looked_up, "understood" if sure and looked_up.id == question.id else "in-the-tables")
        if name := meaning.unknown_name:
            near = replace(question, id=meaning.related[0]) if name.near and meaning.related else None
            return (
                Decline(meaning.reason, unknown_name=name.written, near=near)
                if name.near
                else Decline("no-such-number", unknown_name=name.written)
            )
        if follow_up := follow_ups.continued(meaning):
            return Give(follow_up, "follow-up")
        if not (sure and not is_builtin(question.id)) and self.ways.only_wishes(meaning):
            return NoteWish()
        if not sure and signals.agrees is not None:
            return Acknowledge(signals.agrees, "nothing-pending")
        if signals.search_for and not (sure and not is_builtin(question.id)):
            return Search(signals.search_for, True, Decline("not-found"))
        if listed := follow_ups.about_the_tables(meaning):
            return Give(listed, "in-the-tables")
        if meaning.reason == "unknown-name":
            return Decline(meaning.reason, unmet_need=meaning.unmet_need)
        if about_the_same := self._about_the_same(meaning):
            return about_the_same
        if sure:
            return Give(question, meaning.reason)
        if meaning.verdict == "unsure" and (choices := self._choices(meaning)):
            return AskBack(choices, doubt)
        declined = Decline(doubt, unmet_need=meaning.unmet_need)
        return declined if meaning.reason == "misheard" else Search(meaning.reading.text, False, declined)

    def _about_the_same(self, meaning: Meaning) -> Give | AskBack | None:
        """A question that names nothing is read again with the last subject in it: "how much is it?"."""
        reading, subjects = meaning.reading, self._follow_ups.last_named
        required = self._requirements.of(meaning.id or "")
        wants_a_name = required.kinds or (
            not meaning.id and any(self._requirements.of(one).kinds for one in meaning.related)
        )
        # A class and the room that it is in are one subject. Two rooms are not.
        one_subject = len({entry.kind for entry in subjects}) == len(subjects) > 0
        if one_subject and not reading.subjects and (reading.signals.points_back or wants_a_name):
            name = self._reader.language.text.words(subjects[0].name)
            again = self._interpret(
                self._reader.with_name(reading, self._reader.language.cues.pointer(reading.words), name)
            )
            question, its = Question.of(replace(again, speaker=meaning.speaker)), self._requirements.of(again.id or "")
            if (
                again.verdict == "sure"
                and (its.any_subject or its.kinds)
                and its.kinds <= question.slots.keys()
                and meaning.reason != "misheard"
            ):
                return Give(question, "follow-up")
            if (
                again.verdict == "sure"
                and not is_builtin(question.id)
                and not its.kinds
                and reading.signals.points_back
            ):
                return Give(question, "follow-up")
            # "It" is no longer the venue, so an answer that would be right without the subject may not be.
            if (
                meaning.verdict == "sure"
                and reading.signals.points_back
                and len(reading.unclaimed) < 3
                and not (required.forms or is_builtin(meaning.id or ""))
            ):
                return AskBack((Question.of(meaning),), "low-score")
        follow_up = self._follow_ups.referred_to(meaning)
        return Give(follow_up, "follow-up") if follow_up else None

    def _choices(self, meaning: Meaning) -> tuple[Question, ...]:
        ids = meaning.choices or [answer_id for answer_id in [meaning.id] if answer_id and not is_builtin(answer_id)]
        choices = tuple(
            self._follow_ups.with_last_named(meaning, answer_id) or replace(Question.of(meaning), id=answer_id)
            for answer_id in ids
            if not self._requirements.of(answer_id).urgent
        )
        # One that lacks its name would be offered with some other name in it.
        return tuple(one for one in choices if self._requirements.of(one.id).kinds <= one.slots.keys()) or choices


def _gist(question: Question) -> tuple[object, ...]:
    return question.id, question.subjects, question.day, question.trip
