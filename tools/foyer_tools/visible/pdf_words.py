"""Finds which of a PDF page's words can be seen, by drawing the page with them and without them.

That one test covers every way of hiding: a box on top, white ink, a clip, a layer that is off, a place off the page.
"""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from foyer_tools.tables.colours import FAINTEST
from foyer_tools.tables.text import INVISIBLE
from foyer_tools.visible.paragraphs import SOFT_HYPHEN
from foyer_tools.visible.pdf_rules import Point, Rules

PIXELS_PER_POINT = 2
MAX_SIDE_PIXELS = 3000
SMALLEST_TEXT_PIXELS = 5
MAX_LAYERS = 12  # of text on text
LEAST_SHOWN = 0.55  # of a letter's height, and of its width
SCAN_SHARE = 0.5  # of the page that a picture fills
DARK = 90

_STRIKE_HEIGHTS = np.array([0.04, *np.linspace(0.16, 0.46, 13), 0.62])  # above the baseline, in ems; the ends are clear
_STRIKE_STEPS = np.array([0.2, 0.4, 0.6, 0.8])  # along a letter

Picture = NDArray[np.uint8]
Sight = Literal["seen", "struck", "unseen", "blacked out"]


@dataclass(frozen=True)
class Word:
    """Its measures are in pixels, from the top left of the page, when that is turned so that the word lies level."""

    text: str
    sight: Sight
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    joined: bool  # to the word before it, with no space


@dataclass(frozen=True)
class _Letter:
    text: str
    drawn_by: int  # the address of its text object
    box: tuple[int, int, int, int]  # left, top, right and bottom of its ink
    origin: Point
    along: Point  # one pixel, in the direction of writing
    width: float
    size: float
    bold: bool
    starts_word: bool


