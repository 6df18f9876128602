"""The straight lines that are ruled on a PDF's page, and the boxes that they make."""

import ctypes
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

THICKEST_PIXELS = 7  # a filled shape that is thinner is a line
MAX_SEGMENTS = 2000  # a path with more is a drawing
JOIN_PIXELS = 2

Point = tuple[float, float]


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Rules:
    def __init__(self, paths: Iterable[Any], to_pixels: Any, width: int, height: int) -> None:
        self._level = np.zeros((height, width), bool)
        self._upright = np.zeros((height, width), bool)
        for start, end in (segment for path in paths for segment in _segments(path, to_pixels)):
            (left, top), (right, bottom) = sorted((self._inside(start), self._inside(end)))
            top, bottom = sorted((top, bottom))
            if bottom - top <= 1 and right - left > THICKEST_PIXELS:
                self._level[top, max(left - JOIN_PIXELS, 0) : right + JOIN_PIXELS + 1] = True
            elif right - left <= 1 and bottom - top > THICKEST_PIXELS:
                self._upright[max(top - JOIN_PIXELS, 0) : bottom + JOIN_PIXELS + 1, left] = True

    def part(self, start: Point, end: Point) -> bool:
        """Whether a rule lies between two points, the second of which is to the right of the first, or below it."""
        (left, top), (right, bottom) = self._inside(start), self._inside(end)
        return bool(self._upright[top, left:right].any() or self._level[top:bottom, left].any())

    def box_around(self, point: Point) -> Box | None:
        x, y = self._inside(point)
        if not (sides := _either_side(np.flatnonzero(self._upright[y]), x)):
            return None
        left, right = sides
        crossing = np.flatnonzero(self._level[:, x])
        right_across = self._level[crossing, left + JOIN_PIXELS : right - JOIN_PIXELS].all(1)  # unlike an underline
        ends = _either_side(crossing[right_across], y)
        return ends and Box(left, ends[0], right, ends[1])

    def _inside(self, point: Point) -> tuple[int, int]:
        height, width = self._level.shape
        return round(max(0, min(width - 1, point[0]))), round(max(0, min(height - 1, point[1])))


def _either_side(places: Any, middle: int) -> tuple[int, int] | None:
    before, after = places[places < middle], places[places > middle]
    return (int(before[-1]), int(after[0])) if before.size and after.size else None


def _segments(path: Any, to_pixels: Any) -> Iterator[tuple[Point, Point]]:
    if not 1 < (count := raw.FPDFPath_CountSegments(path)) <= MAX_SEGMENTS:
        return
    matrix, form = path.get_matrix(), path.container
    while form:
        matrix, form = matrix.multiply(form.get_matrix()), form.container
    matrix = matrix.multiply(to_pixels)
    x, y, filled, stroked = ctypes.c_float(), ctypes.c_float(), ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    shapes: list[list[Point]] = [[]]
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            shapes.append([])
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for shape in filter(None, shapes):
        if stroked.value or min(max(axis) - min(axis) for axis in zip(*shape, strict=True)) <= THICKEST_PIXELS:
            yield from pairwise(shape)
