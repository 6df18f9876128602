"""What a venue's tables give for each name and short text in one further language. One translation serves every row."""

import re
from collections.abc import Mapping

from foyer.core.templates import fold
from foyer_tools.tables.layout import Row
from foyer_tools.venue_reader.paths import floor_key

NAMED_TABLES = ("lexicon", "kiosks", "waypoints")
_SHARED = {"answers": ("topic",), "events": ("title", "description", "place")}
_NEVER_WORDS = re.compile(r"(?:.*_)?(?:map|x|y|link|facing|e-?mail|post_?code|ad+ress?e?|direcci[oó]n|住所)")
_NOT_WORDS = re.compile(r"\S+@\S+|(?:https?://|www\.)\S+|\b[a-z0-9-]+(?:\.[a-z]{2,})+\S*|(?<=\d) ?(?:kr|km|cm|kg)\b")
_WORD = re.compile(r"[^\W\d_][a-zß-ÿ]|[^\W\d_a-zA-ZÀ-ÿＡ-Ｚ]")  # not a code, such as B12 or ICU


def has_words(text: str) -> bool:
    """Whether it would need translating, unlike a number or an address."""
    return bool(_WORD.search(_NOT_WORDS.sub("", text)))


def is_worded(fact: str, value: str) -> bool:
    return not _NEVER_WORDS.fullmatch(fact) and has_words(value)


class Glossary:
    def __init__(self, tables: Mapping[str, list[Row]], code: str) -> None:
        self._known: dict[tuple[str, str], str] = {}
        for table in (*NAMED_TABLES, *_SHARED):
            for row in tables[table]:
                for column, text in row.in_language(code).cells.items():
                    if row[column] and (table in NAMED_TABLES or column in _SHARED[table]):
                        self._learn(column, row[column], text)

    def name(self, plain: str) -> str:
        return self._known.get(_key("name", plain), plain).replace("\n", " ")

    def find(self, column: str, plain: str) -> str | None:
        """A list, such as "pub; hotel", is found if each of its parts is."""
        if whole := self._one(column, plain):
            return whole
        parts = [self._one(column, part) or ("" if has_words(part) else part) for part in _parts(plain)]
        return "; ".join(parts) if len(parts) > 1 and all(parts) else None

    def text(self, column: str, plain: str) -> str:
        return self.find(column, plain) or plain

    def _one(self, column: str, plain: str) -> str | None:
        return self._known.get(_key(column, plain)) or self._known.get(_key("name", plain))

    def _learn(self, column: str, plain: str, translated: str) -> None:
        self._known.setdefault(_key(column, plain), translated.replace("；", ";"))
        if len(ours := _parts(plain)) == len(theirs := _parts(translated)):
            for one, other in zip(ours, theirs, strict=True):
                self._known.setdefault(_key(column, one), other)
        elif column in ("floor", "level"):
            self._known.setdefault(_key(column, ours[0]), theirs[0])


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split("[;；]", text)]


def _key(column: str, text: str) -> tuple[str, str]:
    if column in ("floor", "level"):
        return "floor", floor_key(text)
    return fold(column), fold(text).rstrip(".")
