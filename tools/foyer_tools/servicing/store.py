"""The visits and reports that have come home from one venue's kiosks."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec

from foyer.visit_log.records import WORDS_KEPT_S, Report, SealedTurn, Turn, Words
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.laptop_clock import LONGEST_STEP_S, ZONE_ERROR_S, LaptopClock
from foyer_tools.servicing.secret import VenueKey
from foyer_tools.servicing.store_file import FILE, StoreFile, open_file

# Expired words are never given out, even while a doubtful clock keeps them from being deleted.
_READABLE = "expires > :now AND NOT sealed"


@dataclass(frozen=True)
class LoggedTurn:
    kiosk_id: str
    about: float  # `turn.at`, or an estimate where the clock was not trusted; in seconds since 1970
    turn: Turn
    words: Words | None  # None: there were none, or they have expired
    has_sound: bool
    signed: bool = False  # by its kiosk; 0.1.0 signed nothing


@dataclass(frozen=True)
class Added:
    turns: int  # that were not here before
    locked: int  # turns whose words this key does not open


class VisitStore:
    """Made by `open_store`."""

    def __init__(self, file: StoreFile, key: VenueKey) -> None:
        self._file = file
        self._db = file.db
        self._key = key
        self._unseal_words()

    @property
    def clock(self) -> LaptopClock:
        return self._file.clock

    def turns(self) -> Iterator[LoggedTurn]:
        """Kiosk by kiosk, in the order in which they happened, whatever the clock said."""
        turn_of, words_of = msgspec.json.Decoder(Turn).decode, msgspec.json.Decoder(Words).decode
        rows = self._db.execute(
            f"""WITH logs AS (SELECT log_id, min(about) AS began FROM turns GROUP BY log_id)
            SELECT kiosk_id, about, turn, words.words, length(sound), signed
            FROM turns JOIN logs USING (log_id) LEFT JOIN words ON words.id = turns.id AND {_READABLE}
            ORDER BY kiosk_id, began, log_id, number""",
            {"now": time.time()},
        )
        for kiosk_id, about, turn, words, sound_bytes, signed in rows:
            said = words_of(words) if words else None
            yield LoggedTurn(kiosk_id, about, turn_of(turn), said, bool(sound_bytes), bool(signed))

    def revision(self) -> tuple[int | None, ...]:
        """Changes when something is added."""
        tables = ("turns", "words", "reports")
        return tuple(self._db.execute(f"SELECT max(rowid) FROM {table}").fetchone()[0] for table in tables)

    def sound(self, turn_id: str) -> bytes | None:
        """The turn's recording, as FLAC."""
        values = {"id": turn_id, "now": time.time()}
        row = self._db.execute(f"SELECT sound FROM words WHERE id = :id AND {_READABLE}", values).fetchone()
        return row[0] if row else None

    def reports(self) -> list[Report]:
        """All of them, oldest first."""
        rows = self._db.execute("SELECT report FROM reports ORDER BY collected, rowid")
        return [msgspec.json.decode(report, type=Report) for (report,) in rows]

    def kiosks(self) -> list[Report]:
        """The newest report of each kiosk."""
        return list({report.kiosk_id: report for report in self.reports()}.values())

    def signer(self, kiosk_id: str) -> bytes | None:
        """The key with which this kiosk is known to sign."""
        row = self._db.execute("SELECT signer FROM signers WHERE kiosk_id = ?", (kiosk_id,)).fetchone()
        return row[0] if row else None

    def add_report(self, report: Report) -> None:
        """From now on its kiosk is known to sign as this report is signed."""
        with self._db:
            self._db.execute("REPLACE INTO signers VALUES (?, ?)", (report.kiosk_id, report.signer))
            which = (report.kiosk_id, report.collected)
            held = self._db.execute("SELECT report FROM reports WHERE kiosk_id = ? AND collected = ?", which).fetchall()
            if report not in (msgspec.json.decode(one, type=Report) for (one,) in held):
                self._db.execute(
                    "INSERT OR IGNORE INTO reports VALUES (?, ?, ?)", (*which, msgspec.json.encode(report))
                )
            if report.clock_trusted:
                self._file.follow(self.clock.witnessed(report.collected))

    def add_turns(self, report: Report, turns: Iterable[SealedTurn]) -> Added:
        now, new, locked = time.time(), 0, 0
        with self._db:
            for sealed in turns:
                turn = sealed.turn
                claimed = turn.at or report.collected - sealed.age_s
                # Never in the future, or a kiosk's wrong clock would keep the words for ever.
                about, future = (
                    (now - sealed.age_s, claimed) if claimed > now + ZONE_ERROR_S else (min(now, claimed), None)
                )
                known = self._db.execute(
                    "SELECT about, expires, future FROM turns LEFT JOIN words USING (id) WHERE id = ?", (turn.id,)
                ).fetchone()
                if not known:
                    values = (turn.id, report.kiosk_id, report.log_id, sealed.number, about, msgspec.json.encode(turn))
                    self._db.execute(
                        "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*values, bool(report.signer), future)
                    )
                    new += 1
                elif not (future or known[2]) and about > known[0] + LONGEST_STEP_S:  # first dated by a slow clock
                    self._file.date_turn(turn.id, about)
                else:
                    about = known[0]
                if sealed.words and not (known and known[1]) and about + WORDS_KEPT_S > self.clock.surely:
                    locked += not self._add_words(sealed, about + WORDS_KEPT_S)
        return Added(new, locked)

    def seal_words(self) -> None:
        """Until the store is next opened with the key. They still expire meanwhile."""
        seal = self._key.public.seal
        self._db.create_function("seal", 1, lambda content: content and seal(content))
        with self._db:
            self._db.execute("UPDATE words SET words = seal(words), sound = seal(sound), sealed = 1 WHERE NOT sealed")

    def _unseal_words(self) -> None:
        self._db.create_function("unseal", 1, lambda content: content and self._key.unseal(content))
        with self._db:
            self._db.execute(
                """UPDATE words SET words = unseal(words), sound = unseal(sound), sealed = 0
                WHERE sealed AND unseal(words) IS NOT NULL"""
            )

    def _add_words(self, sealed: SealedTurn, expires: float) -> bool:
        words = self._key.unseal(sealed.words or b"") or b""
        try:
            msgspec.json.decode(words, type=Words)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return False
        sound = self._key.unseal(sealed.sound) if sealed.sound else None
        self._db.execute("INSERT INTO words VALUES (?, ?, ?, ?, 0)", (sealed.turn.id, expires, words, sound))
        return True


@contextmanager
def open_store(keyring: Keyring, key: VenueKey) -> Iterator[VisitStore]:
    """Opening it deletes the words and recordings that have had their time."""
    with open_file(keyring.folder(key), last_used=key.last_serial / 1000) as file:
        yield VisitStore(file, key)


def expire_words(keyring: Keyring, date_confirmed: bool = False) -> str | None:
    """For every venue, even one that is no longer visited or whose key is forgotten. Returns any doubt of the clock."""
    doubt = None
    for folder in keyring.folders():
        if (folder / FILE).exists():
            with open_file(folder) as file, file.db:
                if date_confirmed:
                    file.follow(LaptopClock(file.clock.now, file.clock.now))
                if file.db.execute("SELECT 1 FROM words").fetchone():
                    doubt = doubt or file.clock.doubt()
    return doubt


def forget(keyring: Keyring, key: VenueKey) -> None:
    """Removes the key. The collected turns stay, with their words sealed, and return when it is restored."""
    with open_store(keyring, key) as store:
        store.seal_words()
    keyring.remove(key)
