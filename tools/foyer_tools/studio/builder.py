"""Runs `foyer build` in a process of its own, so that it can be watched and stopped, and gives its memory back."""

import io
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

_BAR = re.compile(r"(.+?): +(\d+)% \|")


class Builder:
    def __init__(self, venue: Path, bundle: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, "build", str(venue.absolute()), "-o", str(bundle)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"},
        )

    def follow(self) -> Iterator[tuple[str, int | None]]:
        """Until the build ends: each step with its per cent, and each line of its advice with None."""
        with self._process:
            for line in filter(str.strip, self._process.stdout or ()):
                yield (bar[1], int(bar[2])) if (bar := _BAR.match(line)) else (line.rstrip(), None)

    @property
    def succeeded(self) -> bool:
        return self._process.returncode == 0

    def stop(self) -> None:
        self._process.terminate()


class _Watched(io.TextIOWrapper):
    """Progress bars are redrawn often only on a terminal."""

    def isatty(self) -> bool:
        return True


if __name__ == "__main__":
    from foyer_tools.cli import main

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it clears its scratch folders away
    sys.stderr = _Watched(sys.stderr.buffer, "utf-8", write_through=True)
    sys.exit(main())
