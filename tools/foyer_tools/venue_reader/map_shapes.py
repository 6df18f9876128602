"""Finds a map's proportions, without which neither its distances nor its angles are true."""

import re
from pathlib import Path

from lxml import etree
from PIL import ExifTags, Image

_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_LENGTH = re.compile(rf"\s*(\d*\.?\d+(?:e[+-]?\d+)?)\s*({'|'.join(_PIXELS)})\s*")
_TURNED_ON_ITS_SIDE = (5, 6, 7, 8)  # EXIF orientations


def map_shape(path: Path) -> float | None:
    """Its height over its width, as a browser shows it. None if the file does not say."""
    try:
        width, height = _drawing_size(path) if path.suffix.lower() == ".svg" else _picture_size(path)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return height / width if 0 < min(width, height) <= max(width, height) < 1e9 else None


def _picture_size(path: Path) -> tuple[float, float]:
    with Image.open(path) as picture:
        width, height = picture.size
        is_turned = picture.getexif().get(ExifTags.Base.Orientation) in _TURNED_ON_ITS_SIDE
    return (height, width) if is_turned else (width, height)


def _drawing_size(path: Path) -> tuple[float, float]:
    with path.open("rb") as file:
        _, root = next(etree.iterparse(file, ("start",), huge_tree=True))
    width, height = (_LENGTH.fullmatch(root.get(side, "").lower()) for side in ("width", "height"))
    if width and height:
        return float(width[1]) * _PIXELS[width[2]], float(height[1]) * _PIXELS[height[2]]
    _, _, across, down = map(float, root.get("viewBox", "").replace(",", " ").split())
    return across, down
