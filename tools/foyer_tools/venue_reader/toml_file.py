"""Reads a TOML file of flat settings, and finds the line of each."""

import re
import tomllib
from pathlib import Path

from foyer.core.typed_files import SETTING, as_toml
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.text import read_text

MAX_LETTERS = 200_000

_TAGGED_KEY = re.compile(r"""^[ \t]*["'“]?(\w[\w ]{0,30}?) ?[:：] ?([A-Za-z][\w-]{1,12})["'”]? *=""", re.MULTILINE)
_TAG_MARK = "--"  # stands for the colon of name:ja, which TOML allows only between quotes


def read_toml(path: Path, problems: Problems) -> list[tuple[Place, str, object]]:
    """Each setting with its line. A heading such as [venue] is ignored."""
    if (text := read_text(path, problems)) is None:
        return []
    if len(text) > MAX_LETTERS:
        problems.error(Place(str(path)), f"is longer than the limit of {MAX_LETTERS:,} letters")
        return []
    mended = as_toml(_TAGGED_KEY.sub(rf"\1{_TAG_MARK}\2 =", text))
    try:
        values = tomllib.loads(mended)
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"(.*) \(at line (\d+),.*", str(error))
        cause = "a setting is given twice" if "overwrite" in str(error) else "this is not a setting"
        place = Place(str(path), int(found[2]) if found else len(text.rstrip().split("\n")), "line")
        problems.error(place, f'{cause}; write each once, as name = "value" or name = ["one", "two"]')
        return []
    lines = mended.split("\n")
    numbers = {
        found["key"]: number for number, line in enumerate(lines, 1) if (found := SETTING.match(line.replace('"', "")))
    }
    flat = [
        item for key, value in values.items() for item in (value if isinstance(value, dict) else {key: value}).items()
    ]
    return [(Place(str(path), numbers.get(key, 0), "line"), key.replace(_TAG_MARK, ":"), value) for key, value in flat]
