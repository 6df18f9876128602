"""Finds paragraphs and headings in lines that may have been wrapped, with or without empty lines between them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from foyer.search.passages import BLACKED_OUT, Block

HEADING_WORDS = 8
FULL_LINE = 0.75  # of the usual width; a shorter line ends its paragraph
SOFT_HYPHEN = "\xad"  # ends a line whose last word carries on in the next

BULLET = re.compile(r"(?:[-*•●▪◦·–\uf0b7]|\d{1,2}[.)]) ")
IN_CONTENTS = re.compile(r"(?:\. ?){5}\d{1,4}$")


def paragraphs(lines: Sequence[str | Block]) -> Iterator[Block]:
    """A Block among the lines is known already, and is passed on."""
    lengths = sorted(len(line) for line in lines if isinstance(line, str) and _has_words(line))
    full = FULL_LINE * min(max(lengths[len(lengths) * 9 // 10], 50), 110) if lengths else 0
    for position, (_, group) in enumerate(groupby(lines, type)):
        run = list(group)
        yield from (block for block in run if isinstance(block, Block))
        yield from _found([line * _has_words(line) for line in run if isinstance(line, str)], full, position > 0)


def _has_words(line: str) -> bool:
    return (any(map(str.isalnum, line)) or BLACKED_OUT in line) and not IN_CONTENTS.search(line)


def _found(lines: list[str], full: float, started: bool) -> Iterator[Block]:
    paragraph: list[str] = []
    for (previous, line), (_, following) in pairwise(pairwise(["", *lines, ""])):
        if not line:
            continue
        after_item, is_item, before_item = map(BULLET.match, (previous, line, following))
        text = line[is_item.end() :] if is_item else line
        runs_on = following and not before_item and (following[0].islower() or len(line) >= full)
        before_heading = len(following) < full and _looks_like_heading(following)
        if runs_on and not (line[-1] in ".?!" and (before_heading or len(line) > 2 * full)):
            paragraph.append(text)
        elif (line.endswith(":") and following) or (is_item and before_item and len(text.split()) <= HEADING_WORDS):
            paragraph.append(text if text[-1] in ".,;:" else f"{text};")
        elif not paragraph and (not is_item or (line[0].isdigit() and not after_item)) and _looks_like_heading(line):
            yield Block(line.lstrip("# "), 2 if started else 1)
            started = True
        else:
            yield Block(" ".join([*paragraph, text]).replace(f"{SOFT_HYPHEN} ", ""))
            paragraph, started = [], True


def _looks_like_heading(line: str) -> bool:
    """Not "Adults £5", nor "Closed: Mondays", which are facts."""
    return len(line.split()) <= HEADING_WORDS and not re.search(r"^[a-z-]|[.!,;]$|[:£$€@]|\d.*\d[ap]m|\d{5}", line)
