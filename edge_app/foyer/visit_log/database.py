"""The visit log's SQLite file: its tables, its caps, and how it outlives damage."""

import secrets
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.files import sync_folder
from foyer.visit_log.odometer import Odometer
from foyer.visit_log.records import DAY_S, WORDS_KEPT_S, Count, SealedTurn, Seconds, Turn

FORMAT_VERSION = 1
MAX_BYTES = 256 * 2**20
TURNS_KEPT_S = 400 * DAY_S  # so that this month can be set beside the same one last year
FREE_RESERVE_BYTES = 64 * 2**20  # with less than this free, the log stops growing
MIN_BYTES = 2**20
DROPPED_AT_ONCE = 20

# Damage shows in many ways, so it is these that are listed: troubles that leave the file itself sound.
_PASSING = {
    getattr(sqlite3, f"SQLITE_{name}")
    for name in ("BUSY", "LOCKED", "NOMEM", "IOERR", "FULL", "CANTOPEN", "PERM", "PROTOCOL", "INTERRUPT")
}

# Words and sounds have tables of their own, so that deleting them rewrites nothing else.
# Files are compared with this text to the letter, so any change to it is a new format.
_SCHEMA = f"""
BEGIN;
CREATE TABLE turns (number INTEGER PRIMARY KEY, odometer REAL NOT NULL, turn BLOB NOT NULL);
CREATE TABLE words (number INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE, sealed BLOB NOT NULL);
CREATE TABLE sounds (number INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE, sealed BLOB NOT NULL);
CREATE TABLE log (id TEXT NOT NULL, odometer BLOB NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
PRAGMA application_id = {FORMAT_VERSION};
"""
_ROWS = """SELECT turns.rowid, odometer, turn, words.sealed, sounds.sealed
FROM turns LEFT JOIN words ON words.rowid = turns.rowid LEFT JOIN sounds ON sounds.rowid = turns.rowid"""
_Stored = tuple[Count, Seconds, bytes, bytes | None, bytes | None]


@dataclass(frozen=True)
class Row:
    turn: Turn
    words: bytes | None  # sealed
    sound: bytes | None


# All but the first come from spoilt rows, and from SQLite's messages that quote a spoilt schema.
ERRORS = (sqlite3.DatabaseError, msgspec.DecodeError, ValueError, TypeError)


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF not in _PASSING


