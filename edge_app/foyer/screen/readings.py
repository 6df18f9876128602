"""Japanese is written with kanji, but is typed, sorted and timed by its sounds."""

from functools import lru_cache

from foyer.language.text import TextRules


@lru_cache(4096)
def reading(text: str, rules: TextRules) -> str:
    return "".join(rules.reading_of(word) or word for word in rules.words(text))
