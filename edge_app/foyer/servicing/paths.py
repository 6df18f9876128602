"""Where a kiosk's files are, and the flags that say so."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data = platformdirs.user_state_path("foyer", appauthor=False) / "kiosk"
    for option, metavar, default, meaning in (
        ("--data", "FOLDER", data, "where the log and updates are kept (default: %(default)s)"),
        ("--key", "FILE", None, "the venue's public key; without it no stick is obeyed and no words are kept"),
        ("--sticks", "FOLDER", None, "the folder in which sticks are mounted"),
        ("--steward", "FOLDER", None, "the sockets of the helpers that set the clock and write the boot partition"),
    ):
        parser.add_argument(option, type=Path, metavar=metavar, default=default, help=meaning)


@dataclass(frozen=True)
class KioskPaths:
    bundle: Path  # never written
    data: Path
    key: Path | None = None
    sticks: Path | None = None
    root_helpers: Path | None = None

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> Self:
        return cls(Path(arguments.bundle), arguments.data, arguments.key, arguments.sticks, arguments.steward)
