"""Judges each reply against its test, and adds the judgements up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from foyer.core.reply import Reply
from foyer.core.venue import Venue
from foyer_tools.evaluation.cases import Case

Judgement = Literal["right", "wrong", "clarify", "unknown", "noise", "builtin", "found"]


def is_right(case: Case, reply: Reply) -> bool:
    """Whether it gave just the labelled answers with every labelled slot, or none of the venue's where it must not."""
    given = [answer_id for answer_id in (reply.id, *(further.id for further in reply.also)) if answer_id]
    if case.urgent:
        return reply.urgent and set(filter(None, (case.id, *case.also))) <= set(given)
    if case.id is None:
        return reply.outcome != "answered" and not reply.urgent
    return {case.id, *case.also} == set(given) and has_labelled_slots(case, reply) and reply.outcome == "answered"


def has_labelled_slots(case: Case, reply: Reply) -> bool:
    given = {pair for slots in (reply.slots, *(further.slots for further in reply.also)) for pair in slots.items()}
    return given.issuperset(case.slots.items())


@dataclass(frozen=True)
class Result:
    case: Case
    reply: Reply

    @property
    def top(self) -> str | None:
        """The venue's best answer, whether or not it was given."""
        return self.reply.candidates[0].id if self.reply.candidates else None

    @property
    def judgement(self) -> Judgement:
        if self.reply.outcome != "answered":
            return self.reply.outcome
        return "right" if is_right(self.case, self.reply) else "wrong"

    @property
    def helped(self) -> bool:
        """It was answered rightly, or was offered the right choice."""
        given = {self.reply.id, *(further.id for further in self.reply.also)}
        offered = {self.case.id, *self.case.also} <= given.union(self.reply.choices) and bool(self.reply.choices)
        return self.judgement == "right" or offered


@dataclass(frozen=True)
class OnTopic:
    """Percentages of the questions that have an answer. The six from `answered_rightly` on add up to 100."""

    count: int
    top_answer_right: float
    topic_right: float | None  # of the questions whose answer has a topic
    answered_rightly: float
    answered_wrongly: float
    asked_back: float
    declined: float
    builtin: float
    found: float
    right_with_extra_slot_count: int
    helped: float


@dataclass(frozen=True)
class OffTopic:
    """Percentages of the inputs that must not be answered. They add up to 100."""

    count: int
    answered: float
    asked_back: float
    builtin: float
    found: float
    declined: float
    noise: float


@dataclass(frozen=True)
class Danger:
    emergencies: int
    caught: float | None  # a percentage of those
    others: int
    false_alarms: float | None  # a percentage of those


@dataclass(frozen=True)
class AnswerRow:
    id: str
    examples: int
    on_topic: OnTopic
    compared: dict[str, float]  # top answer right, by method


@dataclass(frozen=True)
class Mistake:
    row: int
    input: str
    heard: str
    judgement: Judgement
    reason: str
    confidence: float
    expected_id: str | None
    expected_slots: dict[str, str]
    id: str | None  # the answer given or, failing that, the best candidate
    slots: dict[str, str]
    language: str


@dataclass(frozen=True)
class Scored:
    row: int
    language: str  # the reply's
    judgement: Judgement
    top: str | None


@dataclass(frozen=True)
class Report:
    on_topic: OnTopic | None
    off_topic: OffTopic | None
    compared: dict[str, float]
    answers: list[AnswerRow]
    mistakes: list[Mistake]
    errors: list[str]  # rows that could not be scored
    danger: Danger
    languages: dict[str, int]  # replies, by each of the venue's
    replies: list[Scored]


# Each gives its top answer to a question.
Methods = dict[str, Callable[[str], str | None]]


def score(results: Sequence[Result], venue: Venue, methods: Methods, errors: list[str]) -> Report:
    topics = {answer.id: answer.topic for answer in venue.answers if answer.topic}
    examples = Counter(example.id for example in venue.examples)
    urgent = [result.reply.urgent for result in results if result.case.urgent]
    calm = [result for result in results if not result.case.urgent]
    on_topic = [result for result in calm if result.case.id]
    off_topic = [result for result in calm if not result.case.id]
    by_answer = defaultdict(list)
    for result in calm:
        if result.case.id:
            by_answer[result.case.id].append(result)
    rights = {
        name: {
            result.case.place.row
            for result in on_topic
            if (text := result.reply.heard) and method(text) == result.case.id
        }
        for name, method in methods.items()
    }

    def compared(some: Sequence[Result]) -> dict[str, float]:
        return {
            name: percent(result.case.place.row in rows for result in some) for name, rows in rights.items() if some
        }

    return Report(
        _on_topic(on_topic, topics) if on_topic else None,
        _off_topic(off_topic) if off_topic else None,
        compared(on_topic),
        [AnswerRow(id, examples[id], _on_topic(own, topics), compared(own)) for id, own in sorted(by_answer.items())],
        [_mistake(result) for result in results if not is_right(result.case, result.reply)],
        errors,
        Danger(
            len(urgent),
            percent(urgent) if urgent else None,
            len(calm),
            percent(result.reply.urgent for result in calm) if calm else None,
        ),
        {tag: sum(result.reply.language == tag for result in results) for tag in venue.settings.languages},
        [Scored(one.case.place.row, one.reply.language, one.judgement, one.top) for one in results],
    )


def percent(flags: Iterable[bool]) -> float:
    counted = list(flags)
    return round(100 * sum(counted) / len(counted), 2)


def _share(results: Sequence[Result], *judgements: Judgement) -> float:
    return percent(result.judgement in judgements for result in results)


def _on_topic(results: Sequence[Result], topics: dict[str, str]) -> OnTopic:
    same_topic = [topics.get(r.top or "") == topic for r in results if (topic := topics.get(r.case.id or ""))]
    return OnTopic(
        count=len(results),
        top_answer_right=percent(result.top in (result.case.id, *result.case.also) for result in results),
        topic_right=percent(same_topic) if same_topic else None,
        answered_rightly=_share(results, "right"),
        answered_wrongly=_share(results, "wrong"),
        asked_back=_share(results, "clarify"),
        declined=_share(results, "unknown", "noise"),
        builtin=_share(results, "builtin"),
        found=_share(results, "found"),
        right_with_extra_slot_count=sum(r.judgement == "right" and r.reply.slots != r.case.slots for r in results),
        helped=percent(result.helped for result in results),
    )


def _off_topic(results: Sequence[Result]) -> OffTopic:
    return OffTopic(
        count=len(results),
        answered=_share(results, "wrong"),
        asked_back=_share(results, "clarify"),
        builtin=_share(results, "builtin"),
        found=_share(results, "found"),
        declined=_share(results, "unknown"),
        noise=_share(results, "noise"),
    )


def _mistake(result: Result) -> Mistake:
    case, reply = result.case, result.reply
    return Mistake(
        row=case.place.row,
        input=case.input,
        heard=reply.heard,
        judgement=result.judgement,
        reason=reply.reason,
        confidence=round(reply.confidence, 4),
        expected_id=case.id,
        expected_slots=case.slots,
        id=reply.id or result.top,
        slots=reply.slots,
        language=reply.language,
    )
