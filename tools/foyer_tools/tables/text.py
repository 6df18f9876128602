"""Turns a saved file into text, and a typed cell into what its author saw."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.typed_files import as_text
from foyer_tools.tables.problems import Place, Problems

MAX_FILE_BYTES = 64 * 2**20

INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe]")
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'([\d ()+-]+|[=+@-].*)""")  # how spreadsheets protect a leading zero
_NOTHING = frozenset({"-", "--", "–", "—", "n/a", "N/A", "NULL", "－", "ー", "―"})
_KANA = re.compile("[ぁ-ヿ]{2}")
_WESTERN_AS_JAPANESE = re.compile("[｡-ﾟ]|[A-Za-z][^\x00-\x7f]|[^\x00-\x7f][A-Za-z]")


def read_bytes(path: Path, problems: Problems) -> bytes | None:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        problems.error(Place(str(path)), f"cannot be read ({error.strerror})")
        return None
    if len(content) > MAX_FILE_BYTES:
        problems.error(Place(str(path)), f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
        return None
    return content


def read_text(path: Path, problems: Problems) -> str | None:
    if (content := read_bytes(path, problems)) is None:
        return None
    try:
        return decoded(content)
    except FoyerError as error:
        problems.error(Place(str(path)), str(error))
        return None


def decoded(content: bytes) -> str:
    """Japanese Excel saves Shift-JIS, which Windows-1252 would pass for. So only what reads as Japanese counts."""
    with suppress(UnicodeDecodeError):
        text = "" if content.startswith((b"\xff\xfe", b"\xfe\xff")) or _is_utf8(content) else content.decode("cp932")
        if _KANA.search(text) or (_has_common_kanji(text) and not _WESTERN_AS_JAPANESE.search(text)):
            content = text.encode()
    return as_text(content)


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content


def _has_common_kanji(text: str) -> bool:
    """The small letters with accents all give rare ones."""
    return "\0" not in text and any(b"\x81" <= letter.encode("cp932", "ignore") < b"\x99" for letter in set(text))


def tidy(cell: str) -> str:
    """Drops stray spaces, empty lines and invisible marks. A dash or "n/a" alone means an empty cell."""
    if cell.isascii() and cell.isprintable():
        cell = " ".join(cell.split())
    else:
        lines = unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).splitlines()
        cell = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        return kept[1] or kept[2] or ""
    return "" if cell in _NOTHING else cell
