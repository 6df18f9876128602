"""Finds the passage of the venue's documents that answers a question."""

import re

from foyer.answering.reply import Passage
from foyer.bundle import Bundle

INDEX = "search/passages.json"


class Search:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def find(self, query: str, asked_for: bool) -> Passage | None:
        wanted = set(re.findall(r"\w{4,}", query.lower()))
        if INDEX not in self._bundle or len(wanted) < (1 if asked_for else 3):
            return None
        passages = self._bundle.read(INDEX, list[Passage])
        return next((found for found in passages if wanted <= set(re.findall(r"\w+", found.text.lower()))), None)
