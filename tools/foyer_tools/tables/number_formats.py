"""Writes a number as a spreadsheet shows it, by its format code (ECMA-376, part 1, 18.8.31)."""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]?|[\\_*].|general|e[+-]|mm|ss|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_COMPARE["<>"] = operator.ne
_SLOTS = ("0", "#", "?")
_LONGEST_CODE = 255  # Excel's own limit
_EXACT = Context(prec=1500, rounding=ROUND_HALF_UP)

Section = tuple[str, ...]  # of tokens


def shown_number(value: float, code: str) -> str:
    number = Decimal(f"{value:.15g}")  # all the digits that a spreadsheet keeps, so that 2.675 rounds up
    section, has_own_sign = _section_for(number, [part for part in _sections(code) if "@" not in part])
    if section is None or not number.is_finite():
        return f"{value:.15g}"
    text = " ".join(_written(abs(number), section).split())
    return f"-{text}" if number < 0 and not has_own_sign and re.search("[1-9]", text) else text


def shown_text(text: str, code: str) -> str:
    sections = _sections(code)
    if len(sections) < 4 and "@" not in sections[-1]:
        return text
    return "".join(text if token == "@" else _literal(token) for token in sections[-1])


def shown_minutes(seconds: int, code: str) -> str:
    """A length of time whose format has no hours, such as mm:ss."""
    minutes, rest = divmod(seconds, 60)
    units = {"[m]": minutes, "[mm]": f"{minutes:02}", "m": minutes % 60, "mm": f"{minutes % 60:02}"}
    units |= {"[s]": seconds, "[ss]": f"{seconds:02}", "s": rest, "ss": f"{rest:02}"}
    return "".join(str(units.get(token.lower(), _literal(token))) for token in _sections(code)[0])


@lru_cache(1024)
def _sections(code: str) -> list[Section]:
    sections: list[Section] = [()]
    for token in _TOKEN.findall(code[:_LONGEST_CODE] or "General"):
        sections[-1:] = [sections[-1], ()] if token == ";" else [(*sections[-1], token)]
    return sections


def _section_for(number: Decimal, sections: list[Section]) -> tuple[Section | None, bool]:
    """With no conditions, the sections are for positive numbers, negative ones and zero."""
    usual = [(">" if len(sections) > 2 else ">=", "0"), ("<", "0")]
    if len(sections) == 1 or (len(sections) == 2 and any(map(_CONDITION.fullmatch, sections[0]))):
        usual = []
    for index, section in enumerate(sections[:3]):
        written = next((found.groups() for token in section if (found := _CONDITION.fullmatch(token))), None)
        sign, limit = written or (usual[index] if index < len(usual) else ("<>", "NaN"))
        if _COMPARE[sign](number, Decimal(limit)):
            return section, (sign in {"<", "<="} and Decimal(limit) <= 0) or "-" in map(_literal, section)
    return None, False


def _written(number: Decimal, section: Section) -> str:
    tokens = list(section)
    number = number.scaleb(2 * tokens.count("%"))
    if not any(token in _SLOTS for token in tokens):
        return "".join(f"{float(number):.15g}" if token.lower() == "general" else _literal(token) for token in tokens)
    for at, token in enumerate(tokens):
        if token.lower() in {"e+", "e-"}:
            power = number.adjusted() if number else 0
            exponent = ("-" if power < 0 else "+" * (token[1] == "+")) + _whole(str(abs(power)), tokens[at + 1 :])
            return f"{_decimal(number.scaleb(-power), tokens[:at])}E{exponent}"
        if token == "/" and (fraction := _fraction(number, tokens[:at], tokens[at + 1 :])):
            return fraction
    return _decimal(number, tokens)


def _decimal(number: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    shape = "".join("0" if token in _SLOTS else token if token in ",." else " " for token in tokens)
    thousands = sum(map(len, re.findall(r"(?<=0),+(?![0,])", shape)))  # a comma after the digits divides by 1,000
    places = sum(token in _SLOTS for token in tokens[point:])
    rounded = number.scaleb(-3 * thousands).quantize(Decimal(1).scaleb(-places), context=_EXACT)
    whole, _, decimals = f"{rounded:f}".partition(".")
    digits = iter(decimals.rstrip("0"))
    after = (next(digits, "0" * (token == "0")) if token in _SLOTS else _literal(token) for token in tokens[point:])
    before = tokens[:point] if "0" in shape[:point] else [*tokens[:point], "#"]
    return _whole(whole, before, grouped=bool(re.search("0,+0", shape[:point]))) + "".join(after)


def _whole(digits: str, tokens: list[str], *, grouped: bool = False) -> str:
    """Fills the slots from the right. The first one takes whatever is left over."""
    slots = [index for index, token in enumerate(tokens) if token in _SLOTS]
    least = next((len(slots) - count for count, index in enumerate(slots) if tokens[index] == "0"), 0)
    digits = digits.lstrip("0").rjust(least, "0")
    pieces = [digit + "," * (grouped and place > 0 and place % 3 == 0) for place, digit in enumerate(reversed(digits))][
        ::-1
    ]
    written = [_literal(token) for token in tokens]
    for index in reversed(slots):
        written[index] = "".join(pieces) if index == slots[0] else pieces.pop() if pieces else ""
    return "".join(written)


def _fraction(number: Decimal, before: list[str], after: list[str]) -> str | None:
    shape = "".join("0" if token in _SLOTS else " " for token in before)
    above = re.fullmatch("( *)(0+ +)?0+", shape)
    below = re.match(r"([1-9]\d{0,5})|[0#?]{1,6}", "".join(token if len(token) == 1 else " " for token in after))
    if not above or not below:
        return None
    exact = Fraction(number)
    parts = int(below[1]) if below[1] else exact.limit_denominator(10 ** below.end() - 1).denominator
    count = int(exact * parts + Fraction(1, 2))
    whole, rest = divmod(count, parts)
    text = f"{whole or ''} {rest}/{parts}".strip() if rest else str(whole)
    words = ("".join(map(_literal, part)) for part in (before[: above.end(1)], after[below.end() :]))
    return (text if above[2] else f"{count}/{parts}").join(words)


def _literal(token: str) -> str:
    """Brackets hold a colour, a condition or a currency. `_` and `*` only pad."""
    if token.startswith("[$"):
        return token[2:].rstrip("]").partition("-")[0]
    if token.startswith("\\"):
        return token[1:]
    return " " * token.startswith("_") if token[0] in "[_*," else token.strip('"')
