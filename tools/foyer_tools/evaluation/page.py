"""The report as one web page that needs no other file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import jinja2

from foyer_tools.evaluation.curve import threshold_curve
from foyer_tools.evaluation.scoring import Judgement, Mistake, Report, Result
from foyer_tools.evaluation.tables import answer_table, as_percent, sections

MOST_CONFUSIONS = 20
LABELS_ACROSS = 5
AXIS_ENDS = (2, 4, 8, 12, 20, 40, 60, 80, 100)  # each has round quarters
MISTAKE_TITLES: dict[Judgement, str] = {  # the worst first
    "wrong": "Answered wrongly",
    "builtin": "Given a built-in answer",
    "found": "Given a passage",
    "clarify": "Asked back",
    "unknown": "Declined",
    "noise": "Taken for noise",
}


@dataclass(frozen=True)
class Chart:
    """Right answers against one kind of mistake. A point is (mistakes, right answers), in per cent."""

    title: str
    axis_end: float
    points: list[tuple[float, float]]
    labels: list[tuple[float, float, float]]  # points with their thresholds
    actual: tuple[float, float]


def as_page(report: Report, results: Sequence[Result], title: str, subtitle: str) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["percent"] = as_percent
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    confusions = Counter((r.case.id, r.top) for r in results if r.case.id and r.top and r.top != r.case.id)
    return template.render(
        title=title,
        subtitle=subtitle,
        report=report,
        sections=sections(report),
        charts=_charts(report, results),
        confusions=confusions.most_common(MOST_CONFUSIONS),
        confusion_count=len(confusions),
        answers=answer_table(report),
        mistakes=_grouped(report.mistakes),
    )


def _charts(report: Report, results: Sequence[Result]) -> list[Chart]:
    curve = threshold_curve(results)
    if not (curve and report.on_topic):
        return []
    right = report.on_topic.answered_rightly

    def chart(title: str, mistakes: list[float], actual: float) -> Chart:
        axis_end = next((end for end in AXIS_ENDS if end >= max(mistakes[-1], actual)), AXIS_ENDS[-1])
        along = [(x, point.right, point.threshold) for x, point in zip(mistakes, curve, strict=True)]
        labels = along[-1:]
        for point in reversed(along):
            if labels[-1][0] - point[0] >= axis_end / LABELS_ACROSS or labels[-1][1] - point[1] >= 100 / LABELS_ACROSS:
                labels.append(point)
        return Chart(title, axis_end, [(0, 0), *(point[:2] for point in along)], labels, (actual, right))

    charts = [chart("Answered wrongly", [point.wrong for point in curve], report.on_topic.answered_wrongly)]
    if report.off_topic:
        charts.append(chart("Off-topic answered", [point.off_topic for point in curve], report.off_topic.answered))
    return charts


def _grouped(mistakes: Sequence[Mistake]) -> dict[str, list[Mistake]]:
    surest_first = sorted(mistakes, key=lambda mistake: -mistake.confidence)
    groups = {title: [m for m in surest_first if m.judgement == kind] for kind, title in MISTAKE_TITLES.items()}
    return {title: group for title, group in groups.items() if group}
