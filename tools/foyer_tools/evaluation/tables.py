"""The report's figures with their captions, for the terminal and the page alike."""

from dataclasses import dataclass

from foyer_tools.evaluation.scoring import OnTopic, Report

METHOD_TITLES = {"overlap": "1-NN", "svm": "SVM", "memory": "August"}


@dataclass(frozen=True)
class Section:
    title: str
    figures: dict[str, str]  # by caption


def sections(report: Report) -> list[Section]:
    found = []
    if on := report.on_topic:
        shares = {
            "Top answer right": on.top_answer_right,
            "Topic right": on.topic_right,
            "Answered rightly": on.answered_rightly,
            "Helped (right, or offered)": on.helped,
            "Answered wrongly": on.answered_wrongly,
            "Asked back": on.asked_back,
            "Declined": on.declined,
            "Given a built-in answer": on.builtin or None,
            "Given a passage": on.found or None,
        }
        extra = {"Right with an extra slot": f"{on.right_with_extra_slot_count:,}"}
        found.append(Section(f"Questions with an answer: {on.count:,}", _shown(shares) | extra))
    if off := report.off_topic:
        shares = {
            "Answered": off.answered,
            "Asked back": off.asked_back,
            "Given a built-in answer": off.builtin,
            "Given a passage": off.found,
            "Declined": off.declined,
            "Taken for noise": off.noise,
        }
        found.append(Section(f"Off-topic inputs: {off.count:,}", _shown(shares)))
    if (danger := report.danger).emergencies or danger.false_alarms:
        shares = {"Caught": danger.caught, f"False alarms, of {danger.others:,} others": danger.false_alarms}
        found.append(Section(f"Emergencies: {danger.emergencies:,}", _shown(shares)))
    if len(report.languages) > 1:
        found.append(Section("Replies by language", {tag: f"{count:,}" for tag, count in report.languages.items()}))
    if on and report.compared:
        shares = {"This bundle": on.top_answer_right, **{METHOD_TITLES[m]: v for m, v in report.compared.items()}}
        found.append(Section("Top answer right, beside the papers' methods", _shown(shares)))
    return found


def answer_table(report: Report) -> list[list[str]]:
    """A header, a row for each answer and their weighted average, as in Takemaru-kun's Table 2."""
    if not report.on_topic:
        return []

    def row(title: str, examples: int, on: OnTopic, compared: dict[str, float]) -> list[str]:
        shares = [on.answered_rightly, on.answered_wrongly, on.asked_back, on.declined, on.top_answer_right]
        return [title, f"{examples:,}", f"{on.count:,}", *map(as_percent, [*shares, *compared.values()])]

    header = ["Answer", "Examples", "Tests", "Rightly", "Wrongly", "Asked back", "Declined", "Top right"]
    return [
        [*header, *(METHOD_TITLES[method] for method in report.compared)],
        *(row(answer.id, answer.examples, answer.on_topic, answer.compared) for answer in report.answers),
        row("Weighted average", sum(answer.examples for answer in report.answers), report.on_topic, report.compared),
    ]


def as_text(report: Report) -> str:
    blocks = [
        "\n".join([section.title, *(f"  {caption:<32}{figure:>7}" for caption, figure in section.figures.items())])
        for section in sections(report)
    ]
    if table := answer_table(report):
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table)
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def as_percent(share: float) -> str:
    return f"{share:.1f}%"


def _shown(shares: dict[str, float | None]) -> dict[str, str]:
    return {caption: as_percent(share) for caption, share in shares.items() if share is not None}
