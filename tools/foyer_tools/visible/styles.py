"""Works out from CSS whether an element of a web page or an SVG picture can be seen."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color3 import parse_color

from foyer_tools.tables.colours import BLACK, WHITE, Colour

SCREEN_WIDTH_PIXELS = 1280
SMALLEST_TEXT_PIXELS = 3
OFF_SCREEN_PIXELS = 500  # to the left or above; ten times as far to the right or below
LEAST_OPACITY = 0.1
MAX_RULE_NESTING = 20

Style = dict[str, str]  # each property's value, in small letters

_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "rem": 16, "vw": 12.8, "vh": 8}
_NUMBER = r"[+-]?(?:\d{1,9}(?:\.\d*)?|\.\d+)"
_LENGTH = re.compile(rf"({_NUMBER})([a-z%]*)")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_SHRUNK = re.compile(r"scale[xy]?\(\s*0\s*[,)]|inset\(\s*(?:[5-9]\d|100)%|circle\(\s*0(?:px|%)?[ )]")
_SAME_AS = {"background-color": "background", "text-decoration-line": "text-decoration"}
_SAME_AS |= {"overflow-x": "overflow", "overflow-y": "overflow"}


class Cascade:
    """The style that each element is given. `select` finds the elements that a selector matches."""

    def __init__(self, sheets: Iterable[str], select: Callable[[str], Iterable[Hashable]]) -> None:
        self._given: dict[Hashable, list[tuple[tuple[bool, tuple[int, ...]], str, str]]] = defaultdict(list)
        for sheet in sheets:
            for rule in _screen_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True)):
                declarations = list(_declarations(rule.content))
                for selector, specificity in _selectors(rule.prelude):
                    for element in select(selector):
                        self._given[element] += [
                            ((first, specificity), name, value) for first, name, value in declarations
                        ]

    def style(self, element: Hashable, inline: str) -> Style:
        own = [((first, (1000,)), name, value) for first, name, value in _declarations(inline)] if inline else []
        ranked = sorted([*self._given.get(element, ()), *own], key=lambda declaration: declaration[0])
        return {name: value for _, name, value in ranked}


@dataclass(frozen=True)
class Look:
    """What an element hands down to those within it."""

    ink: Colour | None = BLACK
    paper: Colour | None = WHITE
    text_pixels: float = 16
    invisible: bool = False
    struck: bool = False
    bold: bool = False
    variables: Mapping[str, str] = field(default_factory=dict)

    def within(self, style: Style) -> "Look | None":
        """The look of a child that has this style. None if neither it nor anything in it is drawn."""
        if not style:
            return self
        own_variables = {name: value for name, value in style.items() if name.startswith("--")}
        variables = {**self.variables, **own_variables} if own_variables else self.variables
        style = {
            name: _VARIABLE.sub(lambda use: variables.get(use[1], use[2] or ""), value) for name, value in style.items()
        }
        if _is_not_drawn(style):
            return None
        ink = style.get("-webkit-text-fill-color") or style.get("color", "inherit")
        paper = _paper(style, self.paper)
        size = style.get("font-size") or style.get("font", "").partition("/")[0].partition(" ")[0]
        weight = style.get("font-weight")
        return Look(
            self.ink if ink in {"inherit", "currentcolor", "unset"} else colour(ink, paper),
            paper,
            self.text_pixels if (height := pixels(size, self.text_pixels)) is None else height,
            {"hidden": True, "collapse": True, "visible": False}.get(style.get("visibility", ""), self.invisible),
            self.struck or "line-through" in style.get("text-decoration", ""),
            weight in {"bold", "bolder", "600", "700", "800", "900"} if weight else self.bold,
            variables,
        )


def without_comments(sheet: str) -> str:
    return str(tinycss2.serialize(tinycss2.parse_component_value_list(sheet, skip_comments=True)))


def pixels(length: str, relative_to: float = 16) -> float | None:
    if not (parts := _LENGTH.fullmatch(length.strip())):
        return None
    unit = (_PIXELS | {"em": relative_to, "%": relative_to / 100}).get(parts[2])
    return None if unit is None else float(parts[1]) * unit


def colour(written: Any, behind: Colour | None) -> Colour | None:
    """How a CSS colour looks over another."""
    if (parsed := parse_color(written)) is None or isinstance(parsed, str):
        return None
    if behind is None and parsed.alpha < 1:
        return None
    red, green, blue = (
        255 * own * parsed.alpha + under * (1 - parsed.alpha)
        for own, under in zip(parsed[:3], behind or WHITE, strict=True)
    )
    return red, green, blue


def _paper(style: Style, behind: Colour | None) -> Colour | None:
    background = style.get("background", "none")
    if re.search(r"url\(|gradient\(", background + style.get("background-image", "")):
        return None
    if style.get("text-shadow", "none") != "none":
        return None
    if background in {"none", "inherit", "initial", "unset"}:
        # What lies behind a box that is placed by hand is not its parent, and may well be a picture.
        return None if style.get("position") in {"absolute", "fixed"} else behind
    colours = (colour(token, behind) for token in tinycss2.parse_component_value_list(background))
    return next(filter(None, colours), None)


def _is_not_drawn(style: Style) -> bool:
    def lengths(*names: str, whole: float = SCREEN_WIDTH_PIXELS) -> list[float]:
        written = (style[name] for name in names if name in style)
        found = (pixels(value, whole if value.endswith("%") else 16) for value in written)
        return [length for length in found if length is not None]

    placed = ("left", "top", "right") if style.get("position", "static") != "static" else ()
    shifts = lengths("text-indent", "margin-left", "margin-top", *placed, whole=OFF_SCREEN_PIXELS)
    moves = re.findall(rf"translate[xy]?\(\s*({_NUMBER})px", style.get("transform", ""))
    cut = [float(edge) for edge in re.findall(_NUMBER, style.get("clip", ""))]
    is_clipped = bool({"hidden", "clip"} & set(style.get("overflow", "").split()))
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or style.get("mso-hide") in {"all", "screen"}
        or style.get("mso-element", "").startswith("comment")
        or any(opacity < LEAST_OPACITY for opacity in lengths("opacity", whole=1))
        or any(not -OFF_SCREEN_PIXELS <= shift <= 10 * OFF_SCREEN_PIXELS for shift in [*shifts, *map(float, moves)])
        or (is_clipped and any(side <= 1 for side in lengths("width", "height", "max-width", "max-height")))
        or (len(cut) == 4 and (cut[2] - cut[0] <= 1 or cut[1] - cut[3] <= 1))
        or bool(_SHRUNK.search(style.get("transform", "") + style.get("clip-path", "")))
    )


def _screen_rules(rules: Iterable[Any], depth: int = 0) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content and depth < MAX_RULE_NESTING:
            for_screen = rule.lower_at_keyword == "media" and is_for_screen(tinycss2.serialize(rule.prelude))
            if for_screen or rule.lower_at_keyword in {"layer", "supports"}:
                yield from _screen_rules(tinycss2.parse_rule_list(rule.content, skip_comments=True), depth + 1)


def is_for_screen(media: str) -> bool:
    """Whether a media query holds on a laptop."""

    def holds(query: str) -> bool:
        widths = re.findall(r"(min|max)-width\s*:([^)]*)", query)
        fits = all(((pixels(width) or 0) <= SCREEN_WIDTH_PIXELS) == (end == "min") for end, width in widths)
        return (fits and not re.search("print|speech|dark|portrait", query)) != query.strip().startswith("not ")

    return any(map(holds, media.lower().split(",")))


def _declarations(content: Any) -> Iterator[tuple[bool, str, str]]:
    for found in tinycss2.parse_blocks_contents(content, skip_comments=True):
        if found.type == "declaration":
            value = tinycss2.serialize(found.value).strip().lower()
            yield found.important, _SAME_AS.get(found.lower_name, found.lower_name), value


def _selectors(prelude: list[Any]) -> Iterator[tuple[str, tuple[int, ...]]]:
    groups: list[list[Any]] = [[]]
    for token in prelude:
        groups[-1:] = [groups[-1], []] if token == "," else [[*groups[-1], token]]
    for tokens in groups:
        with suppress(cssselect2.SelectorError):
            for selector in cssselect2.parser.parse(tokens):
                if not selector.pseudo_element:
                    yield tinycss2.serialize(tokens).strip(), selector.specificity
