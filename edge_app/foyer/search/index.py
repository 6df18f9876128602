"""The documents' passages in a bundle, found by their words and by their meaning."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from foyer.core.bundle import Bundle
from foyer.core.encoder import Vector
from foyer.core.held_files import mmap_mode
from foyer.core.reply import Passage
from foyer.language.text import TextRules

ENCODER = "search/encoder"
INDEX = "search/passages.sqlite"
VECTORS = "search/vectors.npy"  # int8, a row for each passage
ARCHIVES = "search/archives.json"  # the names of the ZIM files

VECTOR_SCALE = 300  # a unit vector's 384 values stay within a third or so
VECTORS_AT_ONCE = 2048  # widened to floats, they stay in the processor's cache
PREFIX_LETTERS = 5  # a word this long also finds those that begin with it, as "photo" does "photograph"
SHORTLIST = 6  # by words, and as many again by meaning

PASSAGES_TABLE = "CREATE TABLE passages (id INTEGER PRIMARY KEY, source TEXT, title TEXT, heading TEXT, text TEXT)"


@dataclass(frozen=True)
class Match:
    """A passage that may answer a question."""

    passage: Passage
    heading: str
    similarity: float


def index_words(database: sqlite3.Connection, texts: Iterable[str], rules: TextRules) -> None:
    """Rows are numbered from 0."""
    database.execute("CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='unicode61')")
    stemmed = (" ".join(map(rules.stem, rules.words(text))) for text in texts)
    database.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", enumerate(stemmed))


def rows_with(
    database: sqlite3.Connection, any_of: Sequence[str], stem: Callable[[str], str], limit: int = -1
) -> list[int]:
    """Best first. Each word is quoted, so that none is taken for an operator."""
    query = " OR ".join(
        '"{}"'.format(stem(word).replace('"', '""')) + "*" * (len(word) >= PREFIX_LETTERS) for word in any_of
    )
    found = database.execute("SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?", (query, limit))
    return [row for (row,) in found]


class PassageIndex:
    def __init__(self, bundle: Bundle, rules: TextRules) -> None:
        self._stem: Callable[[str], str] = (
            rules.stem if bundle.manifest.format > 1 else str
        )  # SQLite stems for format 1
        self._address = f"{bundle.path(INDEX).resolve().as_uri()}?immutable=1"
        self._vectors = np.load(bundle.path(VECTORS), mmap_mode=mmap_mode(), allow_pickle=False)

    def matches(self, key_words: Sequence[str], meaning: Vector) -> list[Match]:
        starts = range(0, len(self._vectors), VECTORS_AT_ONCE)
        parts = [self._vectors[at : at + VECTORS_AT_ONCE].astype(np.float32) @ meaning for at in starts]
        similarities = np.concatenate(parts) / VECTOR_SCALE
        with closing(sqlite3.connect(self._address, uri=True)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            rows = [
                *np.argsort(-similarities)[:SHORTLIST].tolist(),
                *rows_with(database, key_words, self._stem, SHORTLIST),
            ]
            return [self._match(database, row, float(similarities[row])) for row in sorted(set(rows))]

    def _match(self, database: sqlite3.Connection, row: int, similarity: float) -> Match:
        columns = "SELECT source, title, heading, text FROM passages WHERE id = ?"
        source, title, heading, text = database.execute(columns, (row,)).fetchone()
        beside = "SELECT id, text FROM passages WHERE id IN (?, ?) AND source = ?"
        around = dict(database.execute(beside, (row - 1, row + 1, source)))
        return Match(
            Passage(source, title, text, around.get(row - 1, ""), around.get(row + 1, "")), heading, similarity
        )
