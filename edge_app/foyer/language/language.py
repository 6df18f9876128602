"""The one object through which code reads and writes a visitor's language."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any


class Language:
    def __init__(self, tag: str, folder: Path) -> None:
        self.tag = tag
        self.folder = folder

    @cached_property
    def screen(self) -> dict[str, Any]:
        """The words that the kiosk's pages show."""
        return tomllib.loads((self.folder / "screen.toml").read_text(encoding="utf-8"))
