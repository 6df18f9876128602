"""The visits and reports that have come home from one venue's kiosks."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from foyer.core.errors import FoyerError
from foyer.visit_log.records import WORDS_KEPT_S, Report, SealedTurn, Turn, Words
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.secret import VenueKey

FORMAT_VERSION = 1
FILE = "visits.sqlite"

_SCHEMA = f"""
BEGIN;
CREATE TABLE turns (id TEXT PRIMARY KEY, kiosk_id TEXT, log_id TEXT, number INTEGER, about REAL, turn BLOB);
CREATE TABLE words (id TEXT PRIMARY KEY, expires REAL, words BLOB, sound BLOB);
CREATE INDEX words_by_expiry ON words (expires);
CREATE TABLE reports (kiosk_id TEXT, collected REAL, report BLOB UNIQUE);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class LoggedTurn:
    kiosk_id: str
    about: float  # `turn.at`, or an estimate where the clock was not trusted; in seconds since 1970
    turn: Turn
    words: Words | None  # None: there were none, or they have expired
    has_sound: bool


@dataclass(frozen=True)
class Added:
    turns: int  # that were not here before
    locked: int  # turns whose words this key does not open


class VisitStore:
    """Made by `open_store`."""

    def __init__(self, database: sqlite3.Connection, key: VenueKey) -> None:
        self._db = database
        self._key = key

    def turns(self) -> Iterator[LoggedTurn]:
        """Kiosk by kiosk, in the order in which they happened, whatever the clock said."""
        turn_of, words_of = msgspec.json.Decoder(Turn).decode, msgspec.json.Decoder(Words).decode
        rows = self._db.execute(
            """WITH logs AS (SELECT log_id, min(about) AS began FROM turns GROUP BY log_id)
            SELECT kiosk_id, about, turn, words.words, length(sound)
            FROM turns JOIN logs USING (log_id) LEFT JOIN words USING (id) ORDER BY kiosk_id, began, log_id, number"""
        )
        for kiosk_id, about, turn, words, sound_bytes in rows:
            yield LoggedTurn(kiosk_id, about, turn_of(turn), words_of(words) if words else None, bool(sound_bytes))

    def revision(self) -> tuple[int | None, ...]:
        """Changes when something is added."""
        tables = ("turns", "words", "reports")
        return tuple(self._db.execute(f"SELECT max(rowid) FROM {table}").fetchone()[0] for table in tables)

    def sound(self, turn_id: str) -> bytes | None:
        """The turn's recording, as FLAC."""
        row = self._db.execute("SELECT sound FROM words WHERE id = ?", (turn_id,)).fetchone()
        return row[0] if row else None

    def reports(self) -> list[Report]:
        """All of them, oldest first."""
        rows = self._db.execute("SELECT report FROM reports ORDER BY collected, rowid")
        return [msgspec.json.decode(report, type=Report) for (report,) in rows]

    def kiosks(self) -> list[Report]:
        """The newest report of each kiosk."""
        return list({report.kiosk_id: report for report in self.reports()}.values())

    def add_report(self, report: Report) -> None:
        with self._db:
            values = (report.kiosk_id, report.collected, msgspec.json.encode(report))
            self._db.execute("INSERT OR IGNORE INTO reports VALUES (?, ?, ?)", values)

    def add_turns(self, report: Report, turns: Iterable[SealedTurn]) -> Added:
        now, new, locked = time.time(), 0, 0
        with self._db:
            for sealed in turns:
                turn = sealed.turn
                known = self._db.execute(
                    "SELECT about, expires FROM turns LEFT JOIN words USING (id) WHERE id = ?", (turn.id,)
                ).fetchone()
                # Never in the future, or a wrong clock would keep the words for ever.
                about, expires = known or (min(now, turn.at or report.collected - sealed.age_s), None)
                if not known:
                    values = (turn.id, report.kiosk_id, report.log_id, sealed.number, about, msgspec.json.encode(turn))
                    self._db.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?)", values)
                    new += 1
                if sealed.words and expires is None and about + WORDS_KEPT_S > now:
                    locked += not self._add_words(sealed, about + WORDS_KEPT_S)
        return Added(new, locked)

    def _add_words(self, sealed: SealedTurn, expires: float) -> bool:
        words = self._key.unseal(sealed.words or b"") or b""
        try:
            msgspec.json.decode(words, type=Words)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return False
        sound = self._key.unseal(sealed.sound) if sealed.sound else None
        self._db.execute("INSERT INTO words VALUES (?, ?, ?, ?)", (sealed.turn.id, expires, words, sound))
        return True


@contextmanager
def open_store(keyring: Keyring, key: VenueKey) -> Iterator[VisitStore]:
    """Opening it deletes the words and recordings that have had their time."""
    path = keyring.folder(key) / FILE
    path.touch(0o600)
    database = sqlite3.connect(path)
    try:
        _prepare(database, path)
        yield VisitStore(database, key)
    except sqlite3.Error as error:
        raise FoyerError(f"{path}: {error}; if it is damaged, move it away and collect the logs again") from error
    finally:
        database.close()


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    version = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise FoyerError(f"{path}: it has format {version}, newer than this Foyer reads; upgrade Foyer")
    if version == 0:
        database.executescript(_SCHEMA)
    database.execute("PRAGMA secure_delete = ON")
    with database:
        database.execute("DELETE FROM words WHERE expires <= ?", (time.time(),))


def expire_words(keyring: Keyring) -> None:
    """For every venue, so that words also leave one that is no longer visited."""
    for key in keyring.all():
        if (keyring.folder(key) / FILE).exists():
            with open_store(keyring, key):
                pass
