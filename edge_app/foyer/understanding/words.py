"""The one normal form of a question, shared by training, the recognisers and the kiosk."""

import re
import unicodedata

from foyer.english.number_words import SYMBOLS, number_words

_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")
_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(rf"[^\W_]+(?:(?:'|(?<=\d)[.,](?=\d))[^\W_]+)*|[{''.join(SYMBOLS)}]")
_DIGIT = re.compile("[0-9]")


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)))


def words(text: str) -> list[str]:
    """Lower case, with no accents or punctuation, and with numbers spelt out."""
    found: list[str] = []
    for word in _WORD.findall(unaccented(text).casefold()):
        if not word.isalpha() and _DIGIT.search(word):
            found += number_words(word)
        else:
            found.append(SYMBOLS.get(word, word))
    return found


def plain(text: str) -> str:
    return " ".join(words(text))
