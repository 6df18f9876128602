"""Joins an answer's paragraphs and list items into text that can be read aloud. Only punctuation is added."""

import re
from collections.abc import Iterable
from itertools import zip_longest

SHORT_ITEM_WORDS = 6

_BULLET = re.compile(r"(?:[-*•●▪◦·–\uf0b7] |[•●▪◦])")
_PUNCTUATED = re.compile(r"[.?!:;,…][\"”’')]*$")


def joined(parts: Iterable[str]) -> str:
    lines = [without_bullet(line.strip()) for part in parts for line in part.splitlines()]
    lines = [line for line in lines if any(map(str.isalnum, line))]
    said = []
    in_list = False
    for line, following in zip_longest(lines, lines[1:], fillvalue=""):
        in_list = ":" in line or (in_list and not line.endswith("."))
        if _PUNCTUATED.search(line) or len(lines) == 1:
            said.append(line)
        elif in_list and following and (following[0].islower() or _is_item(following)):
            said.append(f"{line};")
        else:
            said.append(line if following[:1].islower() else f"{line}.")
    return " ".join(said)


def without_bullet(line: str) -> str:
    return line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def _is_item(line: str) -> bool:
    return len(line.split()) <= SHORT_ITEM_WORDS and not _PUNCTUATED.search(line)
