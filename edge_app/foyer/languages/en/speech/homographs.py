"""Respells words whose sound depends on their sense, as in "doors close at five" and "the lead roof"."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

REACH = 60  # letters on each side of a word


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _contexts(word: str) -> list[tuple[str, re.Pattern[str]]]:
    classes = _table()["classes"]

    def pattern(context: str) -> re.Pattern[str]:
        expanded = re.sub(r"<([a-z]+)>", lambda name: f"(?:{classes[name[1]]})", context)
        start = r"(?<![\w'])" * (not context.startswith(("[", "<start>")))
        return re.compile(start + expanded.replace("_", "_[a-z]+_"), re.IGNORECASE)

    return [(spelt, pattern(context)) for spelt, contexts in _table()["words"][word].items() for context in contexts]


def respelt(text: str) -> str:
    def respell(word: re.Match[str]) -> str:
        if word[0].lower() not in _table()["words"]:
            return word[0]
        around = (
            f"{text[max(0, word.start() - REACH) : word.start()]}_{word[0]}_{text[word.end() : word.end() + REACH]}"
        )
        return next((spelt for spelt, context in _contexts(word[0].lower()) if context.search(around)), word[0])

    return re.sub(r"[A-Za-z']+", respell, text)
