"""Gives each question of a document the blocks that answer it, and the heading that is its topic."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from foyer.language.search_rules import SearchRules
from foyer.search.passages import MINOR_HEADING, Block
from foyer_tools.importing import phrases
from foyer_tools.importing.columns import OF_A_PLACE, as_labelled_line, faq_columns, list_columns, subjects_with_prose
from foyer_tools.importing.findings import Findings, Pair, Remark
from foyer_tools.importing.floors import group_of
from foyer_tools.importing.grids import Table, take_listings, take_pairs
from foyer_tools.importing.grouped_list import take_grouped
from foyer_tools.importing.questions import Part, parts_of
from foyer_tools.importing.spoken import joined
from foyer_tools.tables.problems import Place
from foyer_tools.tables.text import tidy

# Headings that stand for the edges of a box which holds one question and its answer.
ITEM_STARTS, ITEM_ENDS = "\ue000", "\ue001"
_TABLE = "\ue004"  # stands where a table was taken out, to keep the answers in order


def take_from_blocks(blocks: Sequence[Block], place: Place, rules: SearchRules, findings: Findings) -> None:
    blocks = [block for block in blocks if block.cells or not phrases.PAGE_CONTROL.fullmatch(block.text[:100])]
    blocks, tabled = _without_whole_tables(blocks, place, findings)
    blocks = take_grouped(blocks, place, findings)
    parts = [part for part in parts_of(blocks, rules) if part.text]
    reader = _Reader(place, findings)
    worded = [part for part in parts if part.text not in (ITEM_STARTS, ITEM_ENDS, _TABLE)]
    ahead = iter(_next_of_note(worded))
    for part in parts:
        if part.text in (ITEM_STARTS, ITEM_ENDS):
            reader.edge(starts=part.text == ITEM_STARTS)
        elif part.text == _TABLE:
            reader.finish()
            findings.pairs += tabled.pop(0) if tabled else []
        else:
            reader.read(part, *next(ahead))
    reader.finish()


def _next_of_note(parts: Sequence[Part]) -> list[tuple[Part | None, Part | None]]:
    """For each part, the next one, and the next that is not prose."""
    found: list[tuple[Part | None, Part | None]] = []
    following = titled = None
    for part in reversed(parts):
        found.append((following, titled))
        following, titled = part, titled if part.role == "prose" else part
    return found[::-1]


def _without_whole_tables(
    blocks: Sequence[Block], place: Place, findings: Findings
) -> tuple[list[Block], list[list[Pair]]]:
    """Takes out each table that is an FAQ or a list of departments, and returns the pairs of each.

    Any other is prose, and may be part of an answer.
    """
    tabled: list[list[Pair]] = []
    rest: list[Block] = []
    title = ""
    for (is_table, names), group in groupby(
        blocks, lambda block: (bool(block.cells), block.columns * any(block.columns))
    ):
        run = list(group)
        if not is_table:
            rest += run
            titles = (
                b.text for b in run if (b.level or group_of(b.text) or b.text[-1:] == "?") and phrases.letters(b.text)
            )
            title = [title, *titles][-1]
            continue
        rows = [[tidy(cell) for cell in row] for row in [names, *(block.cells for block in run)] if row]
        is_asked = phrases.is_question(phrases.bare_question(title))
        table = Table(place, rows, "" if is_asked else title)
        listed = list_columns(rows)
        is_list = listed and not OF_A_PLACE.isdisjoint(listed.facts.values())
        faq = faq_columns(rows)
        pairs: list[Pair] = []
        if not (faq or is_list or is_asked) and (not title or phrases.NAMES_THE_FAQ.search(title)):
            faq = subjects_with_prose(rows)
        if faq:
            take_pairs(table, faq, replace(findings, pairs=pairs))
        elif listed and is_list:
            take_listings(table, listed, findings)
        if (faq or is_list) and not (is_asked and not faq):
            rest[-1:] = [block for block in rest[-1:] if block.text != title]
            rest.append(Block(_TABLE, MINOR_HEADING))
            tabled.append(pairs)
        else:
            rest += [Block(line) if (line := as_labelled_line(block.cells)) else block for block in run]
    return rest, tabled


@dataclass
class _Item:
    asked: Part
    topic: str
    is_boxed: bool
    answer: list[str] = field(default_factory=list)
    has_headings: bool = False


class _Reader:
    def __init__(self, place: Place, findings: Findings) -> None:
        self._place = place
        self._findings = findings
        self._sections: dict[int, str] = {}  # by level
        self._item: _Item | None = None
        self._in_box = False

    def edge(self, *, starts: bool) -> None:
        if self._item and (self._item.answer or self._item.is_boxed):
            self.finish()
        self._in_box = starts

    def read(self, part: Part, following: Part | None, titled: Part | None) -> None:
        """`following` is the next part, and `titled` the next question or heading."""
        if phrases.SIGN_OFF.match(part.text):
            self.finish()
            self._findings.leave_out(self._place, "is under no question", part.text)
        elif part.role == "question":
            self._start(part)
        elif self._item and (part.role == "prose" or self._is_within_answer(self._item, part, following)):
            leads_in = part.role == "heading" and following is not None and following.role == "prose"
            leads_in = leads_in and not phrases.BARE_REPLY.fullmatch(part.text)
            self._item.has_headings |= leads_in
            self._item.answer.append(f"{part.text}:" if leads_in else part.text)
        elif part.role == "prose":
            self._findings.leave_out(self._place, "is under no question", part.text)
        elif self._is_subject(part, following, titled):
            if self._item and self._item.asked.role == "question" and part.level == MINOR_HEADING and not self._in_box:
                cause = "was taken for a question, and may be part of the answer before it"
                self._findings.doubts.append(Remark(self._place, cause, part.text))
            self._start(part)
        else:
            self.finish()
            self._close_sections(part.level)
            is_title = phrases.NAMES_THE_FAQ.search(part.text) or phrases.is_question(part.text)
            self._sections[part.level] = "" if is_title else part.text
            if (
                not is_title
                and part.level > 1
                and (not following or (following.role == "heading" and following.level <= part.level < MINOR_HEADING))
            ):
                self._findings.leave_out(self._place, "has nothing under it", part.text)

    def finish(self) -> None:
        item, self._item = self._item, None
        if item and (answer := joined(item.answer)):
            self._findings.pairs.append(Pair(self._place, item.asked.text, answer, item.topic))
        elif item:
            self._findings.unplaced.append(Remark(self._place, "has no answer", item.asked.text))

    def _start(self, part: Part) -> None:
        self.finish()
        self._close_sections(part.level + (part.level == MINOR_HEADING))
        topics = [text for level, text in self._sections.items() if text and level > 1]
        self._item = _Item(part, topics[-1] if topics else "", self._in_box)

    def _close_sections(self, level: int) -> None:
        self._sections = {above: text for above, text in self._sections.items() if above < level}

    @staticmethod
    def _is_within_answer(item: _Item, heading: Part, following: Part | None) -> bool:
        if item.is_boxed:
            return heading.level >= item.asked.level or item.asked.level == MINOR_HEADING
        if not item.answer:  # a short answer in bold, or with no full stop, looks like a heading
            return heading.level >= item.asked.level
        is_over_question = following is not None and following.role == "question"
        if is_over_question or heading.level < item.asked.level:
            return False
        is_lesser = heading.level > item.asked.level or (item.has_headings and heading.level == MINOR_HEADING)
        return bool(phrases.ASIDE_LABEL.search(heading.text)) or (item.asked.role == "question" and is_lesser)

    @staticmethod
    def _is_subject(heading: Part, following: Part | None, titled: Part | None) -> bool:
        """Whether the prose under a heading answers it, and does not just introduce the questions below."""
        if not following or following.role != "prose" or phrases.NAMES_THE_FAQ.search(heading.text):
            return False
        is_over_others = titled is not None and titled.level > heading.level
        return not (is_over_others and titled and (heading.level == 1 or titled.role == "question"))
