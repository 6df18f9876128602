"""Turns a saved file into text, and a typed cell into what its author saw."""

import re
import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from foyer_tools.tables.problems import Place, Problems

MAX_FILE_BYTES = 64 * 2**20
SIGNATURE_LETTERS = 12  # workbooks, pictures and unmarked UTF-16 all have a zero this early
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # each further single-byte one makes it misread some Windows files

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'([\d ()+-]+|[=+@-].*)""")  # how spreadsheets protect a leading zero
_NOTHING = frozenset({"-", "--", "–", "—", "n/a", "N/A", "NULL"})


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
    """Every line of the result ends in a line feed alone."""
    if (content := read_bytes(path, problems)) is None:
        return None
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)  # valid UTF-8 is never chance
    if match is None or "\0" in str(match)[:SIGNATURE_LETTERS]:
        problems.error(Place(str(path)), "cannot be read as text; save it again in the encoding UTF-8")
        return None
    return re.sub(r"\r+\n|\r", "\n", str(match))


def tidy(cell: str) -> str:
    """Drops stray spaces, empty lines and invisible marks. A dash or "n/a" alone means an empty cell."""
    if cell.isascii() and cell.isprintable():
        cell = " ".join(cell.split())
    else:
        lines = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).splitlines()
        cell = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        return kept[1] or kept[2] or ""
    return "" if cell in _NOTHING else cell