class DrawnPage:
    """It changes the page that it is given, in memory."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self._scale = min(PIXELS_PER_POINT, MAX_SIDE_PIXELS / max(1, *page.get_size()))
        objects = list(page.get_objects(max_depth=64))
        self._texts = {_address(found.raw): found for found in objects if found.type == raw.FPDF_PAGEOBJ_TEXT}
        self._letters = list(self._read_letters())
        turns = Counter(round(math.atan2(*letter.along[::-1]) / (math.pi / 2)) % 4 for letter in self._letters)
        if turn := max(turns, key=turns.__getitem__, default=0):  # as a reader would turn a sideways page
            page.set_rotation((page.get_rotation() - 90 * turn) % 360)
            self._letters = list(self._read_letters())
        self._paper = self._draw(set())
        paths = (found for found in objects if found.type == raw.FPDF_PAGEOBJ_PATH)
        self.rules = Rules(paths, self._to_pixels(), self._paper.shape[1], self._paper.shape[0])
        pictured = sum(_area(found.get_bounds()) for found in objects if found.type == raw.FPDF_PAGEOBJ_IMAGE)
        self.is_picture = pictured >= SCAN_SHARE * math.prod(page.get_size())
        self.is_blank = bool(np.ptp(self._paper[::4, ::4]) < FAINTEST)

    def words(self) -> list[Word]:
        """In the order in which they were written."""
        shown, struck = self._shown(), self._struck()
        is_scan = self.is_picture and sum(shown) < len(shown) / 2
        words: list[Word] = []
        for span in self._spans():
            letters = self._letters[span]
            if all(shown[span]):
                sights = _struck_runs(struck[span])
            elif is_scan and self._is_recognised(letters):
                sights = ["struck" if len(letters) > 2 and all(struck[span]) else "seen"] * len(letters)
            else:
                sights = ["blacked out" if self._is_dark(letters) else "unseen"] * len(letters)
            for sight, run in groupby(zip(sights, letters, strict=True), lambda pair: pair[0]):
                words.append(_word([letter for _, letter in run], sight))
        return words

    def _read_letters(self) -> Iterator[_Letter]:
        text_page = self._page.get_textpage()
        handle, to_pixels = text_page.raw, self._to_pixels()
        x, y, left, right, bottom, top = (ctypes.c_double() for _ in range(6))
        loose, starts_word = raw.FS_RECTF(), True
        fonts: dict[int, tuple[Point, float, bool]] = {}
        for index in range(text_page.count_chars()):
            code = raw.FPDFText_GetUnicode(handle, index)
            text = SOFT_HYPHEN if raw.FPDFText_IsHyphen(handle, index) == 1 else chr(min(code, 0x10FFFF))
            if text.isspace():
                starts_word = True
            elif text == SOFT_HYPHEN or not (INVISIBLE.match(text) or 0xD800 <= code < 0xE000):
                drawn_by = _address(raw.FPDFText_GetTextObject(handle, index))
                along, size, bold = fonts.get(drawn_by) or fonts.setdefault(drawn_by, _font(handle, index, to_pixels))
                raw.FPDFText_GetCharOrigin(handle, index, x, y)
                raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
                raw.FPDFText_GetLooseCharBox(handle, index, loose)
                x0, y0, x1, y1 = _on_rect(to_pixels, left.value, bottom.value, right.value, top.value)
                wide = _on_rect(to_pixels, loose.left, loose.bottom, loose.right, loose.top)
                width = wide[2] - wide[0] if abs(along[0]) > abs(along[1]) else wide[3] - wide[1]
                if math.isfinite(x0 + y0 + x1 + y1 + width + size):
                    box = (round(x0), round(y0), max(round(x1), round(x0) + 1), max(round(y1), round(y0) + 1))
                    origin = to_pixels.on_point(x.value, y.value)
                    yield _Letter(text, drawn_by, box, origin, along, width, size, bold, starts_word)
                starts_word = text == SOFT_HYPHEN
        text_page.close()

    def _to_pixels(self) -> Any:
        left, bottom, right, top = self._page.get_bbox()
        turn = pypdfium2.PdfMatrix().translate(-left, -top).scale(self._scale, -self._scale)
        turn = turn.rotate(self._page.get_rotation(), ccw=True)
        shift_x, shift_y, _, _ = turn.on_rect(left, bottom, right, top)
        return turn.translate(-shift_x, -shift_y)

    def _draw(self, texts: set[int]) -> Picture:
        for address, text in self._texts.items():
            raw.FPDFPageObj_SetIsActive(text, address in texts)
        return np.array(self._page.render(scale=self._scale).to_numpy()[..., :3])

    def _layers(self) -> list[set[int]]:
        """Text objects in groups within which none overlap, so that one's ink is never taken for another's."""
        layers: list[tuple[set[int], NDArray[np.bool_]]] = []
        for address, run in groupby(self._letters, lambda letter: letter.drawn_by):
            patch = _patch(_around(list(run)))
            layer = next((layer for layer in layers if not layer[1][patch][1:-1, 1:-1].any()), None)
            if layer is None and len(layers) < MAX_LAYERS:
                layers.append(layer := (set(), np.zeros(self._paper.shape[:2], bool)))
            if layer:
                layer[0].add(address)
                layer[1][patch] = True
        return [addresses for addresses, _ in layers]

    def _shown(self) -> list[bool]:
        shown = [False] * len(self._letters)
        for layer in self._layers():
            drawn = self._draw(layer)
            change = np.maximum(drawn, self._paper) - np.minimum(drawn, self._paper)
            contrast = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
            for index, letter in enumerate(self._letters):
                if letter.drawn_by in layer and letter.size >= SMALLEST_TEXT_PIXELS:
                    shown[index] = _shows(letter, contrast)
        return shown

    def _struck(self) -> list[bool]:
        """Whether a line runs through each letter, with clear paper above and below the line."""
        if not self._letters:
            return []
        measures = np.array([(*letter.origin, *letter.along, letter.width, letter.size) for letter in self._letters])
        origin, along, width, size = (part[:, None, None] for part in np.split(measures, [2, 4, 5], axis=1))
        up = along[..., ::-1] * (1, -1)
        colours = self._colours(
            origin + along * width * _STRIKE_STEPS[:, None] + up * size * _STRIKE_HEIGHTS[:, None, None]
        )
        below, through, above = colours[:, :1], colours[:, 1:-1], colours[:, -1:]
        stands_out = np.minimum(abs(through - below).max(-1), abs(through - above).max(-1)) >= 1.5 * FAINTEST
        is_even = np.ptp(through, axis=2).max(-1) < FAINTEST  # as a photograph seldom is
        return list((stands_out.all(2) & is_even).any(1))

    def _colours(self, points: NDArray[np.float64]) -> NDArray[np.int16]:
        height, width, _ = self._paper.shape
        inside = np.clip(np.nan_to_num(points), 0, (width - 1, height - 1)).astype(int)
        return np.asarray(self._paper[inside[..., 1], inside[..., 0]], np.int16)

    def _spans(self) -> Iterator[slice]:
        start = 0
        for index, letter in enumerate(self._letters):
            before = self._letters[index - 1]
            is_apart = letter.drawn_by != before.drawn_by and not (before.text + letter.text).isalnum()
            if index and (letter.starts_word or is_apart or math.dist(letter.origin, before.origin) > 2 * letter.size):
                yield slice(start, index)
                start = index
        if self._letters:
            yield slice(start, None)

    def _is_recognised(self, letters: list[_Letter]) -> bool:
        """OCR lays invisible words over a scan. They count where the scan has something like writing."""
        text, patch = self._texts.get(letters[0].drawn_by), self._paper[_patch(_around(letters))]
        if not text or not patch.size or raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            return False
        grey = patch.mean(-1)
        return bool(np.ptp(grey) >= 2 * FAINTEST and (grey < grey.min() + FAINTEST).mean() < 0.6)

    def _is_dark(self, letters: list[_Letter]) -> bool:
        patch = self._paper[_patch(_around(letters))]
        return bool(patch.size and np.median(patch) < DARK)


def _font(text_page: Any, index: int, to_pixels: Any) -> tuple[Point, float, bool]:
    """The direction, size and boldness of a letter."""
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    a, b, c, d, _, _ = pypdfium2.PdfMatrix.from_raw(matrix).multiply(to_pixels).get()
    stretch = math.hypot(a, b) or 1
    size = abs(raw.FPDFText_GetFontSize(text_page, index) * (a * d - b * c)) / stretch
    return (a / stretch, b / stretch), size, any(mark in name.value.lower() for mark in (b"bold", b"black", b"heavy"))


def _shows(letter: _Letter, contrast: Picture) -> bool:
    """Small marks are thin and full of gaps, so for them any trace nearby counts."""
    left, top, right, bottom = letter.box
    if not letter.text.isalnum():
        return bool((contrast[_patch((left - 1, top - 2, right + 1, bottom + 2))] >= FAINTEST // 2).any())
    if not (contrast := contrast[_patch(letter.box)]).size:
        return False
    inked = contrast >= FAINTEST // 2
    rows, columns = np.count_nonzero(inked.any(1)), np.count_nonzero(inked.any(0))
    is_whole = rows >= LEAST_SHOWN * (bottom - top) and columns >= LEAST_SHOWN * (right - left - 1)
    return bool(is_whole and contrast.max() >= FAINTEST * 0.75)


def _struck_runs(struck: list[bool]) -> list[Sight]:
    """One letter alone within a word is crossed by chance."""
    return ["struck" if crossed and (sum(struck) > 1 or len(struck) == 1) else "seen" for crossed in struck]


def _word(letters: list[_Letter], sight: Sight) -> Word:
    first, last = letters[0], letters[-1]
    text = "".join(letter.text for letter in letters)
    size, bold = max(letter.size for letter in letters), all(letter.bold for letter in letters)
    (x, y), (across, down) = first.origin, first.along
    left, baseline = x * across + y * down, y * across - x * down
    right = left + math.dist(first.origin, last.origin) + last.width
    return Word(text, sight, left, right, baseline, size, bold, joined=not first.starts_word)


def _on_rect(matrix: Any, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
    """Quicker than the matrix's own, since a page turns only by quarters."""
    (x0, y0), (x1, y1) = matrix.on_point(left, bottom), matrix.on_point(right, top)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _around(letters: list[_Letter]) -> tuple[int, int, int, int]:
    lefts, tops, rights, bottoms = zip(*(letter.box for letter in letters), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _patch(box: tuple[int, int, int, int]) -> tuple[slice, slice]:
    left, top, right, bottom = box
    return slice(max(top, 0), max(bottom, 0)), slice(max(left, 0), max(right, 0))


def _area(bounds: tuple[float, float, float, float]) -> float:
    left, bottom, right, top = bounds
    return (right - left) * (top - bottom)


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0
