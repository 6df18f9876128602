"""Reads and writes service sticks for the studio's pages."""

import os
import string
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer_tools.servicing.keyring import Keyring, name_in, same_name
from foyer_tools.servicing.rounds import Errand, Round
from foyer_tools.studio.builds import Builds
from foyer_tools.studio.draft import Draft
from foyer_tools.studio.teaching import Json
from foyer_tools.studio.workspace import Workspace


class Sticks:
    def __init__(self, workspace: Workspace, builds: Builds) -> None:
        self._workspace = workspace
        self._builds = builds
        self._lock = threading.Lock()

    def drives(self) -> list[str]:
        """Where sticks seem to be plugged in. Any other folder may be typed."""
        if sys.platform == "win32":
            paths = [Path(f"{letter}:/") for letter in string.ascii_uppercase[3:]]
        else:
            paths = [
                path for pattern in ("Volumes/*", "media/*/*", "run/media/*/*") for path in Path("/").glob(pattern)
            ]
        return [str(path) for path in paths if os.path.ismount(path) and os.access(path, os.W_OK)]

    def read(self, stick: str) -> Json:
        return self._service(stick, Round.read)

    def write(self, stick: str, set_clock: bool = False, although_behind: bool = False) -> Json:
        with self._builds.lent() as bundle:
            if not same_name(name_in(bundle), self._workspace.key().venue):
                raise FoyerError(f"the last build was of {name_in(bundle)!r}; build again")
            if not (although_behind or self._builds.is_current(bundle, Draft(self._workspace.folder))):
                raise FoyerError("the venue has changed since the last build, so nothing was written; build again")
            return self._service(stick, lambda round_: round_.prepare(Errand(bundle, set_clock=set_clock)))

    def _service(self, stick: str, action: Callable[[Round], object]) -> Json:
        if not (written := stick.strip().strip('"')) or "\0" in written:  # Windows copies a path with quotes
            raise FoyerError("say where the stick is, such as E:\\ or /Volumes/USB")
        lines: list[str] = []
        warnings: list[str] = []
        try:
            with self._lock:
                action(
                    Round(Keyring(), self._workspace.key(), Path(written).expanduser(), lines.append, warnings.append)
                )
        except FoyerError as error:
            raise FoyerError("\n".join([*warnings, str(error)])) from error
        finally:
            self._workspace.look()
        return {"lines": lines, "warnings": warnings}
