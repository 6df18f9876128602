"""Reads a TOML file of flat settings, forgiving the ways in which people who do not know TOML type it."""

import json
import re
import tomllib
from pathlib import Path

from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.text import read_text

MAX_LETTERS = 200_000

_SETTING = re.compile(r"\s*(?P<key>\w[\w -]{0,60}?) *[=:]\s*(?P<value>.*)")
_QUOTED = re.compile(r"""["“”„'‘’](?P<text>.*)["“”'’][,;]?(?:\s+#.*)?""")
_CURLY_ITEM = re.compile(r"(^|[\[,])\s*[“”]([^“”]*)[“”]")


def read_toml(path: Path, problems: Problems) -> list[tuple[Place, str, object]]:
    """Each setting with its line. A heading such as [venue] is ignored."""
    if (text := read_text(path, problems)) is None:
        return []
    if len(text) > MAX_LETTERS:
        problems.error(Place(str(path)), f"is longer than the limit of {MAX_LETTERS:,} letters")
        return []
    lines = text.split("\n")
    if not _is_toml(text):
        lines = [_mended(line.replace("\xa0", " ")) for line in lines]
    try:
        values = tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"(.*) \(at line (\d+),.*", str(error))
        cause = "a setting is given twice" if "overwrite" in str(error) else "this is not a setting"
        place = Place(str(path), int(found[2]) if found else len(text.rstrip().split("\n")), "line")
        problems.error(place, f'{cause}; write each once, as name = "value" or name = ["one", "two"]')
        return []
    numbers = {
        found["key"]: number for number, line in enumerate(lines, 1) if (found := _SETTING.match(line.replace('"', "")))
    }
    flat = [
        item for key, value in values.items() for item in (value if isinstance(value, dict) else {key: value}).items()
    ]
    return [(Place(str(path), numbers.get(key, 0), "line"), key, value) for key, value in flat]


def _mended(line: str) -> str:
    """Mends curly or missing quotes, spaces in a key, and a colon for the equals sign."""
    if not (setting := _SETTING.fullmatch(line.rstrip())):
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
