"""Finds the passage of the venue's documents that answers a question, if one does."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from foyer.core.bundle import Bundle
from foyer.core.encoder import MODEL, Encoder, Vector, open_encoder
from foyer.core.reply import Passage
from foyer.language.language import Language
from foyer.language.search_rules import SearchRules
from foyer.language.text import TextRules
from foyer.search.index import ARCHIVES, ENCODER, INDEX, Match, PassageIndex, index_words, rows_with

if TYPE_CHECKING:
    from foyer.search.zim import ZimArchive

MAX_KEY_WORDS = 12  # a longer question is a story, and no passage answers it
FINALISTS = 3
SENTENCES_WEIGHED = 4

# A score is closeness in meaning, plus this much for holding all the question's key words.
WORDS_WEIGHT = 0.5
# benchmarks/search_quality.py prints what each of these costs and saves.
GOOD_MATCH_ASKED = 0.8
GOOD_MATCH_UNASKED = 0.9


class PassageFinder:
    """Opens nothing until the first search."""

    def __init__(self, bundle: Bundle, language: Language) -> None:
        self._bundle = bundle
        self._language = language

    def find(self, query: str, asked_for: bool) -> Passage | None:
        """`asked_for`: the visitor said "search for". Otherwise the words may be mere chatter, so the bar is higher."""
        score, passage = self.best(query, asked_for)
        return passage if score >= (GOOD_MATCH_ASKED if asked_for else GOOD_MATCH_UNASKED) else None

    def best(self, query: str, asked_for: bool) -> tuple[float, Passage | None]:
        """The best passage, however poor, and its score."""
        if ARCHIVES not in self._bundle:
            return 0.0, None
        question = self._rules.text.words(query)
        wanted = self._rules.key_words(question)
        if not 0 < len(wanted) <= MAX_KEY_WORDS:
            return 0.0, None
        if not asked_for and self._rules.is_a_remark(question):
            return 0.0, None
        meaning = self._encoder.embed(query)
        own = self._choose(self._index.matches(wanted, meaning), question, meaning) if self._index else (0.0, None)
        if own[0] >= GOOD_MATCH_UNASKED:  # the venue's own word beats an encyclopedia's
            return own
        others = [match for zim in self._archives for match in zim.matches(question, meaning, self._encoder, asked_for)]
        return max(own, self._choose(others, question, meaning), key=lambda choice: choice[0])

    def warm(self) -> None:
        """Loads the encoder now, so that no visitor waits for it."""
        self.best(self._language.common_places[0], asked_for=True)

    @property
    def _rules(self) -> SearchRules:
        return self._language.search

    @cached_property
    def _encoder(self) -> Encoder:
        return open_encoder(self._bundle.path(f"{ENCODER}/{MODEL}").parent)

    @cached_property
    def _index(self) -> PassageIndex | None:
        return PassageIndex(self._bundle, self._rules.text) if INDEX in self._bundle else None

    @cached_property
    def _archives(self) -> "list[ZimArchive]":
        if not (names := self._bundle.read(ARCHIVES, list[str])):
            return []
        from foyer.search.zim import ZimArchive

        return [ZimArchive(self._bundle.path(name), name, self._rules) for name in names]

    def _choose(self, matches: list[Match], question: Sequence[str], meaning: Vector) -> tuple[float, Passage | None]:
        matches = [match for match in matches if self._rules.could_answer(question, match.passage.text)]
        shares = _shares_of_words(self._rules.key_words(question), matches, self._rules.text)
        ranked = sorted(
            zip(shares, matches, strict=True), key=lambda pair: -WORDS_WEIGHT * pair[0] - pair[1].similarity
        )
        scored = []
        for share, match in ranked[:FINALISTS]:
            similarity, passage = self._focus(match, question, meaning)
            scored.append((similarity + WORDS_WEIGHT * share, passage))
        return max(scored, key=lambda choice: choice[0], default=(0.0, None))

    def _focus(self, match: Match, question: Sequence[str], meaning: Vector) -> tuple[float, Passage]:
        """Where one sentence matches better than its whole passage, the reply starts there if it can."""
        passage, sentences = match.passage, self._rules.sentences(match.passage.text)
        if len(sentences) == 1:
            return match.similarity, passage
        similarities = [float(self._encoder.embed(sentence) @ meaning) for sentence in sentences[:SENTENCES_WEIGHED]]
        best = similarities.index(max(similarities))
        skipped, rest = map(self._rules.text.joined, (sentences[:best], sentences[best:]))
        if (
            similarities[best] > match.similarity
            and self._rules.stands_alone(sentences[best])
            and self._rules.could_answer(question, rest)
        ):
            passage = replace(passage, before=f"{passage.before} {skipped}".strip(), text=rest)
        return max(match.similarity, similarities[best]), passage


def _shares_of_words(wanted: Sequence[str], matches: list[Match], text: TextRules) -> list[float]:
    with closing(sqlite3.connect(":memory:")) as database:
        index_words(
            database, (f"{match.passage.title} {match.heading} {match.passage.text}" for match in matches), text
        )
        holders = [set(rows_with(database, [word], text.stem)) for word in wanted]
    return [sum(row in rows for rows in holders) / len(wanted) for row in range(len(matches))]
