"""Holds the venue, its logs and its labels, and keeps up with their files in the background."""

import heapq
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Self

from foyer.core.encoder import encoder_for_many_texts
from foyer.core.errors import FoyerError
from foyer.core.events import describe_safely
from foyer_models.pretrained.exported import FOR_SEARCH, MULTILINGUAL, frozen_encoder
from foyer_tools.servicing.keyring import Keyring, require_name
from foyer_tools.servicing.secret import VenueKey
from foyer_tools.servicing.store import expire_words, open_store
from foyer_tools.studio.draft import Draft, authors_stamp
from foyer_tools.studio.history import History, read_history
from foyer_tools.studio.label_store import Label, LabelStore
from foyer_tools.studio.learner import Floats
from foyer_tools.studio.review_queue import ReviewQueue, urgency

LOOK_EVERY_S = 3
EXPIRE_EVERY_S = 3600
CLOSING_PATIENCE_S = 10  # it may be in a download
FIRST_QUESTIONS = 500  # offered while the rest are being read
MOST_QUESTIONS = 15_000  # in order at one time
MOST_SCORES = 4_000_000  # questions times answers
REMEMBERED_VECTORS = 25_000
FAILED = "the studio failed while reading"

log = logging.getLogger(__name__)


class Workspace:
    """A context manager. Hold `lock` to use the label store or the review queue."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = threading.RLock()
        self._authors_stamp = authors_stamp(folder) if folder.is_dir() else None  # before the files are read
        self.draft = Draft(folder)
        self.label_store = LabelStore(folder)
        self.history = History()
        self.labels: dict[str, Label] = {}  # those that count
        self.review_queue: ReviewQueue | None = None
        self.revision = 0  # rises when anything above changes other than by a label
        self.edits = 0  # rises when the venue's files change, labels included
        self.busy = "Reading the logs"
        self.trouble = ""
        self.key_trouble = ""
        self.clock_doubt: str | None = None
        self._refused: dict[str, str] = {}  # labels that the last build does not follow
        self._ordering_trouble = ""
        self._logs_stamp: object = None
        self._expired_at = 0.0
        self._waiting: set[str] = set()  # questions that are not already examples
        self._stale = True
        self._embedders: dict[str, Callable[[str], Floats]] = {}  # by encoder
        self._ordered_among = 0  # how many questions there were when the review queue was made
        self._wake, self._closing = threading.Event(), False
        self._keeper = threading.Thread(target=self._keep, name="workspace", daemon=True)

    def __enter__(self) -> Self:
        self._keeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._wake.set()
        self._keeper.join(CLOSING_PATIENCE_S)

    def key(self) -> VenueKey:
        return Keyring().find(require_name(self.draft.venue.settings.name, self.folder))

    def unlabelled_count(self) -> int:
        return len(self._waiting) - len(self._waiting.intersection(self.labels))

    def look(self, *, order_again: bool = False) -> None:
        """Looks at the files now."""
        self._stale |= order_again or bool(self._ordering_trouble)
        self._wake.set()

    @contextmanager
    def up_to_date(self) -> Iterator[None]:
        """Holds the lock, having taken in whatever was saved since the last look."""
        with self.lock:
            self._follow_venue()
            yield

    def adopt(self, draft: Draft) -> None:
        """Takes the venue as a step of the studio's has left it."""
        renamed = _names_in(draft) != _names_in(self.draft)
        self.draft, self.revision = draft, self.revision + 1
        if self.review_queue:
            self.review_queue.reader_in = draft.reader_in
        self.look(order_again=renamed)  # names change the questions' vectors

    def note_edit(self) -> None:
        self._take_labels()
        self.edits += 1

    def note_failing(self, refused: dict[str, str]) -> None:
        with self.lock:
            self.revision += refused != self._refused
            self._refused = refused

    def failing(self) -> dict[str, str]:
        """Why the kiosk still would not answer each such labelled question, by fingerprint."""
        with self.lock:
            self._refused = {seen: cause for seen, cause in self._refused.items() if seen in self.labels}
            return self._refused | {
                seen: f"The lexicon has no such {kind}. Add it to the workbook, or teach the name."
                for seen, label in self.labels.items()
                if (kind := self.draft.lacking(label))
            }

    def _take_labels(self) -> None:
        with self.lock:
            self.labels = self.draft.standing(self.label_store.labels(self.draft.language))
            if self.review_queue:
                closed = self.labels.keys() | (self.history.asked.keys() - self._waiting)
                self.review_queue.follow(self.draft.labelled_questions(self.labels.values()), closed)

    def _keep(self) -> None:
        while not self._closing:
            self._wake.clear()
            reading_trouble = _trouble_in(self._follow_venue) or _trouble_in(self._follow_logs)
            if self._stale:  # a download that failed is tried again only when something asks
                self._ordering_trouble = _trouble_in(self._order_questions)
            trouble = reading_trouble or self._ordering_trouble
            if trouble.startswith(FAILED) and trouble != self.trouble:
                log.error(trouble)
            self.trouble, self.busy = trouble, ""
            self._wake.wait(LOOK_EVERY_S)

    def _follow_venue(self) -> None:
        with self.lock:
            stamp = authors_stamp(self.folder)
            if stamp != self._authors_stamp or self.label_store.was_edited:
                self.label_store.read()
                self._authors_stamp = None  # until it has been read
                self.adopt(Draft(self.folder))
                self._authors_stamp = stamp
                self._find_waiting()
                self.note_edit()
                self.look(order_again=True)

    def _find_waiting(self) -> None:
        self._waiting = {seen for seen, one in self.history.asked.items() if not self.draft.is_example(one)}

    def _follow_logs(self) -> None:
        """Reading them afresh each hour drops expired words from memory too."""
        keyring, hour = Keyring(), time.time() // EXPIRE_EVERY_S
        if hour != self._expired_at:
            self.clock_doubt = expire_words(keyring)
            self._expired_at = hour
        try:
            key, self.key_trouble = self.key(), ""
        except FoyerError as error:
            self.key_trouble, self._stale = str(error), self._stale or self._logs_stamp is not None
            self.history, self._logs_stamp = History(), None
            return
        with open_store(keyring, key) as store:
            if (stamp := (key.id, store.revision(), hour)) == self._logs_stamp:
                return
            self.busy = "Reading the logs"
            self.history, self._logs_stamp, self._stale = read_history(store, self.draft.language), stamp, True

    def _order_questions(self) -> None:
        self.busy, self._stale = "Putting the questions in order", False
        self._take_labels()
        draft, labels, asked = self.draft, self.labels, self.history.asked
        self._find_waiting()
        self.revision += 1
        most = min(MOST_QUESTIONS, MOST_SCORES // len(draft.answers))
        questions = heapq.nlargest(most, (one for one in asked.values() if self._is_open(one.seen)), urgency)
        examples = draft.labelled_questions(labels.values())
        quick_start = len(asked) > 2 * self._ordered_among  # otherwise the last review queue serves meanwhile
        for size in (FIRST_QUESTIONS, most) if quick_start and len(questions) > 2 * FIRST_QUESTIONS else (most,):
            review_queue = ReviewQueue(self._embedder(draft), draft.reader_in, questions[:size], examples)
            with self.lock:
                self.review_queue, self._ordered_among = review_queue, len(asked)
                self._take_labels()
                self.revision += 1

    def _is_open(self, seen: str) -> bool:
        return seen in self._waiting and seen not in self.labels

    def _embedder(self, draft: Draft) -> Callable[[str], Floats]:
        name = FOR_SEARCH if draft.editions.keys() == {"en"} else MULTILINGUAL
        if name not in self._embedders:
            self._embedders = {name: self._open_embedder(name)}
        return self._embedders[name]

    def _open_embedder(self, name: str) -> Callable[[str], Floats]:
        """Vectors stay in memory alone: on disk they would outlive the words that they give away."""
        encoder = encoder_for_many_texts(frozen_encoder(name))

        @lru_cache(REMEMBERED_VECTORS)
        def embed(text: str) -> Floats:
            if self._closing:
                raise FoyerError("the studio is closing")
            return encoder.embed(text)

        return embed


def _names_in(draft: Draft) -> object:
    return {code: edition.venue.lexicon for code, edition in draft.editions.items()}


def _trouble_in(work: Callable[[], None]) -> str:
    try:
        work()
    except (FoyerError, OSError) as error:
        return str(error)
    except Exception as error:
        return f"{FAILED} ({describe_safely(error)})"
    return ""
