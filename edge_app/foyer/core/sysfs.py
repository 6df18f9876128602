"""Reads the one-line files under /sys and /run, which come and go with their devices."""

from pathlib import Path


def read_or_nothing(path: Path | None) -> str:
    try:
        return path.read_text(errors="replace").strip() if path else ""
    except OSError:
        return ""
