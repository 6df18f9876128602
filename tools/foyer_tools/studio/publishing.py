"""The Publish tab: builds the venue, and shows what would change for visitors."""

import hashlib
import os
import shutil
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from foyer.app.pipeline import as_first_kiosk
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.events import describe_safely
from foyer_models.cache import cache_folder
from foyer_tools.studio.builder import Builder
from foyer_tools.studio.changes import Change, replay, reworded_ids, worth_replaying
from foyer_tools.studio.draft import Draft
from foyer_tools.studio.review import Json
from foyer_tools.studio.workspace import Workspace
from foyer_tools.venue_reader.files import HOMES
from foyer_tools.venue_reader.folder import is_litter

CHANGES_SHOWN = 100  # of each kind


@dataclass
class _Job:
    state: Literal["none", "running", "done", "failed", "stopped"] = "running"
    step: str = "Reading the venue"
    percent: int | None = None
    lines: list[str] = field(default_factory=list)
    replayed: int = 0
    changes: list[Change] = field(default_factory=list)
    stopping: bool = False


class Publisher:
    """Each build has a folder of its own, so the last one can be tried while the next is made."""

    def __init__(self, workspace: Workspace, bundle: Bundle | None = None) -> None:
        self._workspace = workspace
        self._home = (
            cache_folder() / "studio" / hashlib.sha256(os.fsencode(workspace.folder.resolve())).hexdigest()[:16]
        )
        self._bundle = bundle
        self._looked = bundle is not None
        self._lock = threading.Lock()
        self._job = _Job("none")
        self._builder: Builder | None = None
        self._thread: threading.Thread | None = None

    def bundle(self) -> Bundle | None:
        """The latest. One that is damaged, or in another format, is as good as none."""
        with self._lock:
            if not self._looked:
                self._looked = True
                with suppress(FoyerError):
                    self._bundle = next(map(Bundle, sorted(self._home.glob("*.bundle"), reverse=True)), None)
            return self._bundle

    def standing(self) -> Json:
        """Whether there is a bundle, and whether it holds all that the venue does."""
        bundle, draft = self.bundle(), Draft(self._workspace.folder)
        return {
            "bundle": bundle and {"version": bundle.version},
            "current": bundle is not None and bundle.venue == draft.venue and not self._has_newer_files(bundle),
            "errors": [str(problem) for problem in draft.problems.errors],
            "warnings": [str(problem) for problem in draft.problems.warnings],
        }

    def progress(self) -> Json:
        job, asked = self._job, self._workspace.history.asked
        counts: Counter[str] = Counter()
        shown = []
        for change in job.changes if job.state == "done" else ():
            if question := asked.get(change.seen):  # unless its words have expired since
                counts[change.kind] += 1
                if counts[change.kind] <= CHANGES_SHOWN:
                    shown.append(asdict(change) | {"question": question.text, "count": question.count})
        told = {name: getattr(job, name) for name in ("state", "step", "percent", "lines", "replayed")}
        return told | {"asked": len(asked), "counts": counts, "changes": shown}

    def build(self) -> Json:
        with self._lock:
            if self._job.state != "running":
                self._job = _Job()
                folder = self._home / f"{time.time_ns()}.bundle"
                self._builder = Builder(self._workspace.folder, folder)
                self._thread = threading.Thread(
                    target=self._work, args=(self._job, self._builder, folder), name="build"
                )
                self._thread.start()
        return self.progress()

    def stop(self) -> Json:
        if self._thread and self._builder:
            self._job.stopping = True
            self._builder.stop()
            self._thread.join()
        return self.progress()

    def _work(self, job: _Job, builder: Builder, folder: Path) -> None:
        try:
            for text, percent in builder.follow():
                if percent is None:
                    job.lines.append(text)
                else:
                    job.step, job.percent = (text, percent) if percent < 100 else ("Building", None)
            if builder.succeeded:
                self._compare(job, Bundle(folder))
            job.state = "stopped" if job.stopping else "done" if builder.succeeded else "failed"
        except Exception as error:
            job.lines.append(str(error) if isinstance(error, FoyerError | OSError) else describe_safely(error))
            job.state = "failed"

    def _compare(self, job: _Job, bundle: Bundle) -> None:
        old, self._bundle = self.bundle(), bundle
        for path in self._home.glob("*.bundle"):
            if path not in (bundle.folder, old and old.folder):  # the last may be on its way to a stick
                shutil.rmtree(path, ignore_errors=True)
        reworded = reworded_ids(old.venue, bundle.venue) if old else set()
        pipeline = as_first_kiosk(bundle)
        questions = worth_replaying(self._workspace.history.asked.values(), self._workspace.labels)
        for asked in questions:
            if job.stopping:
                return
            job.step, job.percent = "Asking past questions again", 100 * job.replayed // len(questions)
            job.changes += filter(None, [replay(asked, pipeline, reworded)])
            job.replayed += 1

    def _has_newer_files(self, bundle: Bundle) -> bool:
        paths = (path for home in HOMES for path in (self._workspace.folder / home).rglob("*") if not is_litter(path))
        return any(path.stat().st_mtime > bundle.manifest.built.timestamp() for path in paths)
