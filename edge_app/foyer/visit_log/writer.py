"""Turns the kiosk's events into rows of the visit log, on a thread of its own."""

import io
import logging
import math
import queue
import secrets
import sqlite3
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.events import Event, Fault, TurnFailed, TurnFinished, VisitorArrived, VisitorLeft, describe_safely
from foyer.core.heard import Hypothesis
from foyer.core.keys import PublicKey
from foyer.core.reply import Candidate, Reply
from foyer.core.samples import RATE_HZ, Samples
from foyer.core.venue import Settings
from foyer.device.clock import Clock
from foyer.device.system import System
from foyer.visit_log.database import ERRORS, LogDatabase, Row, is_damage
from foyer.visit_log.records import Turn, Words

TIDY_EVERY_S = 1200
MAX_WAITING = 200  # turns held in memory while the card is slow or refuses them
MAX_WAITING_SOUNDS = 10
FLUSH_PATIENCE_S = 30


@dataclass(frozen=True)
class _Finished:
    turn: Turn
    words: Words | None
    sound: Samples | None


class VisitLog:
    """A subscriber for the broker. `key` gives the venue's key of the moment; with none, no words are kept."""

    def __init__(self, data: Path, key: Callable[[], PublicKey | None], clock: Clock, system: System) -> None:
        self.path = data / "visits.sqlite"
        self.fault: Fault | None = None
        self._key = key
        self._clock = clock
        self._system = system
        self._bundle_version = ""
        self._record_sound = False
        self._default_language = self._language = Settings().languages[0]
        self._visit = secrets.token_hex(8)
        self._inbox: queue.Queue[_Finished | threading.Event | None] = queue.Queue()
        self._unwritten: deque[Row] = deque(maxlen=MAX_WAITING)
        self._database: LogDatabase | None = None
        self._check_wanted = False
        self._starting = True
        self.turns_written = 0  # since the start
        self._written_at = system.running_time()
        self._thread = threading.Thread(target=self._work, name="visit log", daemon=True)
        self._thread.start()

    def use(self, bundle: Bundle) -> None:
        self._bundle_version, self._record_sound = bundle.version, bundle.venue.settings.record_sound
        self._default_language = self._language = bundle.venue.language

    def __call__(self, event: Event) -> None:
        # A visit is its turns, so a motion sensor that fires in an empty room leaves nothing here.
        if isinstance(event, VisitorArrived | VisitorLeft):
            self._visit, self._language = secrets.token_hex(8), self._default_language
        elif isinstance(event, TurnFinished | TurnFailed) and self._inbox.qsize() < MAX_WAITING:
            if isinstance(event, TurnFailed):
                event = TurnFinished(Reply("unknown", "", "", f"failed: {event.error}", language=self._language), None)
            self._language = event.reply.language
            self._inbox.put(self._describe(event))

    def flush(self) -> bool:
        """Waits until every turn so far is safe on the card. False if some are not."""
        done = threading.Event()
        self._inbox.put(done)
        return done.wait(FLUSH_PATIENCE_S) and self.fault is None

    def open_to_read(self, check: bool = True) -> LogDatabase | None:
        """A connection for the calling thread, with any damage mended first. None if the log cannot be read."""
        self._check_wanted |= check
        self.flush()
        try:
            return LogDatabase(self.path)
        except (*ERRORS, FoyerError):
            return None

    def close(self) -> None:
        self._inbox.put(None)
        self._thread.join(FLUSH_PATIENCE_S)

    def _describe(self, event: TurnFinished) -> _Finished:
        reply, heard, now = event.reply, event.heard, self._clock()
        timings_ms = (heard.timings_ms if heard else {}) | event.timings_ms
        turn = Turn(
            id=secrets.token_hex(12),
            visit=self._visit,
            at=now.timestamp() if now else None,
            bundle=self._bundle_version,
            outcome=reply.outcome,
            reason=reply.reason,
            answer=reply.id,
            topic=reply.topic,
            confidence=_plain(reply.confidence),
            candidates=tuple(Candidate(one.id, _plain(one.score)) for one in reply.candidates),
            speaker=heard.speaker if heard else None,
            timings_ms={stage: _plain(ms) for stage, ms in timings_ms.items()},
            urgent=reply.urgent,
            language=reply.language,
        )
        readings = heard.hypotheses if heard else ()
        hypotheses = tuple(Hypothesis(one.text, _plain(one.score)) for one in readings)
        words = Words(reply.heard, hypotheses, reply.slots) if reply.heard or hypotheses else None
        keep_sound = self._record_sound and words and self._inbox.qsize() < MAX_WAITING_SOUNDS
        return _Finished(turn, words, heard.sound if heard and keep_sound else None)

    def _work(self) -> None:
        self._write()
        while True:
            try:
                message = self._inbox.get(timeout=TIDY_EVERY_S)
            except queue.Empty:
                self._write()
                continue
            if isinstance(message, _Finished):
                self._write(message)
                continue
            self._write()
            if message is None:
                return self._close_database()
            message.set()

    def _write(self, finished: _Finished | None = None) -> None:
        try:
            if finished:
                self._unwritten.append(self._seal(finished))
            try:
                self._commit()
            except ERRORS as error:
                if not is_damage(error):
                    raise
                self._close_database()
                LogDatabase.salvage(self.path)
                logging.getLogger(__name__).warning("the visit log was damaged; what could be read has been kept")
                self._commit()
            self.fault = None
        except Exception as error:  # whatever happens here, the kiosk goes on answering
            self._close_database()
            cause = error if isinstance(error, OSError | sqlite3.Error | FoyerError) else describe_safely(error)
            if self.fault is None:
                logging.getLogger(__name__).error("the visit log cannot be written: %s", cause)
            self.fault = Fault("log", f"Visits cannot be logged: {cause}.", "Free some space, or replace the card.")
        self._clock.record()

    def _commit(self) -> None:
        self._database = self._database or LogDatabase(self.path)
        if self._check_wanted:  # writing touches only the ends of the log, so damage between them goes unseen
            self._check_wanted = False
            self._database.check()
        running, now = self._system.running_time(), self._clock()
        elapsed_s = running - self._written_at
        trusted = now.timestamp() if now else None
        odometer = self._database.odometer.advance(elapsed_s, self._system.boot_id, running, trusted, self._starting)
        self._database.write(self._unwritten, odometer)
        self.turns_written += len(self._unwritten)
        self._unwritten.clear()
        self._written_at, self._starting = running, False

    def _seal(self, finished: _Finished) -> Row:
        key = self._key()
        if key is None or finished.words is None:
            return Row(finished.turn, None, None)
        sound = None if finished.sound is None else key.seal(_flac(finished.sound))
        return Row(finished.turn, key.seal(msgspec.json.encode(finished.words)), sound)

    def _close_database(self) -> None:
        database, self._database = self._database, None
        if database:
            database.close()


def _plain(number: float) -> float:
    """JSON holds neither NumPy's floats nor infinities, and four decimals spare the card."""
    return round(float(number), 4) if math.isfinite(number) else 0.0


def _flac(sound: Samples) -> bytes:
    import soundfile

    file = io.BytesIO()
    soundfile.write(file, sound.clip(-1, 1), RATE_HZ, format="FLAC")
    return file.getvalue()
