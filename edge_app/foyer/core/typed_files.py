"""Reads the files that people edit, however their editor saved them and however they typed a setting."""

import json
import re
import tomllib

from charset_normalizer import from_bytes

from foyer.core.errors import FoyerError

SIGNATURE_LETTERS = 12  # workbooks, pictures and unmarked UTF-16 all have a zero this early
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # each further single-byte one makes it misread some Windows files

SETTING = re.compile(r"\s*(?P<key>\w[\w -]{0,60}?) *[=:]\s*(?P<value>.*)")
_QUOTED = re.compile(r"""["“”„'‘’](?P<text>.*)["“”'’][,;]?(?:\s+#.*)?""")
_CURLY_ITEM = re.compile(r"(^|[\[,])\s*[“”]([^“”]*)[“”]")


def as_text(content: bytes) -> str:
    """Every line of the result ends in a line feed alone. The caller adds the file's name to an error."""
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)  # valid UTF-8 is never chance
    if match is None or "\0" in str(match)[:SIGNATURE_LETTERS]:
        raise FoyerError("cannot be read as text; save it again in the encoding UTF-8")
    return re.sub(r"\r+\n|\r", "\n", str(match))


def as_toml(text: str) -> str:
    """Mends curly or missing quotes, spaces in a key, and a colon for the equals sign. Lines keep their numbers."""
    return text if _is_toml(text) else "\n".join(_mended(line.replace("\xa0", " ")) for line in text.split("\n"))


def _mended(line: str) -> str:
    if not (setting := SETTING.fullmatch(line.rstrip())):
        return "" if line.startswith(("```", "//", ";")) else _CURLY_ITEM.sub(r'\1"\2"', line)
    key, value = f'"{setting["key"]}"', setting["value"]
    if value.startswith(("[", '"""', "'''")):
        value = _CURLY_ITEM.sub(r'\1"\2"', value)
    elif not _is_toml(f"key = {value}") and (bare := _unquoted(value)) is not None:
        value = json.dumps(bare, ensure_ascii=False)
    return f"{key} = {value}"


def _unquoted(value: str) -> str | None:
    if quoted := _QUOTED.fullmatch(value):
        return quoted["text"]
    return None if value.startswith(('"', "“", "{")) else re.sub(r"(^|\s)#\s.*", "", value).strip()


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
