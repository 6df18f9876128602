"""One reply on its way to the loudspeaker, which can be taken up again after it was cut short."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial

from foyer.core.speech import Speech
from foyer.turns.inbox import Clock


class Recital:
    def __init__(self, pieces: Iterator[Speech], clock: Clock) -> None:
        self._make_piece = partial(next, pieces, None)
        self._clock = clock
        self._coming: deque[Future[Speech | None]] = deque()
        self._played: list[tuple[Future[Speech | None], float]] = []  # each with the time of its end

    def next_piece(self) -> Future[Speech | None]:
        """None after the last. A piece stays the next until it has been played."""
        if not self._coming:
            self._coming.append(self._clock.begin(self._make_piece))
        return self._coming[0]

    def note_played(self, ends_at: float) -> None:
        self._played.append((self._coming.popleft(), ends_at))

    def go_back(self, cut_at: float) -> None:
        """To the start of the sentence that was sounding then."""
        first = sum(ends_at <= cut_at for _, ends_at in self._played)
        while 0 < first < len(self._played) and _is_mid_sentence(self._played[first][0].result()):
            first -= 1
        self._coming.extendleft(piece for piece, _ in reversed(self._played[first:]))
        self._played = []


def _is_mid_sentence(speech: Speech | None) -> bool:
    """Only a sentence's first piece has its text, and the gap between two is silent."""
    return speech is not None and not speech.text and bool(speech.samples.any())
