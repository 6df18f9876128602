"""Finds the labelled questions that the kiosk still would not answer as staff said."""

from collections.abc import Callable, Sequence

from foyer.app.pipeline import Pipeline
from foyer.core.venue import is_builtin
from foyer_tools.studio.changes import visit_in
from foyer_tools.studio.label_store import Label
from foyer_tools.venue_reader.taught import ANSWER, OFF_TOPIC

MOST_TRIED = 500  # the latest labels


def failing_in(pipeline: Pipeline, labels: Sequence[Label], is_wanted: Callable[[], bool]) -> dict[str, str] | None:
    """What a build that holds these labels says instead, by fingerprint."""
    failing = {}
    for label in [one for one in labels if one.question and one.verdict in (ANSWER, OFF_TOPIC)][-MOST_TRIED:]:
        if not is_wanted():
            return None
        reply = visit_in(pipeline, label.language).answer_text(label.question)
        if label.verdict == OFF_TOPIC:
            is_right = reply.outcome != "answered"
        elif is_builtin(label.id):
            is_right = reply.outcome == "builtin" or reply.urgent
        else:
            given = (reply.id, *(further.id for further in reply.also))
            is_right = label.id in given or reply.reason == "missing-slot"
        if not is_right:
            failing[label.seen] = f"The kiosk says: “{reply.text}”"
    return failing
