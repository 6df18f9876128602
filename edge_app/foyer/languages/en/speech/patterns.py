"""What the rules that rewrite text for speech share: their form, and numbers as words.

Each rule runs once over the text, in order. To keep that linear, a pattern's repeats are bounded or it starts only
where a run of such characters starts.
"""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path

from foyer.language.calendar import Calendar

Match = re.Match[str]
Rule = tuple[str, str | Callable[[Match], str]]

LONGEST_CARDINAL_DIGITS = 15

TABLES = tomllib.loads(Path(__file__).with_name("tables.toml").read_text(encoding="utf-8"))
_CALENDAR = Calendar("en", {})
DAYS, MONTHS = _CALENDAR.weekday_names, _CALENDAR.month_names

START = r"(?<![\w£$€¥₹])(?<!\d[.,:/])"  # not inside a word, a number or a price
END = r"(?!\w|[.,:/]\d)"
NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?:\.\d{1,15})?"
# An abbreviation's full stop, unless it ends the sentence too.
DOT = rf"(?:\.(?!$| (?!{'|'.join(name[:3] for name in DAYS + MONTHS)})[A-Z]))?"

_compiled = cache(re.compile)  # on first use, which keeps the import cheap


def rewrite(text: str, rules: Iterable[Rule]) -> str:
    for pattern, replacement in rules:
        text = _compiled(pattern).sub(replacement, text)
    return text


def any_of(names: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"


def before(match: Match, length: int = 24) -> str:
    return match.string[max(0, match.start() - length) : match.start()]


def after(match: Match, length: int = 24) -> str:
    return match.string[match.end() : match.end() + length]


@lru_cache(maxsize=4096)
def _in_words(number: int, form: str) -> str:
    from num2words import num2words

    said: str = num2words(number, to=form)
    return said.replace(",", "")


def cardinal(number: int) -> str:
    return _in_words(number, "cardinal")


def ordinal(number: int) -> str:
    return _in_words(number, "ordinal")


def year(number: int) -> str:
    return _in_words(number, "year").replace("oh-", "oh ")


def digits(written: str) -> str:
    return " ".join(cardinal(int(digit)) for digit in written if digit.isdigit())


def amount(written: str) -> str:
    """A number as typed, such as "1,200" or "2.75"."""
    whole, _, fraction = written.replace(",", "").partition(".")
    one_by_one = len(whole) > LONGEST_CARDINAL_DIGITS or whole.startswith("0")
    said = digits(whole) if one_by_one else cardinal(int(whole or 0))
    return f"{said} point {digits(fraction)}" if fraction else said


def label(written: str) -> str:
    """A number that names a room, a house or a bus: "one oh one", "two fourteen"."""
    if len(written) < 3 or written.endswith("00") or written.startswith("0"):
        return amount(written)
    if len(written) > 4:
        return digits(written)
    return f"{cardinal(int(written[:-2]))} {two_digits(int(written[-2:]))}"


def two_digits(number: int) -> str:
    return f"oh {cardinal(number)}" if number < 10 else cardinal(number)


def letters(written: str) -> str:
    return " ".join(filter(str.isalpha, written.upper()))


def is_before_noun(match: Match) -> bool:
    """Whether a quantity describes the next word, and so is singular: "a five pound note"."""
    return bool(
        re.search(r"\b(?:an?|our|one) $|\bthe (?:\w+ed )?$", before(match), re.IGNORECASE)
        and re.match(
            r" (?!(?:is|was|for|to|of|in|on|at|and|or|per|each|an?|you|that|will|until|from)\b)[a-zA-Z]", after(match)
        )
    ) or bool(re.match(r" (?:coin|note|bill|voucher|deposit|fee|fine|charge|pool|walk)s?\b", after(match)))
