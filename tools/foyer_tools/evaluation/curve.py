"""What would be answered rightly and wrongly at each confidence threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from foyer_tools.evaluation.scoring import Result, has_labelled_slots


@dataclass(frozen=True)
class Point:
    """Percentages: `right` and `wrong` of the questions with an answer, `off_topic` of the other inputs."""

    threshold: float
    right: float
    wrong: float
    off_topic: float


def threshold_curve(results: Sequence[Result]) -> list[Point]:
    """Gives the best candidate wherever the confidence reaches the threshold, from the highest threshold down."""
    on_topic_count = sum(result.case.id is not None for result in results)
    on_step, off_step = 100 / max(on_topic_count, 1), 100 / max(len(results) - on_topic_count, 1)
    answerable = [result for result in results if result.top and result.reply.outcome not in ("builtin", "noise")]
    answerable.sort(key=lambda result: -result.reply.confidence)
    points = []
    right = wrong = off_topic = 0
    for threshold, tied in groupby(answerable, lambda result: result.reply.confidence):
        for result in tied:
            if result.case.id is None:
                off_topic += 1
            elif result.top == result.case.id and has_labelled_slots(result.case, result.reply):
                right += 1
            else:
                wrong += 1
        points.append(Point(threshold, right * on_step, wrong * on_step, off_topic * off_step))
    return points
