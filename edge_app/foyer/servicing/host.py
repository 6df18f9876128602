"""What servicing needs of the running kiosk."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

import msgspec

from foyer.core.bundle import Bundle
from foyer.core.events import Fault


class SelfTest(Protocol):
    def __call__(self, folder: Path, /) -> None:
        """Raises FoyerError unless the bundle in this folder answers its own recorded questions."""


class Host(Protocol):
    """All of it is called on the servicer's own thread."""

    @property
    def name(self) -> str | None:
        """The kiosk's name in its device settings."""

    def attend(self) -> AbstractContextManager[None]:
        """Waits until no visitor is present, then starts no visit until the block ends."""

    def say(self, text: str) -> None:
        """Speaks written text and waits for its end. With no speaker, or no bundle loaded, it does nothing."""

    def unload(self) -> None:
        """Lets go of the models, so that an update's self-test fits in the memory limit."""

    def load(self, bundle: Bundle) -> None:
        """Answers from this bundle from now on. Raises if it cannot."""

    def apply_settings(self, text: str) -> None:
        """Checks, keeps and applies TOML that holds the device settings to change. Raises FoyerError if it is bad."""

    def health(self) -> dict[str, object]:
        """A report that JSON can hold, with the kiosk's own faults as dictionaries under `faults`."""


def faults_in(health: dict[str, object]) -> tuple[Fault, ...]:
    return msgspec.convert(health.get("faults", ()), tuple[Fault, ...])
