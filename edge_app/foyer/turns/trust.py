"""How far the echo canceller can be relied on, from how well it has foreseen the kiosk's own voice."""

import math
from collections import deque

PROOF_S, LONGEST_PROOF_S = 3.0, 240.0  # of unbroken success
DOUBT, FORGIVEN = 3.0, 0.05  # losing trust multiplies that time; each second of speech takes this much off it
HOLDS_S = 6.0  # a proof outlives this much failure, which may only be someone talking
CHANCE_APART_S = 5.0  # two false alarms that are closer than this are no accident


class Trust:
    """Its times are seconds of the kiosk's speech."""

    def __init__(self) -> None:
        self._proof_s = PROOF_S
        self._elapsed_s = 0.0
        self._alarmed_at = -math.inf
        self._trials: deque[tuple[float, float]] = deque()  # when each began, and its leak
        self._proofs: deque[tuple[float, float]] = deque()  # when each ended, and its worst leak

    @property
    def leak(self) -> float:
        """The most power that the canceller is expected to miss. Infinite until it has been tried enough."""
        return min((leak for _, leak in self._proofs), default=math.inf)

    def note_trial(self, seconds: float, leak: float, *, odd: bool = False) -> None:
        """An `odd` leak is far above the usual. Straight after a false alarm, it shows that the echo has changed."""
        if odd and self._alarmed_at == self._elapsed_s:
            self._start_again()
        self._trials.append((self._elapsed_s, leak))
        self._elapsed_s += seconds
        self._proof_s = max(PROOF_S, self._proof_s - FORGIVEN * seconds)
        while len(self._trials) > 1 and self._trials[1][0] <= self._elapsed_s - self._proof_s:
            self._trials.popleft()
        if self._trials[0][0] <= self._elapsed_s - self._proof_s:
            self._proofs.append((self._elapsed_s, max(leak for _, leak in self._trials)))
        while self._proofs and self._proofs[0][0] < self._elapsed_s - HOLDS_S:
            self._proofs.popleft()

    def note_false_alarm(self) -> None:
        """It may have been the kiosk's own voice, or only a visitor's brief last word."""
        if self._elapsed_s < self._alarmed_at + CHANCE_APART_S:
            self._start_again()
        self._alarmed_at = self._elapsed_s

    def _start_again(self) -> None:
        self._trials.clear()
        self._proofs.clear()
        self._proof_s = min(DOUBT * self._proof_s, LONGEST_PROOF_S)
