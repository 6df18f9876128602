"""What a kiosk keeps from one start to the next: its trust, its bundles and systems, its clock and its log."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Self

from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.events import Broker, Fault
from foyer.device.clock import Clock
from foyer.device.data_folder import barred_faults
from foyer.device.system import System
from foyer.servicing.bundle_slots import BundleSlots
from foyer.servicing.paths import KioskPaths
from foyer.servicing.system_slots import SystemSlots
from foyer.servicing.trust import TrustState
from foyer.visit_log.writer import VisitLog


class KioskState:
    """A context manager. Nothing that is wrong with the data folder stops it: that becomes one of its faults."""

    def __init__(self, paths: KioskPaths, broker: Broker, system: System | None = None) -> None:
        self.paths = paths
        self.system = system or System(paths.root_helpers)
        with suppress(OSError):
            paths.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.trust = TrustState(paths.data, paths.key, self.system)
        self.trust.mend()
        self.bundle_slots = BundleSlots(paths.data, paths.bundle, self.system.boot_id)
        self.system_slots = SystemSlots(paths.data, self.system)
        if not self.system_slots.on_trial:  # or its crashes would be held against the content
            self.bundle_slots.count_start()
        self.clock = Clock(paths.data, self.system)
        self.log = VisitLog(paths.data, lambda: self.trust.key, self.clock, self.system)
        self.no_bundle: Fault | None = None
        broker.subscribe(self.log)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.log.close()
        # A bundle's errors are met in `load_best`; it can only take the process down unannounced.
        self.bundle_slots.count_close()

    @property
    def keeps_words(self) -> bool:
        return self.trust.key is not None

    @property
    def knows_as_of(self) -> date | None:
        """When the bundle in use was built, if a newer one may have been lost."""
        bundle = self.bundle_slots.in_use
        return (
            bundle.manifest.built.date() if bundle and (self.bundle_slots.fell_back or self.trust.data_lost) else None
        )

    def load_best(self, start: Callable[[Bundle], None]) -> Bundle:
        """Calls `start` with the live bundle, then the last good one, then the flashed one, until it does not raise."""
        try:
            bundle = self.bundle_slots.load(start)
        except Exception as error:  # a bundle from another release can fail in any way
            cause = str(error) if isinstance(error, FoyerError) else f"it does not start ({type(error).__name__})"
            cause = cause if self.paths.bundle.exists() else "this card has no venue"
            remedy = "Flash the card with an image from `foyer image`, or install the venue's bundle from a stick"
            self.no_bundle = Fault("bundle", cause, remedy)
            raise
        self.note_loaded(bundle)
        return bundle

    def reload(self, start: Callable[[Bundle], None]) -> None:
        """The same in a kiosk that must go on. If none starts, `no_bundle` says why, and the servicer tries again."""
        with suppress(Exception):
            self.load_best(start)

    def note_loaded(self, bundle: Bundle) -> None:
        self.no_bundle = None
        self.log.use(bundle)

    def faults(self) -> tuple[Fault, ...]:
        faults = _standing_faults(self.paths.data, self.trust, self.clock, self.bundle_slots)
        faults += (*filter(None, [self.system_slots.fault]), *barred_faults(self.system_slots.file))
        if not os.access(self.paths.data, os.W_OK) or not self.paths.data.is_dir():
            cause = f"{self.paths.data} cannot be written, so nothing is logged or updated."
            return (*faults, Fault("data", cause, "Restart the kiosk. If this stays, flash a new card."))
        return (*faults, fault) if (fault := self.log.fault) else faults


def inspect(paths: KioskPaths) -> tuple[Path, tuple[Fault, ...]]:
    """The bundle that a kiosk with these paths uses, and its faults of key, clock and updates. It writes nothing."""
    system = System(paths.root_helpers)
    bundle_slots = BundleSlots(paths.data, paths.bundle, system.boot_id)
    with suppress(FoyerError):
        bundle_slots.load(lambda bundle: None)
    faults = _standing_faults(
        paths.data, TrustState(paths.data, paths.key, system), Clock(paths.data, system), bundle_slots
    )
    return bundle_slots.in_use.folder if bundle_slots.in_use else paths.bundle, faults


def _standing_faults(data: Path, trust: TrustState, clock: Clock, bundle_slots: BundleSlots) -> tuple[Fault, ...]:
    content = None
    if bundle_slots.in_use and (trust.data_lost or bundle_slots.fell_back):
        cause = f"{data} was lost, with its log and updates" if trust.data_lost else "An update failed or is damaged"
        built = bundle_slots.in_use.manifest.built
        cause += f". The answers are those of {built.day} {built:%B %Y}."
        content = Fault("content", cause, "Install the venue's newest bundle from a stick.")
    barred = barred_faults(*trust.files, clock.file, bundle_slots.file)
    return tuple(fault for fault in (trust.fault, clock.fault(), content, *barred) if fault)
