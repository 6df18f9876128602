"""Whisper's tokens as the steering sees them. Each is some bytes of UTF-8, and may be only part of a letter."""

import re
from collections.abc import Sequence
from copy import copy

from foyer.hearing.recognisers.steered.likeness import sounds_of
from foyer.hearing.recognisers.steered.spellings import Spellings
from foyer.language.language import Language
from foyer.language.text import unaccented

_SPOKEN = re.compile(r"(?:[^\W_]|[ '])+| ?[.,?!:%€¿¡-]")
_BETWEEN_WORDS = re.compile(r"[\W_]+")
# Where words have no spaces, each letter counts as one, and a space comes before its first byte.
_FIRST_BYTE = re.compile("(?=[\xc0-\xff])")
_CLEAR_OF_SPACES = {byte: 0x100 + byte for byte in range(0x80, 0x100)}
_STOPS = re.compile("|".join(mark.encode().decode("latin-1") for mark in "、。？！・「」"))
_SPOKEN_BYTES = re.compile(r"[A-Za-z0-9 \x80-\xbf\xe3-\xe9]+|[.,?!:-]")


def spelling(text: str, language: Language) -> str:
    if language.text.has_spaces:
        return _BETWEEN_WORDS.sub(" ", text.lower())
    return _bytes_spelt(text.encode().decode("latin-1"))


def _bytes_spelt(piece: str) -> str:
    letters = _FIRST_BYTE.sub(" ", _STOPS.sub(" ", piece)).translate(_CLEAR_OF_SPACES)
    return re.sub("[^a-z0-9\u0180-\u01ff]+", " ", re.sub("[A-Z]", lambda capital: capital[0].lower(), letters))


def _lone_replies(language: Language) -> list[str]:
    return [reply.capitalize() for reply in language.short_replies if reply.isalpha()]


class WhisperSpellings(Spellings):
    """A piece holds its bytes as Latin-1, with "▁" for a space."""

    def __init__(self, pieces: Sequence[str], language: Language) -> None:
        self._language = language
        super().__init__(pieces, _lone_replies(language))

    def for_language(self, language: Language) -> "WhisperSpellings":
        """One with the same letters shares the large tables."""
        other = copy(self)
        other._language, other.short_replies = language, self._one_token_each(_lone_replies(language))
        return other

    def sounds_of(self, word: str) -> str:
        return (
            sounds_of(unaccented(word).casefold(), self._language.code) if self._language.text.has_spaces else word[-2:]
        )

    def _spelt(self, piece: str) -> str:
        piece = piece.replace("▁", " ")
        if not self._language.text.has_spaces:
            return _bytes_spelt(piece) if _SPOKEN_BYTES.fullmatch(piece) or _STOPS.fullmatch(piece) else ""
        written = piece.encode("latin-1").decode(errors="replace")
        spelt = spelling(written, self._language) if _SPOKEN.fullmatch(written) else ""
        return spelt if set(unaccented(spelt).casefold()) <= self._language.text.letters else ""

    def _written(self, pieces: str) -> str:
        return pieces.encode("latin-1").decode(errors="ignore")
