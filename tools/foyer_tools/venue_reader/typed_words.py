"""Rewrites days, dates and times that were typed in one of a venue's languages, as the English that the readers take.

The names of days and months come from CLDR, and the other words from `typed_words.toml`.
"""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

from babel import Locale

from foyer.core.venue import code_of
from foyer.language.text import unaccented
from foyer_tools.venue_reader.language_tags import english_name, locale_of

T = TypeVar("T")

_LONGEST = 4_000
_MARKS = str.maketrans("〜~、・−", "--,,-")
# In Swedish, the "to" of "Mon to Fri" would be Thursday.
_ENGLISH = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun|every|\w+days?|\w+ly)\b|\w to \w", re.IGNORECASE)
_DOTTED_DATE = re.compile(r"(?<![\d.:])(\d\d?)\. ?(\d\d?)\. ?(19|20)?(\d\d)(?![\d:]|\.\d)")
_MORNING_TIME = re.compile(r"(?<![\d:./])([6-9]:\d\d)(?![\d:]* ?[ap]m)")
_ERA_YEAR = re.compile(r"(?:令和|\br)(\d\d?)(?=[年./])")
_FIRST_YEAR_OF_REIWA = 2019


def in_plain_figures(text: str) -> str:
    """With full-width digits and marks made ordinary."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_MARKS)


class TypedWords:
    def __init__(self, languages: Sequence[str]) -> None:
        """English is always understood."""
        tags = [*languages, *["en"] * ("en" not in map(code_of, languages))]
        self._default, *self._others = (_Rewriter(tag, is_default=tag == tags[0]) for tag in tags)

    @property
    def day_first(self) -> bool | None:
        """What the default language makes of 1/3/2027. English leaves it open."""
        return True if self._default.code != "en" and self._default.date_pattern.startswith("d") else None

    def by_default(self, text: str) -> str:
        return self._default.in_english(text)

    def is_among(self, text: str, english: Container[str]) -> bool:
        return any(one.in_english(text).lower().rstrip(".") in english for one in (self._default, *self._others))

    def reader(self, of_english: Callable[[str], T]) -> Callable[[str], T]:
        """The default language is tried first. The others must agree, since "di" is Tuesday or Sunday."""

        def read(text: str) -> T:
            try:
                return of_english(self._default.in_english(text))
            except ValueError as refusal:
                readings: list[tuple[str, T]] = []
                # A time that could be am or pm is no less so in another language.
                for other in () if "am or pm" in str(refusal) else self._others:
                    with suppress(ValueError):
                        readings.append((other.code, of_english(other.in_english(text))))
                if not readings:
                    raise
            (code, first), *rest = readings
            if rival := next((other for other, reading in rest if reading != first), None):
                raise ValueError(
                    f"means one thing in {english_name(code)} and another in {english_name(rival)}; write it in full"
                )
            return first

        return read


class _Rewriter:
    def __init__(self, tag: str, is_default: bool) -> None:
        self.code = code_of(tag)
        self._tag = tag
        self._is_default = is_default

    @cached_property
    def date_pattern(self) -> str:
        return str(locale_of(self._tag).date_formats["short"].pattern)

    def in_english(self, text: str) -> str:
        text = in_plain_figures(text)
        if self.code == "en" or len(text) > _LONGEST or _ENGLISH.search(text):
            return text
        text = _ERA_YEAR.sub(lambda era: str(_FIRST_YEAR_OF_REIWA - 1 + int(era[1])), _bare(text))
        if year_first := re.match(r"y+(\W)", self.date_pattern):
            text = re.sub(rf"^\d\d([{year_first[1]}])\d\d?\1\d\d?\b", r"20\g<0>", text)
        if _data().get(self.code, {}).get("dotted_dates"):
            text = _DOTTED_DATE.sub(lambda day: f"{day[3] or 20}{day[4]}-{day[2]:0>2}-{day[1]:0>2}", text)
        for pattern, english in self._rules:
            text = pattern.sub(english, text)
        text = re.sub(" ,", ",", re.sub(" +", " ", text)).strip().lower()
        # A venue that counts to 24 means the morning by 8:00.
        return _MORNING_TIME.sub(r"0\1", text) if self._is_default else text

    @cached_property
    def _rules(self) -> list[tuple[re.Pattern[str], str]]:
        """Each gives its English in capitals, which no later rule matches."""
        data, locale, english = _data().get(self.code, {}), Locale(self.code), Locale("en")
        start, end = (r"(?<![^\W\d])", r"(?![^\W\d])") if data.get("has_spaces", True) else ("", "")
        rules = [(unaccented(pattern), plain) for pattern, plain in data.get("rules", ())]
        words = {word: plain for plain, listed in data.get("words", {}).items() for word in _bare(listed).split(", ")}
        for word in sorted(words, key=len, reverse=True):
            rules += [(f"{start}{re.escape(word)}{end}", f" {words[word].upper()} ")]
        for number, name in english.months["format"]["wide"].items():
            whole, short = (_names(locale.months, number, width) for width in ("wide", "abbreviated"))
            # "mar" is March after a number, and otherwise Tuesday.
            rules += [(rf"{start}(?:{whole}){end}", f" {name.upper()} ")]
            rules += [(rf"(?<=\d)[. -]*(?:{short}){end}[.-]*", f" {name.upper()} ")]
        for number, name in sorted(english.days["format"]["abbreviated"].items()):  # 月曜日 before 日
            names = _names(locale.days, number, "wide", "abbreviated", "short")
            rules += [(rf"{start}(?:{names})(?:{data.get('day_endings', '')})?{end}\.?", f" {name.upper()} ")]
        return [(re.compile(pattern), plain) for pattern, plain in rules]


def _names(calendar: Mapping[str, Any], number: int, *widths: str) -> str:
    names = {_bare(forms[width][number]).rstrip(".") for forms in calendar.values() for width in widths}
    return "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name))))


def _bare(text: str) -> str:
    return unaccented(text).lower()


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
