"""How names change in a sentence. A language that needs more than endings extends this in its `grammar.py`."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from foyer.language.text import TextRules

SHORTEST_INFLECTED = 3  # letters that stay; a shorter name with an ending is another word
SHORTEST_RUN_TOGETHER = 5  # letters; "d" and "anse" are another word


class Grammar:
    """Reads the table `names` of `words.toml`."""

    def __init__(self, data: Mapping[str, Any], text: TextRules) -> None:
        self._text = text
        self._endings: list[list[str]] = data.get("endings", [])
        self._inflected: list[int] = data.get("inflected_words", [-1])
        self._typed_as: list[dict[str, str]] = data.get("typed_as", [])
        self._run_together: Mapping[str, str] = data.get("run_together", {})
        self._typed = cache(self._respelt)

    def name_forms(self, name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """Other forms in which a visitor may say a name. All are in normal form."""
        if len(name) > 1 and name[0] in self._text.articles:
            yield (name := name[1:])
        forms = [name] if name else []
        for at in {place % len(name) for place in self._inflected if name}:
            forms += [(*form[:at], word, *form[at + 1 :]) for form in forms for word in self._word_forms(form[at])]
        yield from forms[1:]

    def typed_forms(self, name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """As a name is typed with no umlauts or apostrophes."""
        forms = {name, *(tuple(self._typed(word, way) for word in name) for way in range(len(self._typed_as)))}
        yield from forms - {name}
        together = self._run_together
        if together and name and len("".join(name)) >= SHORTEST_RUN_TOGETHER and re.match(together["before"], name[0]):
            yield from ((word, *form) for word in together["words"].split() for form in forms)

    def _respelt(self, word: str, way: int) -> str:
        typed = word
        for written, replacement in self._typed_as[way].items():
            typed = typed.replace(written, replacement)
        return word if typed == word else "".join(self._text.words(typed))  # which may give it its accents back

    def _word_forms(self, word: str) -> set[str]:
        roots = (
            (root, endings)
            for endings in self._endings
            for ending in endings
            if word.endswith(ending) and len(root := word.removesuffix(ending)) >= SHORTEST_INFLECTED
        )
        return {root + ending for root, endings in roots for ending in endings} - {word}

    def slurred_forms(self, name: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """Those among them that only a recogniser would write."""
        return iter(())

    def definite(self, name: str) -> str:
        """The name as the subject of a sentence."""
        return name

    def number(self, name: str) -> str:
        """The CLDR plural category with which a verb agrees."""
        return "one"

    def opens_with_article(self, text: str) -> bool:
        return False

    def ends_with_article(self, text: str) -> bool:
        return False

    def with_name(self, text: str, name: str) -> str:
        """The author's text, and then a name that it was not written for."""
        return text + name

    def agreeing(self, before: str, name: str, after: str) -> str:
        """The author's text after such a name."""
        return after
