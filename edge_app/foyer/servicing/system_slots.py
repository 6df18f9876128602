"""The card's two systems, as the kiosk sees them through its root helper, and what became of the last one tried."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from foyer.core.errors import FoyerError
from foyer.core.events import Fault
from foyer.core.files import StateFile, decode
from foyer.device.system import HELPER_PATIENCE_S, System
from foyer.servicing.orders import SystemRelease
from foyer.servicing.stick_files import DamagedStick, StickFiles
from foyer.servicing.unpacking import check_room

STAGED = "system.raucb"  # the helper looks for it in the data folder, so that root reads nothing from a stick
INSTALL_PATIENCE_S = 3600
NEVER_REPORTED = "it did not start, or it stopped, or the power was cut during its trial"


@dataclass(frozen=True)
class Fitness:
    """How well a kiosk was doing, which a new system must match."""

    bundle: str | None  # the version in use
    faults: tuple[str, ...]  # their parts
    draws: bool  # its screen


@dataclass(frozen=True)
class _Reply:
    version: str  # of the running system
    on_trial: bool
    refusal: str  # why the request was not carried out; for `status`, why no system can be installed


@dataclass(frozen=True)
class _Attempt:
    """The old system writes it and the new one adds to it, so neither may be a stranger to its format."""

    version: str
    before: Fitness
    boot_id: str  # in which the outcome was set
    outcome: Literal["trying", "kept", "undone"] = "trying"
    cause: str = NEVER_REPORTED
    format: int = 1


class SystemSlots:
    def __init__(self, data: Path, system: System) -> None:
        self.file = StateFile(data / "system.json", _Attempt)
        self.version: str | None = None
        self.on_trial = False
        self._staged = data / STAGED
        self._system = system
        self._attempt = self.file.found
        self._clear_staged()
        with suppress(FoyerError):
            self._ask("status")
        self._settle()

    @property
    def before(self) -> Fitness | None:
        """Under the system that the running one may replace."""
        return self._attempt.before if self._attempt and self._attempt.version == self.version else None

    @property
    def result(self) -> str:
        if not (attempt := self._attempt):
            return ""
        endings = {"trying": "is to be tried", "kept": "was kept", "undone": f"was undone: {attempt.cause}"}
        return f"System {attempt.version} {endings[attempt.outcome]}."

    @property
    def fault(self) -> Fault | None:
        """Only until the next boot, as the kiosk is no worse than it was. Its reports go on saying so."""
        if self._attempt and self._attempt.outcome == "undone" and self._attempt.boot_id == self._system.boot_id:
            return Fault("system", self.result, "The kiosk has its old system. To try again, prepare the stick again.")
        return None

    def check_able(self) -> None:
        self._ask("status")
        if self.file.barred:
            raise FoyerError(self.file.barred)

    def stage(self, files: StickFiles, release: SystemRelease, show_percent: Callable[[int], None]) -> None:
        """Copies it from the stick. Only the very file that the order names is left for `install`."""
        check_room(self._staged.parent, release.size)
        try:
            if not files.path(release.checksum).exists() or files.size(release.checksum) != release.size:
                raise DamagedStick
            with self._staged.open("wb") as file:
                for block in files.blocks(release.checksum):
                    file.write(block)
                    show_percent(file.tell() * 100 // release.size)
        except BaseException:
            self._clear_staged()
            raise

    def install(self) -> None:
        """Into the slot that is not running, if the release key signed it and it is newer."""
        try:
            self._ask("install", INSTALL_PATIENCE_S)
        finally:
            self._clear_staged()

    def try_once(self, version: str, before: Fitness) -> None:
        """Restarts into what was installed. Any later restart goes back, unless `keep` comes first."""
        attempt = _Attempt(version, before, self._system.boot_id)
        self.file.write(attempt)
        self._attempt = attempt
        try:
            self._ask("try")
        except FoyerError as error:
            self._note(replace(attempt, outcome="undone", cause=str(error)))
            raise

    def keep(self) -> None:
        self._ask("keep")
        self._settle()

    def go_back(self, cause: str) -> None:
        if self._attempt:
            self._note(replace(self._attempt, cause=cause))
        self._ask("go-back")

    def _settle(self) -> None:
        """The card's own choice of system decides, so no power cut can make this record disagree with it."""
        attempt, boot_id = self._attempt, self._system.boot_id
        if (
            attempt
            and attempt.outcome == "trying"
            and attempt.boot_id != boot_id
            and self.version
            and not self.on_trial
        ):
            self._note(
                replace(attempt, outcome="kept" if attempt.version == self.version else "undone", boot_id=boot_id)
            )
            logging.getLogger(__name__).info("%s", self.result)

    def _note(self, attempt: _Attempt) -> None:
        self._attempt = attempt
        with suppress(OSError):  # the data folder's fault is reported on its own
            self.file.write(attempt)

    def _ask(self, request: str, patience_s: float = HELPER_PATIENCE_S) -> None:
        if (answer := self._system.ask_updater(request, patience_s)) is None:
            raise FoyerError("this kiosk's card was not flashed with Foyer's image")
        reply = decode(answer, _Reply, "the system updater's reply")
        self.version, self.on_trial = reply.version, reply.on_trial
        if reply.refusal:
            raise FoyerError(reply.refusal)

    def _clear_staged(self) -> None:
        with suppress(OSError):
            self._staged.unlink()
