"""Turns a venue's two colours into a palette that is legible whatever they are."""

Colour = tuple[int, ...]

WHITE = (255, 255, 255)
BLACK = (0, 0, 0)
DEEP_CONTRAST = 7.0  # on white; it leaves WCAG's 4.5 in hand on the tinted backgrounds
BRIGHT_CONTRAST = 9.0  # on black; likewise for the dark text on the talk button


def palette(colour: str, accent_colour: str) -> dict[str, str]:
    """The style sheets mix every other colour from these."""
    return {
        "deep": _away_from(WHITE, colour, DEEP_CONTRAST),
        "bright": _away_from(BLACK, accent_colour, BRIGHT_CONTRAST),
        "accent": accent_colour,
    }


def _away_from(ground: Colour, code: str, contrast: float) -> str:
    """Darkens a colour for a white ground, or lightens it for a black one, no more than it must."""
    start = tuple(bytes.fromhex(code.removeprefix("#")))
    end = 255 - ground[0]
    shades = (tuple(round(channel + (end - channel) * step / 100) for channel in start) for step in range(101))
    return "#" + bytes(next(shade for shade in shades if _contrast(shade, ground) >= contrast)).hex()


def _contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (c / 255 / 12.92 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
