"""Holds the venue's latest bundle, and builds another by itself when the venue changes."""

import shutil
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from foyer.app.pipeline import as_first_kiosk
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.events import describe_safely
from foyer.core.venue import Answer
from foyer_models.cache import cache_folder
from foyer_tools.building.sources import builds_of, folder_key, is_built_from
from foyer_tools.studio.builder import Builder
from foyer_tools.studio.draft import Draft
from foyer_tools.studio.failing import failing_in
from foyer_tools.studio.workspace import Workspace

QUIET_S = 1.0  # with no edit, before it builds

Watcher = Callable[[str, int | None], object]  # as `Builder.follow` yields


class Builds:
    """A context manager. Each build has a folder of its own, so the last one can be tried while the next is made.

    The first build is left to staff, since it may download models.
    """

    def __init__(self, workspace: Workspace, bundle: Bundle | None = None) -> None:
        self._workspace = workspace
        self.home = cache_folder() / "studio" / folder_key(workspace.folder)
        self.failure = ""  # why the last build that it began by itself came to nothing
        self.first_answers: tuple[Answer, ...] = ()  # of the bundle that the first build replaced
        self._bundle = bundle
        self._looked_at = self._candidates() if bundle else None
        self._lent: Counter[Path] = Counter()
        self._lock, self._building = threading.RLock(), threading.Lock()
        self._builder: Builder | None = None
        self._held = False
        # The edit that it last built for. One made while the studio was closed is caught up with too.
        self._followed = None if builds_of(workspace.folder) and not bundle else workspace.edits
        self._tried: tuple[Bundle, int] | None = None
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="builds")

    def __enter__(self) -> Self:
        self._keeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self.interrupt()
        self._keeper.join()

    @property
    def catching_up(self) -> bool:
        is_due = self._building.locked() or self._followed != self._workspace.edits
        return is_due and self.bundle() is not None

    def bundle(self) -> Bundle | None:
        """The latest, whether it was built here or by `foyer build`. A damaged one is as good as none."""
        with self._lock:
            if (candidates := self._candidates()) != self._looked_at:
                is_news = not self._bundle or candidates[:1] != (self._looked_at or [])[:1]
                self._looked_at = candidates
                for folder, _ in candidates if is_news else ():
                    with suppress(FoyerError):
                        self._bundle = Bundle(folder)
                        break
            return self._bundle

    @contextmanager
    def lent(self) -> Iterator[Bundle]:
        """The latest, which no later build clears away meanwhile."""
        with self._lock:
            if not (bundle := self.bundle()):
                raise FoyerError("the venue has not been built yet; build it under Publish")
            self._lent[bundle.folder.resolve()] += 1
        try:
            yield bundle
        finally:
            with self._lock:
                self._lent[bundle.folder.resolve()] -= 1

    def is_current(self, bundle: Bundle | None, draft: Draft) -> bool:
        folder = self._workspace.folder
        return bundle is not None and not draft.problems.errors and is_built_from(bundle, folder, draft.venue)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Stops it building by itself, so that the caller can."""
        self._held = True
        self.interrupt()
        with self._building:
            self._held, self._followed = False, self._workspace.edits
            yield

    def make(self, watch: Watcher, is_wanted: Callable[[], bool]) -> bool:
        """Whether it succeeded. Call it while `held`."""
        with self._lock:
            if not is_wanted():
                return False
            old, folder = self.bundle(), self.home / f"{time.time_ns()}.bundle"
            self.first_answers = self.first_answers or (old.venue.answers if old else ())
            builder = self._builder = Builder(self._workspace.folder, folder)
        for text, percent in builder.follow():
            watch(text, percent)
        if builder.succeeded:
            self.failure = ""
            with self._lock:
                kept = {folder.resolve(), old and old.folder.resolve(), *+self._lent}  # Try may be using the last
                for path in self.home.glob("*.bundle"):
                    if path.resolve() not in kept:
                        shutil.rmtree(path, ignore_errors=True)
        return builder.succeeded

    def interrupt(self) -> None:
        with self._lock:
            if self._builder:
                self._builder.stop()

    def _candidates(self) -> list[tuple[Path, str]]:
        """The studio's own folders come last: they count when nothing was noted of them."""
        noted = [(Path(built.bundle), built.version) for built in builds_of(self._workspace.folder)]
        return noted + [(path, "") for path in sorted(self.home.glob("*.bundle"), reverse=True)]

    def _keep(self) -> None:
        edits = self._workspace.edits
        while not self._closing.wait(QUIET_S):
            if edits == (edits := self._workspace.edits):
                try:
                    self._catch_up(edits)
                except Exception as error:
                    self.failure, self._followed = in_brief(error), edits

    def _catch_up(self, edits: int) -> None:
        if not self.bundle():
            self._followed = edits
            return
        if edits != self._followed:
            with self._building:
                self._build_if_behind()
                if not self._held:
                    self._followed = edits
        with self.lent() as bundle:
            if self._tried != (bundle, edits):
                self._tried = bundle, edits
                self._try_labels(bundle, edits)

    def _build_if_behind(self) -> None:
        draft, lines = Draft(self._workspace.folder), list[str]()
        self.failure = ""
        if draft.problems.errors or self.is_current(self.bundle(), draft):
            return
        built = self.make(lambda text, _: lines.append(text), self._may_build)
        if not built and self._may_build():
            self.failure = lines[-1] if lines else "it was stopped"

    def _may_build(self) -> bool:
        return not (self._held or self._closing.is_set())

    def _try_labels(self, bundle: Bundle, edits: int) -> None:
        workspace = self._workspace

        def is_wanted() -> bool:
            return edits == workspace.edits and not self._closing.is_set()

        if not (workspace.labels and self.is_current(bundle, Draft(workspace.folder))):
            return
        if (failing := failing_in(as_first_kiosk(bundle), list(workspace.labels.values()), is_wanted)) is not None:
            workspace.note_failing(failing)


def in_brief(error: Exception) -> str:
    return str(error) if isinstance(error, FoyerError | OSError) else describe_safely(error)
