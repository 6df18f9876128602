"""Puts past questions to a new bundle, to find those that it answers differently from what visitors were told."""

import heapq
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Literal

from foyer.app.pipeline import Pipeline, Visit
from foyer.core.reply import Outcome
from foyer.core.venue import Answer, code_of
from foyer_tools.studio.history import Asked
from foyer_tools.venue_reader.layouts import MAX_QUESTION_LETTERS

MOST_REPLAYED = 5000

Kind = Literal["lost", "different", "gained", "reworded"]

_HELPFUL = ("answered", "builtin", "found")


@dataclass(frozen=True)
class Change:
    kind: Kind
    seen: str
    outcome_before: Outcome
    id_before: str | None
    outcome: Outcome
    id: str | None
    text: str  # of the new reply


def worth_replaying(questions: Iterable[Asked], labelled: Container[str]) -> list[Asked]:
    """The labelled ones, then the most asked. Words that the kiosk distrusted would be trusted if typed."""
    fair = (asked for asked in questions if asked.latest.turn.reason != "misheard")
    return heapq.nlargest(MOST_REPLAYED, fair, lambda asked: (asked.seen in labelled, asked.count))


def reworded_ids(old: Iterable[Answer], new: Iterable[Answer]) -> set[str]:
    before, after = ({(row.id, row.text, row.child_text) for row in answers} for answers in (old, new))
    return {answer_id for answer_id, _, _ in before ^ after}


def visit_in(pipeline: Pipeline, code: str) -> Visit:
    """By someone who has chosen that language, or the default one if the build lacks it."""
    return pipeline.visit(next((tag for tag in pipeline.languages if code_of(tag) == code), pipeline.tag))


def replay(asked: Asked, text: str, pipeline: Pipeline, reworded: Container[str | None]) -> Change | None:
    """`text` is the question as it may be quoted, since a reply can repeat part of it."""
    reply = visit_in(pipeline, asked.language).answer_text(text[:MAX_QUESTION_LETTERS])
    turn, said = asked.latest.turn, asked.latest.words
    helped, helps = turn.outcome in _HELPFUL, reply.outcome in _HELPFUL
    other_slots = reply.id is not None and said is not None and reply.slots != said.slots
    kind: Kind
    if reply.urgent:
        return None  # the kiosk of the day did not notice, and the words must not be shown
    if helped != helps:
        kind = "gained" if helps else "lost"
    elif helps and ((reply.outcome, reply.id) != (turn.outcome, turn.answer) or other_slots):
        kind = "different"
    elif reply.id in reworded:
        kind = "reworded"
    else:
        return None
    return Change(kind, asked.seen, turn.outcome, turn.answer, reply.outcome, reply.id, reply.text)
