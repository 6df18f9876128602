"""Reads the questions and answers that a web page lists for search engines, as schema.org's FAQPage."""

import json
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from typing import Any

from selectolax.lexbor import LexborHTMLParser


def listed_questions(page: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    """Each question, and its answer as HTML."""
    for script in page.css("script[type='application/ld+json' i]"):
        pending: list[Any] = []
        with suppress(ValueError, RecursionError):  # search engines pass over it too
            pending = [json.loads(script.text(), strict=False)]
        while pending:
            if isinstance(item := pending.pop(), list):
                pending += reversed(item)
            elif isinstance(item, dict):
                answer = item.get("acceptedAnswer")
                answer = answer[0] if isinstance(answer, list) and answer else answer
                question, text = item.get("name"), answer.get("text") if isinstance(answer, dict) else None
                if isinstance(question, str) and isinstance(text, str):
                    yield _whole(unescape(question)), _whole(unescape(text) if "&lt;" in text else text)
                else:
                    pending += reversed(item.values())


def _whole(text: str) -> str:
    """JSON may hold half of an emoji."""
    return text.encode(errors="ignore").decode()
