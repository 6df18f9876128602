"""Tells the author what an import left out, and which answers need a second look."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from textwrap import indent

from foyer_tools.importing import phrases
from foyer_tools.importing.draft import Draft
from foyer_tools.importing.findings import Findings, Remark
from foyer_tools.tables.problems import Place, Problem, counted, quoted

LONG_ANSWER_WORDS = 60  # about 25 seconds
LINES_PRINTED = 6  # of each list

_DOUBTS = (
    (phrases.NEEDS_A_SCREEN.search, "points to a link or a page, which a listener cannot follow"),
    (phrases.BARE_REPLY.fullmatch, "is only a yes or a no, which will not fit other ways of asking"),
    (phrases.UNFINISHED.search, "seems unfinished"),
)


@dataclass(frozen=True)
class Report:
    answers: int
    names: int
    unplaced: list[Remark]
    doubts: list[str]
    furniture: list[Remark]

    def brief(self) -> Iterator[str]:
        unplaced = [f"{remark.place}: {quoted(remark.text)} {remark.cause}" for remark in self.unplaced]
        for title, lines in (("Not placed", unplaced), ("Worth a second look", self.doubts)):
            if lines:
                yield f"\n{title} ({len(lines):,}):"
                yield from (f"  {line}" for line in lines[:LINES_PRINTED])
                yield from [f"  and {len(lines) - LINES_PRINTED:,} more"] * (len(lines) > LINES_PRINTED)

    def in_full(self) -> Iterator[str]:
        yield "What `foyer new` left for you. The kiosk never sees this file; delete it when you have finished."
        yield from ["\nNOT PLACED"] * bool(self.unplaced)
        for (place, cause), remarks in groupby(self.unplaced, lambda remark: (remark.place, remark.cause)):
            yield f"\n{place}: this {cause}"
            yield from (indent(remark.text, "    ") for remark in remarks)
        yield from ["\nWORTH A SECOND LOOK\n", *self.doubts] * bool(self.doubts)
        yield from ["\nTAKEN FOR MENUS, BANNERS, SIDE BOXES OR FOOTERS\n"] * bool(self.furniture)
        yield from (f"{remark.place}: {remark.text}" for remark in self.furniture)


def report_on(draft: Draft, findings: Findings, warnings: list[Problem]) -> Report:
    doubts = [f"{remark.place}: {quoted(remark.text)} {remark.cause}" for remark in findings.doubts]
    for number, (pair, row) in enumerate(zip(draft.pairs, draft.answers, strict=False), 2):
        causes = [cause for finds, cause in _DOUBTS if finds(pair.answer)]
        if (words := len(pair.answer.split())) > LONG_ANSWER_WORDS:
            causes.insert(0, f"has {counted(words, 'word')}, too many to say aloud")
        if causes:
            doubts.append(f"{Place('answers', number)}: {quoted(row['id'])} {'; it also '.join(causes)}")
    doubts += map(str, warnings)
    return Report(len(draft.answers), len(draft.listings), findings.unplaced, doubts, findings.furniture)
