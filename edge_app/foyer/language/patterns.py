"""Regular expressions over a question's words, as a language's data writes them."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

_PART = re.compile(r"(?<!\?P)<(\w+)>")
_VERBOSE = "(?x)"

Key = TypeVar("Key")


def with_parts(patterns: Mapping[Key, str], parts: Mapping[str, str]) -> dict[Key, str]:
    """Each `<name>` is replaced by that part. Each pattern then matches whole words only."""

    def expanded(pattern: str) -> str:
        return _PART.sub(lambda found: f"(?-x:{expanded(parts[found[1]])})", pattern)

    return {
        key: rf"{_VERBOSE * pattern.startswith(_VERBOSE)}(?<!\S)(?:{expanded(pattern.removeprefix(_VERBOSE))})(?!\S)"
        for key, pattern in patterns.items()
    }


def spans_of(pattern: str, words: Sequence[str]) -> list[tuple[re.Match[str], range]]:
    """Each match, and the words that it covers."""
    said = " ".join(words)
    return [
        (match, range(start := said.count(" ", 0, match.start()), start + match[0].count(" ") + 1))
        for match in re.finditer(pattern, said)
    ]
