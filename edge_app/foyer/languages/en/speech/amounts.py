"""Prices and measurements."""

import re

from foyer.languages.en.speech.patterns import (
    DOT,
    END,
    NUMBER,
    START,
    TABLES,
    Match,
    Rule,
    amount,
    any_of,
    before,
    cardinal,
    is_before_noun,
)

_CURRENCIES: dict[str, list[list[str]]] = TABLES["currencies"]
_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}

_UNIT_NAMES = {short: name for shorts, name in TABLES["units"].items() for short in shorts.split("|")}

UNIT = any_of(_UNIT_NAMES)
_CURRENCY = any_of(_CURRENCIES)
_SCALE = r"(?:(k|K|m|M|bn)\b| (thousand|million|billion)\b)?"


def _price(currency: str, written: str, scale: str = "", singular: bool = False) -> str:
    main, small = _CURRENCIES[currency]
    whole, _, fraction = written.replace(",", "").partition(".")
    if scale or len(fraction) > 2:
        return " ".join(filter(None, [amount(written), _SCALES.get(scale.lower(), scale), main[not singular]]))
    units, cents = int(whole), int(fraction.ljust(2, "0"))
    said_units = f"{cardinal(units)} {main[units != 1 and not singular]}"
    said_cents = f"{cardinal(cents)} {small[cents != 1]}"
    if not cents or not units:
        return said_cents if cents else said_units
    return f"{said_units} {cardinal(cents)}" if cents >= 10 else f"{said_units} and {said_cents}"


def _link(match: Match) -> str:
    return "and" if before(match).lower().endswith("between ") else "to"


def _prices(match: Match) -> str:
    scale = match[4] or match[5] or ""
    first = amount(match[2]) if scale else _price(match[1], match[2])
    return f"{first} {_link(match)} {_price(match[1], match[3], scale)}"


def _one_price(match: Match) -> str:
    said = _price(match[1], match[2], match[3] or match[4] or "", is_before_noun(match))
    return f" {said} " if match[5] is None else f" {said} per person"


def _measure(match: Match) -> str:
    first, last, name = match[1], match[2], _UNIT_NAMES[match[3]]
    if name == "penny":
        name = "pence" if last != "1" else name
    elif (last == "1" and not first) or is_before_noun(match) or "-" in match[0].removeprefix(f"{first}-"):
        name = name.replace("*", "")
    else:
        name = name.replace("*", "s").replace("foot", "feet")
    return f"{amount(first)} {_link(match)} {amount(last)} {name} " if first else f"{amount(last)} {name} "


PRICE_RULES: list[Rule] = [
    (rf"{START}(\d{{1,9}}),(\d\d) ?€|€ ?(\d{{1,9}}),(\d\d){END}", lambda m: f"€{m[1] or m[3]}.{m[2] or m[4]}"),
    (rf"{START}({NUMBER}) ?({_CURRENCY})(?! ?\d|\w)", r"\2\1"),
    (r"([£$€])(?=\.\d)", r"\g<1>0"),
    (rf"(?<![A-Z])({_CURRENCY}) ?({NUMBER})(?:-| - (?=\D)){_CURRENCY}?({NUMBER}){_SCALE}", _prices),
    (rf"(?<![A-Z])({_CURRENCY}) ?({NUMBER}){_SCALE}(?:p\b|( ?pp\b| p\.p{DOT}))?", _one_price),
    (rf"{START}(\d\d)c\b(?<![0-9][1-46-8]c)", r"\1¢"),
]

MEASURE_RULES: list[Rule] = [
    (r"(?<![\w'])([1-9])' ?(\d\d?)\"", r"\1 foot \2"),
    (rf"{START}(\d\d?) ?h(?:rs?)? ?([0-5]\d) ?m(?:ins?)?\b", r"\1 hr \2 min"),
    (rf"{START}(-?\d\d?)(?<!\d\d\d) ?([CF])\b(?<!\b\d[CF])", lambda m: f"{m[1]}°{m[2]}" if _is_weather(m) else m[0]),
    (rf"{START}24 ?h(?:ou)?r(?= [a-z]{{2}})", "24-hour"),
    (rf"(\d ?{UNIT}) ?- ?(?={NUMBER} ?{UNIT}(?!\w))", r"\1 to "),
    (rf"(\d ?{UNIT}?) ?x ?(?=\d)", r"\1 by "),
    (rf"{START}(?:({NUMBER}) ?- ?)?({NUMBER})[ -]?({UNIT})(?![\w']){DOT}", _measure),
]


def _is_weather(match: Match) -> bool:
    """Whether "18C" is a temperature and not a room."""
    return bool(re.search(r"(?i)temperature|high|low|heated|warm|cold|water|sunny|cloud|kept at", before(match, 60)))
