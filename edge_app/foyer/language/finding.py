"""Finds which of a venue's languages some typed words are in, and which one they ask for."""

import re
import zlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foyer.language.language import Language
from foyer.language.text import KANA_AND_KANJI, in_lower_case

WORD_TABLE = "multilingual/words.npz"
STEPS_IN_A_NAT = 8  # the table holds how much commoner than an unknown word each one is
_WORD = re.compile(rf"[{KANA_AND_KANJI}]|[^\W\d_{KANA_AND_KANJI}]+")


def clues_in(text: str) -> list[str]:
    """Its words, or its letters where it has no spaces. A letter such as å tells even in a word that is unknown."""
    words = _WORD.findall(in_lower_case(text))
    return words + [f"-{letter}" for word in words if len(word) > 1 for letter in set(word) if not letter.isascii()]


def keys_of(clues: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(clue.encode(errors="replace")) for clue in clues], np.uint32)


class LanguageFinder:
    def __init__(self, languages: Mapping[str, Language], table: Path) -> None:
        """The table has a column for each language, in the same order."""
        self._languages = languages
        with np.load(table, allow_pickle=False) as stored:
            self._keys, self._steps = stored["keys"], stored["steps"]

    def of_text(self, text: str, expected: str, lead_nats: float) -> str:
        """Another language must be that much likelier than the one that is expected."""
        keys = keys_of(clues_in(text))
        rows = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        nats = self._steps[rows[self._keys[rows] == keys]].sum(axis=0) / STEPS_IN_A_NAT
        scores = dict(zip(self._languages, nats.tolist(), strict=True))
        return max(scores, key=lambda tag: scores[tag] + lead_nats * (tag == expected))

    def asked_for(self, text: str) -> str | None:
        """Such as "in English, please", in any of the languages, or only a language's own name."""
        for language, names in self._names:
            said = " ".join(language.text.words(text))
            for name, tag in names.items():
                before, found, after = f" {said} ".partition(f" {name} ")
                if found and language.cues.about_a_language.issuperset(f"{before} {after}".split()):
                    return tag
        return None

    @cached_property
    def _names(self) -> list[tuple[Language, dict[str, str]]]:
        """For each language, the tag of each name by which its speakers know the others."""
        return [
            (
                language,
                {
                    language.text.plain(name): tag
                    for tag, other in self._languages.items()
                    for name in (other.name, language.calendar.language_name(other.code))
                },
            )
            for language in self._languages.values()
        ]
