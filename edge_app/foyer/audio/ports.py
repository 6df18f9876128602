"""What the kiosk needs of a microphone and a loudspeaker, be they ALSA's, a browser's or a test's."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from foyer.core.samples import Samples


class Microphone(Protocol):
    def start(self, deliver: Callable[[Samples], None]) -> None:
        """Returns at once, then calls `deliver` from any thread with each new stretch of sound, silence included."""

    def stop(self) -> None: ...


class Speaker(Protocol):
    """Neither method blocks, and both may be called from any thread."""

    def play(self, samples: NDArray[np.int16], rate_hz: int) -> float:
        """Queues mono sound behind what is playing, and returns the monotonic time when its first sample sounds."""

    def stop(self) -> None:
        """Silences what is playing and forgets what is queued."""
