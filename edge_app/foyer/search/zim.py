"""Searches a Kiwix ZIM file, such as an offline Wikipedia, through the indexes that it carries."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from libzim.reader import Archive, set_cluster_cache_max_size
from libzim.search import Query, Searcher
from libzim.suggestion import SuggestionSearcher

from foyer.core.encoder import Encoder, Vector
from foyer.core.held_files import kept_open
from foyer.core.reply import Passage
from foyer.language.search_rules import SearchRules
from foyer.search.html import read_html
from foyer.search.index import Match, index_words, rows_with
from foyer.search.passages import Document, cut

CACHE_BYTES = 8 * 2**20  # libzim's own default is more than a kiosk's whole budget
ARTICLES = 2
ARTICLE_BYTES = 150_000  # the opening of a long article, where its main facts are
PASSAGES = 3  # from each article, besides its first


class ZimArchive:
    def __init__(self, path: Path, source: str, rules: SearchRules) -> None:
        self._rules = rules
        set_cluster_cache_max_size(CACHE_BYTES)
        self._source = source
        self._open = kept_open(lambda: Archive(path))
        self._open()

    def matches(self, question: Sequence[str], meaning: Vector, encoder: Encoder, asked_for: bool) -> Iterator[Match]:
        """An encyclopedia has something on everything, so unasked it speaks only on a subject that is named."""
        if not asked_for and not self._rules.is_about_the_world(question):
            return
        archive, wanted = self._open(), self._rules.key_words(question)
        articles: dict[str, Any] = {}
        for path in self._paths(archive, wanted):
            entry = archive.get_entry_by_path(path)
            item = entry.get_item()
            subject = self._rules.text.words(entry.title)
            if item.mimetype.startswith("text/html") and (asked_for or self._rules.names_subject(question, subject)):
                articles.setdefault(item.path, (item, entry.title, self._rules.key_words(subject) == wanted))
            if len(articles) == ARTICLES:
                break
        for item, name, is_the_subject in articles.values():
            article = cut(read_html(bytes(item.content[:ARTICLE_BYTES]))[1], item.title, self._rules)
            texts = ["", *(excerpt.text for excerpt in article.excerpts), ""]
            for row in [0] if is_the_subject and article.excerpts else self._best_rows(article, wanted):
                passage = Passage(self._source, item.title, texts[row + 1], texts[row], texts[row + 2])
                heading = ", ".join(filter(None, dict.fromkeys([name, article.excerpts[row].heading])))
                yield Match(passage, heading, float(encoder.embed(f"{heading}: {passage.text}") @ meaning))
            if is_the_subject and article.excerpts:
                return

    def _paths(self, archive: Archive, wanted: Sequence[str]) -> Iterator[str]:
        """Articles named by the question's words, longest name first, and then those that mention them."""
        titles = SuggestionSearcher(archive)
        for length in range(min(len(wanted), 4), 0, -1):
            for start in range(min(len(wanted) - length + 1, 4)):
                name = list(wanted[start : start + length])
                for path in titles.suggest(" ".join(name)).getResults(0, 3):
                    if self._stems(archive.get_entry_by_path(path).title) == self._stems(" ".join(name)):
                        yield path
        if archive.has_fulltext_index:
            yield from Searcher(archive).search(Query().set_query(" ".join(wanted))).getResults(0, ARTICLES)

    def _stems(self, title: str) -> list[str]:
        return [self._rules.text.stem(word) for word in self._rules.key_words(self._rules.text.words(title))]

    def _best_rows(self, article: Document, wanted: Sequence[str]) -> list[int]:
        text = self._rules.text
        with closing(sqlite3.connect(":memory:")) as database:
            index_words(database, (excerpt.in_context for excerpt in article.excerpts), text)
            return sorted({0, *rows_with(database, wanted, text.stem, PASSAGES)}) if article.excerpts else []
