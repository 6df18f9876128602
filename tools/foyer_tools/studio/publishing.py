"""The Publish tab: builds the venue, and shows what would change for visitors."""

import threading
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Literal

import msgspec

from foyer.app.pipeline import as_first_kiosk
from foyer.core.bundle import Bundle
from foyer.core.files import replace_file
from foyer.core.venue import Answer
from foyer_tools.studio.builds import Builds, in_brief
from foyer_tools.studio.changes import Change, replay, reworded_ids, worth_replaying
from foyer_tools.studio.draft import Draft
from foyer_tools.studio.quoting import Quotes
from foyer_tools.studio.teaching import Json
from foyer_tools.studio.workspace import Workspace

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
    version: str = ""  # of the bundle that it made

    def watch(self, text: str, percent: int | None) -> None:
        if percent is None:
            self.lines.append(text)
        else:
            self.step, self.percent = (text, percent) if percent < 100 else ("Building", None)


class Publisher:
    def __init__(self, workspace: Workspace, builds: Builds) -> None:
        self._workspace = workspace
        self._builds = builds
        self._lock = threading.Lock()
        self._job = _Job("none")
        self._thread: threading.Thread | None = None
        self._baseline = builds.home / "compared.json"  # the answers when staff last saw what would change

    def standing(self) -> Json:
        """Whether there is a bundle, and whether it holds all that the venue does."""
        with self._workspace.up_to_date():
            catching_up = self._builds.catching_up
        bundle, draft = self._builds.bundle(), Draft(self._workspace.folder)
        current = self._builds.is_current(bundle, draft)
        return {
            "bundle": bundle and {"version": bundle.version},
            "current": current,
            "catching_up": catching_up and not current and not draft.problems.errors,
            "failure": "" if current else self._builds.failure,
            "errors": [str(problem) for problem in draft.problems.errors],
            "warnings": [str(problem) for problem in draft.problems.warnings],
        }

    def progress(self) -> Json:
        job, asked, bundle = self._job, self._workspace.history.asked, self._builds.bundle()
        if job.state in ("done", "failed") and job.version != (bundle.version if bundle else ""):
            job = _Job("none")  # it tells of an earlier build
        counts: Counter[str] = Counter()
        shown = []
        quotes = self._quotes() if job.state == "done" else None
        for change in job.changes:
            if quotes and (question := asked.get(change.seen)) and (text := quotes.of(question)):
                counts[change.kind] += 1
                if counts[change.kind] <= CHANGES_SHOWN:
                    shown.append(asdict(change) | {"question": text, "count": question.count})
        told = {name: getattr(job, name) for name in ("state", "step", "percent", "lines", "replayed")}
        return told | {"asked": len(asked), "counts": counts, "changes": shown}

    def build(self) -> Json:
        with self._lock:
            if self._job.state != "running":
                self._job = _Job()
                self._thread = threading.Thread(target=self._work, args=[self._job], name="build")
                self._thread.start()
        return self.progress()

    def stop(self) -> Json:
        if self._thread and self._job.state == "running":
            self._job.stopping = True
            self._builds.interrupt()
            self._thread.join()
        return self.progress()

    def _work(self, job: _Job) -> None:
        built = False
        try:
            with self._builds.held():
                if built := self._builds.make(job.watch, lambda: not job.stopping):
                    with self._builds.lent() as bundle:
                        self._compare(job, bundle)
        except Exception as error:
            job.lines.append(in_brief(error))
            built = False
        job.version = latest.version if (latest := self._builds.bundle()) else ""
        job.state = "stopped" if job.stopping else "done" if built else "failed"

    def _compare(self, job: _Job, bundle: Bundle) -> None:
        answers = bundle.venue.answers
        reworded = reworded_ids(self._last_compared() or self._builds.first_answers or answers, answers)
        pipeline, quotes = as_first_kiosk(bundle), self._quotes()
        questions = worth_replaying(filter(quotes.of, self._workspace.history.asked.values()), self._workspace.labels)
        for asked in questions:
            if job.stopping:
                return
            job.step, job.percent = "Asking past questions again", 100 * job.replayed // len(questions)
            job.changes += filter(None, [replay(asked, quotes.of(asked), pipeline, reworded)])
            job.replayed += 1
        replace_file(self._baseline, msgspec.json.encode(answers))

    def _last_compared(self) -> tuple[Answer, ...]:
        try:
            return msgspec.json.decode(self._baseline.read_bytes(), type=tuple[Answer, ...])
        except (OSError, msgspec.DecodeError):
            return ()

    def _quotes(self) -> Quotes:
        workspace = self._workspace
        with workspace.lock:
            return Quotes(workspace.history, workspace.draft, workspace.labels, workspace.label_store)
