"""Puts a PDF page's words into lines, by where they stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from foyer.search.passages import BLACKED_OUT
from foyer_tools.visible.paragraphs import BULLET
from foyer_tools.visible.pdf_rules import Point, Rules
from foyer_tools.visible.pdf_words import Word

CELL_GAP = 1.2  # in ems; the spaces of justified text are narrower
WIDE_SPACE = 0.5  # it is enough to part two cells, where a line nearby has a cell that starts at the same place
NEARBY = 4  # ems


@dataclass(frozen=True)
class Line:
    """Words side by side with no wide gap: a line of a paragraph, or of a table's cell."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, self.baseline - 0.3 * self.size


def lines_of(words: Sequence[Word], rules: Rules) -> list[Line]:
    """Without what cannot be seen. A hole in a sentence is marked, since the rest of it may mean something else."""
    starts = [word for last, word in pairwise(words) if word.left - last.right >= CELL_GAP * word.size]
    runs: list[list[Word]] = []
    for word in words:
        if runs and _follows(word, runs[-1], starts, rules):
            runs[-1].append(word)
        else:
            runs.append([word])
    lines = []
    for run in runs:
        text = ""
        for word in run:
            is_hole = word.sight == "unseen" and text.strip()[-1:] not in ".?!"
            shown = word.text if word.sight == "seen" else BLACKED_OUT * (is_hole or word.sight == "blacked out")
            text += " " * (not word.joined) + shown
        if text.strip() or run[0].sight == "struck":  # a struck cell still holds its place in a table
            size, bold = min(word.size for word in run), all(word.bold for word in run)
            lines.append(Line(" ".join(text.split()), run[0].left, run[-1].right, run[0].baseline, size, bold))
    return lines


def _follows(word: Word, run: list[Word], starts: list[Word], rules: Rules) -> bool:
    last = run[-1]
    size, gap = max(word.size, last.size), word.left - last.right
    if abs(word.baseline - last.baseline) > 0.6 * size or gap < -size:
        return False
    if rules.part((last.right - 1, last.baseline - 0.3 * size), (word.left + 1, last.baseline - 0.3 * size)):
        return False
    if gap < WIDE_SPACE * size or (len(run) == 1 and BULLET.fullmatch(f"{last.text} ")):
        return True
    return gap < CELL_GAP * size and not any(
        abs(start.left - word.left) < 1 and abs(start.baseline - word.baseline) < NEARBY * size for start in starts
    )
