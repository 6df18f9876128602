"""The SQLite file of a venue's collected logs: its tables, and the expiry of words, which needs no key."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.files import NewerFormat
from foyer.visit_log.records import WORDS_KEPT_S
from foyer_tools.servicing.laptop_clock import LONGEST_STEP_S, ZONE_ERROR_S, LaptopClock

FILE = "visits.sqlite"

# Each leads to the next format. 0.1.0 refuses format 2, and so cannot expire words by a doubtful clock.
_MIGRATIONS = (
    """CREATE TABLE turns (id TEXT PRIMARY KEY, kiosk_id TEXT, log_id TEXT, number INTEGER, about REAL, turn BLOB)
    CREATE TABLE words (id TEXT PRIMARY KEY, expires REAL, words BLOB, sound BLOB)
    CREATE INDEX words_by_expiry ON words (expires)
    CREATE TABLE reports (kiosk_id TEXT, collected REAL, report BLOB UNIQUE)""",
    """ALTER TABLE turns ADD COLUMN signed INTEGER NOT NULL DEFAULT 0
    ALTER TABLE turns ADD COLUMN future REAL
    ALTER TABLE words ADD COLUMN sealed INTEGER NOT NULL DEFAULT 0
    CREATE INDEX sealed_words ON words (id) WHERE sealed
    CREATE TABLE signers (kiosk_id TEXT PRIMARY KEY, signer BLOB)
    CREATE TABLE clock (clock BLOB)""",
)


class StoreFile:
    """Made by `open_file`."""

    def __init__(self, database: sqlite3.Connection, last_used: float | None) -> None:
        self.db = database
        now = time.time()
        if row := database.execute("SELECT clock FROM clock").fetchone():
            last = msgspec.json.decode(row[0], type=LaptopClock)
        else:
            (newest,) = database.execute("SELECT max(about) FROM turns").fetchone()
            last = LaptopClock(seen := newest or min(last_used or now, now), seen)
        # It may have been behind, and the kiosks right all along.
        if now - last.now > LONGEST_STEP_S or last.now < last.believed - ZONE_ERROR_S:
            for turn_id, future in database.execute(
                "SELECT id, future FROM turns WHERE future <= ?", (now,)
            ).fetchall():
                self.date_turn(turn_id, future)
        self.follow(last.reading(now))

    def follow(self, clock: LaptopClock) -> None:
        """Keeps the clock, and deletes the words and recordings that have surely had their time."""
        self.clock = clock
        self.db.execute("REPLACE INTO clock (rowid, clock) VALUES (1, ?)", (msgspec.json.encode(clock),))
        self.db.execute("DELETE FROM words WHERE expires <= ?", (clock.surely,))

    def date_turn(self, turn_id: str, about: float, future: float | None = None) -> None:
        """`future` is the kiosk's own date for it, if that had not yet come by the laptop's clock."""
        self.db.execute("UPDATE turns SET about = ?, future = ? WHERE id = ?", (about, future, turn_id))
        self.db.execute("UPDATE words SET expires = ? WHERE id = ?", (about + WORDS_KEPT_S, turn_id))


@contextmanager
def open_file(folder: Path, last_used: float | None = None) -> Iterator[StoreFile]:
    """`last_used` is what the laptop's clock said at some earlier time, for a file that has no record of its own."""
    path = folder / FILE
    path.touch(0o600)
    database = sqlite3.connect(path)
    try:
        database.execute("PRAGMA secure_delete = ON")
        with database:
            database.execute("BEGIN IMMEDIATE")
            _migrate(database, path)
            file = StoreFile(database, last_used)
        yield file
    except sqlite3.Error as error:
        raise FoyerError(f"{path}: {error}; if it is damaged, move it away and collect the logs again") from error
    finally:
        database.close()


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > len(_MIGRATIONS):
        raise NewerFormat(path, version)
    for number, migration in enumerate(_MIGRATIONS[version:], version + 1):
        for statement in (*migration.splitlines(), f"PRAGMA user_version = {number}"):
            database.execute(statement)
