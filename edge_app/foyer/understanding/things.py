"""Finds where a question names something, whether or not the venue has it."""

from collections.abc import Iterator, Sequence
from functools import cache

from foyer.core.venue import Entry
from foyer.language.language import Language
from foyer.understanding.lexicon import Lexicon
from foyer.understanding.reading import Thing


def things_in(words: Sequence[str], language: Language) -> Iterator[Thing]:
    """The two kinds may overlap."""
    yield from (Thing(place.span, is_place=True) for place in _common_places(language).find(words))
    yield from (Thing(span, is_place=False) for span in language.text.things(words))


@cache
def _common_places(language: Language) -> Lexicon:
    return Lexicon((Entry("place", name) for name in language.common_places), language)
