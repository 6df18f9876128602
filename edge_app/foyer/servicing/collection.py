"""Copies the kiosk's report and log to one stick, and keeps that copy whole while the stick is left in."""

from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from foyer.core.bundle import FORMAT_VERSION
from foyer.core.files import StateFile
from foyer.core.keys import signer_of
from foyer.servicing.host import Host, faults_in
from foyer.servicing.log_export import unfinished_exports, write_log_export
from foyer.servicing.orders import LOGS, Delivery
from foyer.servicing.state import KioskState
from foyer.visit_log.database import LogDatabase
from foyer.visit_log.records import Report, SealedTurn, Seconds

TURNS_IN_A_TOP_UP = 100  # so that a stick left in for months gets neither a file for each turn nor one long rewrite


@dataclass(frozen=True)
class _LastReport:
    """So that one stick's reports keep their order across a restart, which may lose the time."""

    serial: int  # of the stick's order
    collected: Seconds
    format: int = 1


class Collection:
    def __init__(self, delivery: Delivery, state: KioskState, host: Host) -> None:
        self._delivery = delivery
        self._state = state
        self._host = host
        self._began = state.system.running_time()
        self._last = StateFile(state.paths.data / "last-report.json", _LastReport)
        last, order = self._last.found, delivery.order
        self._no_earlier_than = last.collected + 1 if last and last.serial == order.serial else order.issued
        self._results: tuple[str, ...] = ()
        self._copied: dict[str, int] = {}  # by log id, the last turn in an export that stays
        self._top_up: Path | None = None  # the next takes its place
        self._turns_seen: int | None = None

    def copy(self, results: Iterable[str]) -> bool:
        """False if only the report could be copied."""
        self._results = tuple(results)
        try:
            return self._export(first=True)
        except BaseException:
            self._turns_seen = None  # the whole log is too much to try again after every turn
            raise

    def top_up(self) -> None:
        """Adds the turns since, if there are any. After a failure it waits for another turn."""
        if self._turns_seen not in (None, self._state.log.turns_written):
            self._export(first=False)

    def _export(self, first: bool) -> bool:
        log, trust = self._state.log, self._state.trust
        assert trust.key is not None  # it checked the order
        log.flush()
        self._turns_seen = log.turns_written
        with ExitStack() as stack:
            turns: Iterable[SealedTurn] = ()
            copied = self._copied
            if database := log.open_to_read(check=first):
                stack.enter_context(closing(database))
                after, last = copied.get(database.id, 0), database.last_number()
                turns = database.turns(after)
                if first or last - after >= TURNS_IN_A_TOP_UP:
                    copied = {database.id: last}
            elif not first:
                return False
            folder = self._delivery.folder / LOGS
            report = self._report(database)
            with suppress(OSError):  # the data folder's fault is reported on its own
                self._last.write(_LastReport(self._delivery.order.serial, report.collected))
            written = write_log_export(folder, trust.key, trust.signing_seed, report, turns)
        outdated, self._top_up = self._top_up, written if copied is self._copied else None
        self._copied = copied
        if outdated:
            outdated.unlink(missing_ok=True)
        return database is not None

    def _report(self, database: LogDatabase | None) -> Report:
        state, now, health = self._state, self._state.clock(), self._host.health()
        assert state.trust.key is not None
        faults = (*state.faults(), *faults_in(health))
        leap = database.odometer.doubted if database else None
        left_in_s = state.system.running_time() - self._began
        return Report(
            kiosk_id=state.trust.kiosk_id,
            name=self._host.name,
            log_id=database.id if database else "",
            collected=now.timestamp() if now else self._no_earlier_than + left_in_s,
            foyer_version=version("foyer-kiosk"),
            bundle_format=FORMAT_VERSION,
            bundle=state.bundle_slots.in_use.version if state.bundle_slots.in_use else None,
            key=state.trust.key.fingerprint,
            newest_serial=state.trust.newest_serial,
            faults=tuple(dict.fromkeys(faults)),
            health={name: reading for name, reading in health.items() if name != "faults"},
            results=self._results,
            clock_trusted=now is not None,
            clock_leap_s=leap.seconds if leap else 0.0,
            signer=signer_of(state.trust.signing_seed),
            supersedes=unfinished_exports(self._delivery.folder / LOGS, state.trust.kiosk_id) if database else (),
            system=state.system_slots.version,
            system_result=state.system_slots.result,
        )
