"""A browser's microphone and speakers, as the turn machine's own. The other end is foyer/screen/pages/sound.js."""

import struct
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Literal

import msgspec
import numpy as np
import soxr
from numpy.typing import NDArray
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed

from foyer.core.events import Event, Fault, FaultsChanged
from foyer.core.samples import RATE_HZ, Samples
from foyer.screen.scene import wall_clock_ms

LEAD_S = 0.06  # for sound to reach the page and be queued there
REPLACED = 4000  # tells a page that a newer one has the sound
HEADER = struct.Struct("<dI")  # when the samples that follow should sound, and their rate

TROUBLES = {
    "waiting": Fault("microphone", "the browser is asking whether this page may use it", "Choose Allow"),
    "refused": Fault("microphone", "the browser may not use it", "Allow it beside the address bar, then reload"),
    "missing": Fault("microphone", "the browser found none that works", "Plug one in"),
    "paused": Fault("microphone", "the browser is holding sound back", "Click anywhere on this page"),
}


class _Report(msgspec.Struct):
    rate_hz: Annotated[float, msgspec.Meta(ge=8_000, le=384_000)]
    latency_s: Annotated[float, msgspec.Meta(ge=0, le=2)]
    trouble: Literal["waiting", "refused", "missing", "paused"] | None


class BrowserMicrophone:
    def __init__(self) -> None:
        self._deliver: Callable[[Samples], None] | None = None

    def start(self, deliver: Callable[[Samples], None]) -> None:
        self._deliver = deliver

    def stop(self) -> None:
        self._deliver = None

    def hear(self, samples: Samples) -> None:
        if (deliver := self._deliver) and len(samples):
            deliver(samples)


class BrowserSpeaker:
    """With no page it still keeps time."""

    def __init__(self, transmit: Callable[[bytes], None]) -> None:
        self.latency_s = 0.0
        self._transmit = transmit
        self._ends_at = time.monotonic()
        self._lock = threading.Lock()

    def play(self, samples: NDArray[np.int16], rate_hz: int) -> float:
        with self._lock:
            starts_at = max(time.monotonic() + LEAD_S + self.latency_s, self._ends_at)
            self._ends_at = starts_at + len(samples) / rate_hz
            if len(samples):
                self._transmit(HEADER.pack(wall_clock_ms(starts_at), rate_hz) + samples.astype("<i2").tobytes())
            return starts_at

    def stop(self) -> None:
        with self._lock:
            self._ends_at = time.monotonic()
            self._transmit(b"")


class BrowserSound:
    def __init__(self, publish: Callable[[Event], None]) -> None:
        self.microphone = BrowserMicrophone()
        self.speaker = BrowserSpeaker(self._transmit)
        self._publish = publish
        self._page: ServerConnection | None = None

    async def attend(self, page: ServerConnection) -> None:
        """The newest page has the sound, so a second tab does not double it."""
        older, self._page = self._page, page
        if older:
            await older.close(REPLACED)
        with suppress(ConnectionClosed, ValueError):  # a page that talks nonsense is dropped
            await self._listen(page)
        if self._page is page:
            self._page = None

    async def _listen(self, page: ServerConnection) -> None:
        resampler = None
        async for message in page:
            if isinstance(message, str):
                report = msgspec.json.decode(message, type=_Report)
                resampler = resampler or soxr.ResampleStream(report.rate_hz, RATE_HZ, 1, quality="LQ")
                self.speaker.latency_s = report.latency_s
                self._publish(FaultsChanged((TROUBLES[report.trouble],) if report.trouble else ()))
            elif resampler:
                self.microphone.hear(resampler.resample_chunk(np.nan_to_num(np.frombuffer(message, "<f4")).clip(-1, 1)))

    def _transmit(self, content: bytes) -> None:
        if page := self._page:
            with suppress(RuntimeError):  # the screen has closed
                page.loop.call_soon_threadsafe(broadcast, [page], content)
