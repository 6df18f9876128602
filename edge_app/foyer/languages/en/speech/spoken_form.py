"""Turns written English into the words that a person would say."""

import re
from collections.abc import Iterable

from foyer.core.venue import Entry, Pronunciation
from foyer.languages.en.speech import (
    abbreviations,
    amounts,
    contacts,
    dates,
    numbers,
    times,
)
from foyer.languages.en.speech.markup import without_markup
from foyer.languages.en.speech.patterns import Rule, rewrite
from foyer.languages.en.speech.say_as import SayAs

_PER = r"hour|hr|h|day|night|week|wk|month|mo|year|yr|person|head|adult|child|page|sheet|side|session|item|kg|visit|bed"
_PER_IN_FULL = {"hr": "hour", "h": "hour", "wk": "week", "mo": "month", "yr": "year", "kg": "kilogram"}
_SYMBOLS = {
    "&": "and",
    "@": "at",
    "+": "plus",
    "=": "equals",
    "%": "percent",
    "°": "degrees",
    "§": "section",
    "£": "pounds",
    "$": "dollars",
    "€": "euros",
}

_RATE_RULES: list[Rule] = [
    (
        rf"(\d(?:[a-z]{{1,3}}| [a-z]{{1,12}})?) ?/ ?(?<!km/)({_PER})\b",
        lambda m: f"{m[1]} per {_PER_IN_FULL.get(m[2], m[2])}",
    ),
]

_PUNCTUATION_RULES: list[Rule] = [
    (r"(?<=[a-z])\(s\)", "s"),
    (r"(?<!\w)#(?=[a-zA-Z])", "hashtag "),
    (r"[-=]>|(?<= )>(?= )", ", then "),
    (r"([&@+=%°§£$€])\1+", " "),  # a row of them is decoration
    (r"(?<=[a-zA-Z] )[&@+=]|[&@+=](?= ?[a-zA-Z])|(?<=[a-zA-Z])\+", lambda match: f" {_SYMBOLS[match[0]]} "),
    (r"(?<=[a-zA-Z] )[%°§£$€](?= [a-zA-Z]|[.?])|(?<=[a-z])[%°]|§(?= ?[a-z])", lambda m: f" {_SYMBOLS[m[0]]} "),
    (r"\band ?/ ?or\b", "and or"),
    (r"(?<=\w) ?/ ?(?=\w)", " or "),
    (r"(?<=[a-z])\.(?=[a-z]{2})", " dot "),
    (r"\.{2,}(?= ?[a-z])|[()\[\]{}|•]|(?<!\w)-+(?!\w)|-{2,}", ","),
    (r"[^\w.,;:?!' -]|_|(?<!\w)['-]|['-](?!\w)", " "),
    (r" *+[.,;:?!][.,;:?! ]*| +", lambda match: f"{_strongest(match[0])} "),
]


def _strongest(marks: str) -> str:
    return next((mark for mark in "?!.:;," if mark in marks), "")


class SpokenForm:
    """Its result holds only words and the punctuation that a voice can use; it is empty if nothing can be said."""

    def __init__(self, lexicon: Iterable[Entry | Pronunciation] = (), date_order: str | None = None) -> None:
        self._say_as = SayAs(lexicon)
        self._word_rules = [*contacts.ADDRESS_RULES, *dates.WORD_RULES, *abbreviations.RULES]
        # From the most particular reading of a number to the most general.
        self._number_rules = [
            *_RATE_RULES,
            *numbers.SIGN_RULES,
            *amounts.PRICE_RULES,
            *contacts.NUMBER_RULES,
            *dates.date_rules(date_order),
            *times.RULES,
            *numbers.LABEL_RULES,
            *amounts.MEASURE_RULES,
            *dates.YEAR_RULES,
            *numbers.RANGE_RULES,
        ]

    def __call__(self, text: str) -> str:
        text = rewrite(self._say_as(without_markup(text)), self._word_rules)
        has_digits = bool(re.search(r"\d", text))
        if has_digits:
            text = rewrite(text, self._number_rules)
        text = rewrite(text, abbreviations.LAST_RULES)
        if has_digits:
            text = rewrite(text, numbers.RULES)
        return rewrite(text, _PUNCTUATION_RULES).lstrip(".,;:?! ").rstrip(",; ")
