"""A language of data alone, with no Latin letter: English word for word in Cyrillic, with Russian dates and numbers."""

import re
import string
import tomllib
from functools import partial

import tomli_w

from foyer.language.language import Language
from support.english import ENGLISH

_LETTERS = "абвгдежзияклмнопрстуфхцчшщ"
_CIPHER = str.maketrans(string.ascii_letters, _LETTERS + _LETTERS.upper())
_SYNTAX = re.compile(r"(\{[^{}]*\}|\\[a-zA-Z]|\(\?P<\w+>|\(\?[a-z]+\)|<\w+>|\$agent)")
_CODES = {"form", "which", "country", "listed_as", "mood", "part", "part_today"}  # keys whose values are no words
ABOUT = {"locale": "ru", "stemmer": "russian", "numbers": "ru", "accent": "ru", "like_sounds": []}


def made_up(text):
    """Placeholders and the syntax of patterns stay as they are."""
    return "".join(part if at % 2 else part.translate(_CIPHER) for at, part in enumerate(_SYNTAX.split(text)))


def _translated(value, codes=_CODES):
    if isinstance(value, dict):
        return {
            key: item if key in codes and isinstance(item, str) else _translated(item, codes)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return list(map(_translated, value))
    return made_up(value) if isinstance(value, str) else value


def _days(english):
    def said(slot, words):
        return {made_up(word): value if slot in _CODES else _translated(value) for word, value in words.items()}

    return _translated(english) | {"words": {slot: said(slot, words) for slot, words in english["words"].items()}}


def write_made_up_language(folder):
    folder.mkdir()
    for path in ENGLISH.folder.glob("*.toml"):
        english = tomllib.loads(path.read_text(encoding="utf-8"))
        special = {"language": lambda _: ABOUT, "days": _days, "wording": partial(_translated, codes=())}
        data = special.get(path.stem, _translated)(english)
        (folder / path.name).write_text(tomli_w.dumps(data), encoding="utf-8")
    for path in ENGLISH.folder.glob("*.txt"):
        (folder / path.name).write_text(made_up(path.read_text(encoding="utf-8")), encoding="utf-8")
    return Language("zz", folder)
