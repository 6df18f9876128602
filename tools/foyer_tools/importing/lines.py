"""Finds the blocks of an FAQ that comes as lines which may have been wrapped: plain text, or a PDF."""

import re
from collections.abc import Iterator, Sequence

from foyer.search.passages import Block
from foyer_tools.importing.floors import group_of
from foyer_tools.importing.phrases import ANSWER_LABEL, OPENS_QUESTION, QUESTION_LABEL, bare_question, is_question
from foyer_tools.visible.paragraphs import BULLET, paragraphs

_LABEL_ALONE = re.compile(r"^ *((?:Q|A|Question|Answer) ?\d{0,3}:) *\n+", re.MULTILINE | re.IGNORECASE)
_UNDERLINE = re.compile(r"[-=~_*]{3,}")
_WIDE_GAP = re.compile(r"[^\s.?!:](?:\t| {2,}| \| )\s*\S")
_BETWEEN_CELLS = re.compile(r" *\t *| +\| +| {2,}")
_ENDS_QUESTION = re.compile(r"[a-z][^.?]*\?")
_MID_SENTENCE = re.compile(r"(?:\b(?:a|an|the|and|or|of|to|in|on|at|for|with|if|that|called)|,)$")


def text_blocks(text: str) -> list[Block]:
    lines = _LABEL_ALONE.sub(r"\1 ", text.strip("\n")).splitlines()
    return line_blocks(list(_drawn(lines)), is_styled=False)


def line_blocks(lines: Sequence[str | Block], *, is_styled: bool) -> list[Block]:
    """A short line may be a heading, or the end of an answer. It is a heading only if no style marks the others."""
    known = {line for line in lines if isinstance(line, Block)}
    after_gaps = {line for above, line in zip(["", *lines], lines, strict=False) if not above}
    starts = {line.lstrip("# ") for line in after_gaps if isinstance(line, str)}
    blocks = []
    for block in paragraphs(list(_parted(lines))):
        if block.level and block not in known:
            is_heading = block.text in starts or "" not in lines
            is_heading = is_heading and not is_styled and not is_question(bare_question(block.text))
            block = Block(block.text, 2 * is_heading)
        blocks.append(block)
    return blocks


def _drawn(lines: list[str]) -> Iterator[str | Block]:
    """Finds the tables and the underlined headings that a typist draws."""
    for above, typed, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        line = " ".join(typed.split())
        cells = tuple(_BETWEEN_CELLS.split(typed.strip(" |\t")))
        is_in_table = "\t" in typed or (_WIDE_GAP.search(typed) and _WIDE_GAP.search(f"{above}.{below}"))
        is_labelled = QUESTION_LABEL.match(line) or ANSWER_LABEL.match(line) or BULLET.match(line)
        if is_in_table and len(cells) > 1 and not is_labelled and not _UNDERLINE.match(line):
            yield Block(", ".join(filter(None, cells)), cells=cells)
        elif _UNDERLINE.fullmatch(below.strip()) and line and not above.strip():
            yield Block(line, 1 if "=" in below else 2)
        elif not _UNDERLINE.fullmatch(line):
            yield line
        elif not above.strip():
            yield ""


def _parted(lines: Sequence[str | Block]) -> Iterator[str | Block]:
    """Keeps apart the lines that only look as if they were wrapped."""
    above, in_group = "", False
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        if isinstance(line, Block) and line.level and isinstance(below, str) and _ENDS_QUESTION.match(below):
            yield ""
            line = line.text  # a bold question whose answer starts on its last line
        text = line if isinstance(line, str) else line.text
        bare = bare_question(text)
        in_group = bool(group_of(text.partition(":")[0])) or (in_group and not is_question(bare))
        if isinstance(line, Block):
            yield line
        elif in_group and line and not line[0].islower() and not _MID_SENTENCE.search(line):
            yield Block(line)
        else:
            is_labelled = QUESTION_LABEL.match(line) or ANSWER_LABEL.match(line) or BULLET.match(line)
            asks = bare[:1].isupper() and ("?" in bare or OPENS_QUESTION.match(bare))
            answers = is_question(bare_question(above)) and not line[:1].islower()
            yield from [""] * bool(is_labelled or ((asks or answers) and not _MID_SENTENCE.search(above)))
            yield line
        above = text
