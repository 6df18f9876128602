"""Two slots for updates, and behind them the bundle that the kiosk was flashed with."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from foyer.core.bundle import MANIFEST, Bundle, checksum
from foyer.core.errors import FoyerError
from foyer.core.files import StateFile

BundleSlot = Literal["a", "b"]

MAX_CRASHES = 3  # in one boot, of an update that is still on trial


@dataclass(frozen=True)
class _State:
    flashed: str = ""  # the checksum of its manifest
    good: tuple[BundleSlot, ...] = ()  # newest first; each was whole and passed its self-test
    on_trial: bool = False  # the newest has not yet run for long
    rejected: bool = False  # a newer one was given up
    boot_id: str = ""
    unclosed_starts: int = 0  # in that boot, so that power cuts are not held against the update
    format: int = 1


class BundleSlots:
    def __init__(self, data: Path, flashed: Path, boot_id: str) -> None:
        self._data = data
        self.file = StateFile(data / "slots.json", _State)
        self._flashed = flashed
        self._boot_id = boot_id
        self.in_use: Bundle | None = None
        self._passed_over = False
        self._benched: set[Path] = set()  # until the next start
        state = self.file.found
        self._state = state or _State(rejected=self.file.exists)
        with suppress(OSError):  # with the flashed bundle gone, the slots are all there is
            stamp = checksum(flashed / MANIFEST)
            # Whoever names another bundle on the command line expects to get it. A spoilt manifest is not another.
            if self._state.flashed != stamp and not (state and self._is_damaged(flashed)):
                self._state = _State(stamp) if state else replace(self._state, flashed=stamp)

    @property
    def fell_back(self) -> bool:
        return self._passed_over or self._state.rejected

    @property
    def on_trial(self) -> bool:
        return self._state.on_trial

    def candidates(self) -> list[Path]:
        """Best first."""
        return [*map(self._folder, self._state.good), self._flashed]

    def count_start(self) -> None:
        """Gives up an update that keeps taking the whole process down."""
        if self.on_trial:
            crashes = self._state.unclosed_starts if self._state.boot_id == self._boot_id else 0
            if crashes >= MAX_CRASHES and self._has_fallback(self.candidates()[0]):
                self._drop(self.candidates()[0])
            else:
                self._try_to_save(replace(self._state, boot_id=self._boot_id, unclosed_starts=crashes + 1))

    def count_close(self) -> None:
        if self._state.unclosed_starts:
            self._try_to_save(replace(self._state, unclosed_starts=0))

    def end_trial(self) -> None:
        self._try_to_save(replace(self._state, on_trial=False, unclosed_starts=0))

    def load(self, start: Callable[[Bundle], None]) -> Bundle:
        """Starts the best bundle that is whole and starts. One that is passed over gets another chance next time."""
        self.in_use = None
        *slots, flashed = self.candidates()
        self._passed_over = False
        for folder in slots:
            if folder in self._benched:
                self._passed_over = True
                continue
            try:
                return self._start(folder, start)
            except Exception as error:
                logging.getLogger(__name__).error("%s does not start: %s", folder, error)
                self._passed_over = True
        return self._start(flashed, start)

    def reject_in_use(self) -> bool:
        """Gives up the bundle in use, if there is another to go back to."""
        if self.in_use is None or not self._has_fallback(self.in_use.folder):
            return False
        if self.on_trial and self.in_use.folder == self.candidates()[0]:
            self._drop(self.in_use.folder)
        else:  # it has served well, so one bad afternoon must not leave the kiosk with old answers for months
            self._benched.add(self.in_use.folder)
        return True

    def claim_spare(self) -> Path:
        """The slot that is not in use. From now on nothing falls back to it."""
        spare: BundleSlot = "b" if self.in_use and self.in_use.folder == self._folder("a") else "a"
        good = tuple(slot for slot in self._state.good if slot != spare)
        newest_goes = good[:1] != self._state.good[:1]
        on_trial = self.on_trial and not newest_goes
        self._save(replace(self._state, good=good, on_trial=on_trial, rejected=self._state.rejected or newest_goes))
        self._folder(spare).mkdir(exist_ok=True)
        return self._folder(spare)

    def promote(self, bundle: Bundle) -> None:
        """Makes the spare slot the live one. This one write is the whole switch."""
        slot: BundleSlot = "a" if bundle.folder == self._folder("a") else "b"
        self._save(_State(self._state.flashed, (slot, *self._state.good), True, False, self._boot_id, 1))
        self.in_use, self._passed_over = bundle, False
        self._benched.clear()

    def _start(self, folder: Path, start: Callable[[Bundle], None]) -> Bundle:
        bundle = Bundle(folder)
        start(bundle)
        self.in_use = bundle
        return bundle

    def _has_fallback(self, folder: Path) -> bool:
        candidates = self.candidates()
        return not all(map(self._is_damaged, candidates[candidates.index(folder) + 1 :]))

    def _drop(self, folder: Path) -> None:
        good = tuple(slot for slot in self._state.good if self._folder(slot) != folder)
        self._try_to_save(_State(self._state.flashed, good, rejected=True))

    def _folder(self, slot: BundleSlot) -> Path:
        return self._data / f"slot-{slot}"

    def _save(self, state: _State) -> None:
        self.file.write(state)
        self._state = state

    def _try_to_save(self, state: _State) -> None:
        self._state = state
        with suppress(OSError):  # a card that has turned read-only must not stop the answers
            self._save(state)

    @staticmethod
    def _is_damaged(folder: Path) -> bool:
        try:
            Bundle(folder)
        except (FoyerError, OSError):
            return True
        return False