class LogDatabase:
    """One connection, for one thread."""

    def __init__(self, path: Path, max_bytes: int = MAX_BYTES) -> None:
        self._path = path
        self._max_bytes = max_bytes
        self._db = sqlite3.connect(path)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        version = self._pragma("user_version")
        if version != self._pragma("application_id"):  # kept twice, so that a spoilt byte is not a newer format
            raise sqlite3.DatabaseError("its version is damaged")
        if version > FORMAT_VERSION:
            raise FoyerError(f"{self._path}: it has format {version}, newer than this Foyer reads")
        # A commit is then one append and one sync. Deleted rows are overwritten, not just unlinked.
        for setting in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON", "foreign_keys = ON"):
            self._db.execute(f"PRAGMA {setting}")
        if version == 0:
            with self._db:
                self._db.executescript(_SCHEMA)
                self._db.execute("INSERT INTO log VALUES (?, ?)", (secrets.token_hex(8), b"{}"))
        tables = [sql for (sql,) in self._db.execute("SELECT sql FROM sqlite_master")]
        if not all(f"\n{sql};" in _SCHEMA for sql in tables):  # a spoilt letter can leave valid SQL
            raise sqlite3.DatabaseError("its tables are damaged")
        self.id, odometer = self._db.execute("SELECT id, odometer FROM log").fetchone()
        self.odometer = msgspec.json.decode(odometer, type=Odometer)

    def check(self) -> None:
        if self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it fails its check")
        for _ in self._db.execute(_ROWS):  # a value of the wrong type passes that check
            pass

    def close(self) -> None:
        self._db.close()

    def write(self, rows: Sequence[Row], odometer: Odometer) -> None:
        """Adds the rows and applies the caps, in one transaction."""
        with self._db:
            if leap := odometer.settled:
                odometer = replace(odometer, settled=None)
                since = (leap.seconds, leap.odometer)
                self._db.execute("UPDATE turns SET odometer = odometer + ? WHERE odometer > ?", since)
            expired = self._expire("words", odometer.seconds - WORDS_KEPT_S)
            expired += self._expire("sounds", odometer.seconds - WORDS_KEPT_S)
            self._expire("turns", odometer.seconds - TURNS_KEPT_S)
            self._make_room()
            for row in rows:
                self._insert(None, odometer.seconds, row)
            self._db.execute("UPDATE log SET odometer = ?", (msgspec.json.encode(odometer),))
        self.odometer = odometer
        if expired:
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or old copies of the pages would linger

    def turns(self, after: int = 0) -> Iterator[SealedTurn]:
        for number, seconds, row in _sound_rows(self._db, "ASC", after):
            yield SealedTurn(number, max(0.0, self.odometer.seconds - seconds), row.turn, row.words, row.sound)

    def last_number(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(number), 0) FROM turns").fetchone()[0])

    def _insert(self, number: int | None, seconds: float, row: Row) -> None:
        values = (number, seconds, msgspec.json.encode(row.turn))
        number = self._db.execute("INSERT INTO turns VALUES (?, ?, ?)", values).lastrowid
        for table, sealed in (("words", row.words), ("sounds", row.sound)):
            if sealed is not None:
                self._db.execute(f"INSERT INTO {table} VALUES (?, ?)", (number, sealed))

    def _expire(self, table: str, before: float) -> int:
        # The odometer rises with the number, so this reads no further than the first row that stays.
        first_kept = f"""SELECT a.number FROM {table} AS a CROSS JOIN turns AS b USING (number)
            WHERE b.odometer > ? ORDER BY a.number LIMIT 1"""
        return self._db.execute(
            f"DELETE FROM {table} WHERE number < coalesce(({first_kept}), 1e18)", (before,)
        ).rowcount

    def _make_room(self) -> None:
        page = self._pragma("page_size")
        limit = self._max_bytes
        if shutil.disk_usage(self._path.parent).free < FREE_RESERVE_BYTES:
            limit = min(limit, max(MIN_BYTES, (self._pragma("page_count") - 4) * page))  # four to write into
        for table in ("sounds", "turns"):
            while (self._pragma("page_count") - self._pragma("freelist_count")) * page > limit:
                oldest = f"SELECT number FROM {table} ORDER BY number LIMIT {DROPPED_AT_ONCE}"
                if not self._db.execute(f"DELETE FROM {table} WHERE number IN ({oldest})").rowcount:
                    break

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    def _copy(self, rows: Iterator[tuple[int, float, Row]]) -> None:
        """Up to the first damage."""
        try:
            for number, seconds, row in rows:
                with suppress(sqlite3.IntegrityError):  # it was read from the other end
                    self._insert(number, seconds, row)
        except ERRORS as error:
            if not is_damage(error):
                raise

    @classmethod
    def salvage(cls, path: Path) -> None:
        """Replaces a damaged file with one that holds the rows still readable from either end."""
        draft = path.with_name(f"{path.name}.part")
        _remove_database(draft)
        with closing(cls(draft)) as fresh:
            with fresh._db:
                for direction in ("ASC", "DESC"):
                    with closing(sqlite3.connect(path)) as damaged:
                        fresh._copy(_sound_rows(damaged, direction))
            seconds = fresh._db.execute("SELECT coalesce(max(odometer), 0) FROM turns").fetchone()[0]
            fresh.write((), replace(fresh.odometer, seconds=seconds))
        _remove_database(path, ("-wal", "-shm"))
        draft.replace(path)
        sync_folder(path.parent)


def _sound_rows(database: sqlite3.Connection, direction: str, after: int = 0) -> Iterator[tuple[int, float, Row]]:
    for values in database.execute(f"{_ROWS} WHERE turns.rowid > ? ORDER BY turns.rowid {direction}", (after,)):
        with suppress(*ERRORS):  # one spoilt row must not hold back the rest
            number, seconds, turn, words, sound = msgspec.convert(values, _Stored)
            yield number, seconds, Row(msgspec.json.decode(turn, type=Turn), words, sound)


def _remove_database(path: Path, endings: tuple[str, ...] = ("", "-wal", "-shm")) -> None:
    for ending in endings:
        path.with_name(path.name + ending).unlink(missing_ok=True)
