"""Whether writing stands out from what is behind it."""

import re

Colour = tuple[float, float, float]  # red, green and blue, from 0 to 255

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
FAINTEST = 32  # the least difference, in any one of the three, that a reader notices; #ddd on white has 34


def blends_in(ink: Colour | None, paper: Colour | None) -> bool:
    """None is a colour that is not known, such as a photograph's."""
    return ink is not None and paper is not None and all(abs(a - b) < FAINTEST for a, b in zip(ink, paper, strict=True))


def from_hex(digits: str) -> Colour | None:
    """From such as #14606b, or FF14606B."""
    if not (found := re.search(r"[0-9A-Fa-f]{6}$", digits)):
        return None
    red, green, blue = bytes.fromhex(found[0])
    return red, green, blue
