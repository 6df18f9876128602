"""What becomes of the kiosk's voice on its way back to the microphone."""

from dataclasses import dataclass, field

import numpy as np
import soxr
from scipy.signal import butter, fftconvolve, sosfilt

from foyer.core.samples import RATE_HZ
from foyer_models.simulation import acoustics

ECHO_LEVEL = 0.04  # about the loudness of an answer in the default room
SMALL_CONE = butter(2, 200, "highpass", fs=RATE_HZ, output="sos")


@dataclass(frozen=True)
class Room:
    response: np.ndarray = field(default_factory=lambda: acoustics.room(0.5, 0, np.random.default_rng(0)))
    gain: float = 0.3
    drive: float = 1.5  # a full-scale tone comes out with about 13% of distortion
    delay_s: float = 0.04
    restart_s: float = 0.01  # each start of the stream is up to this much earlier or later than was thought
    drift: float = 1e-4  # of the loudspeaker's clock against the microphone's

    def distorted(self, sound):
        return self.gain * np.tanh(self.drive * (sound + 0.1 * sound**2)) / self.drive

    @property
    def path(self):
        """The loudspeaker's response and the room's, with the energy of a plain wire."""
        return sosfilt(SMALL_CONE, self.response / np.linalg.norm(self.response))

    def echo(self, sound, rate_hz):
        sound = soxr.resample(self.distorted(sound), rate_hz, RATE_HZ * (1 + self.drift))
        return fftconvolve(sound, self.path).astype(np.float32)


class RoomMicrophone:
    """Puts a `Room`, its noise and a visitor in front of a real microphone that hears only the loudspeaker."""

    def __init__(self, microphone, room, noise):
        self.stop = microphone.stop
        self.unsaid = np.zeros(0)  # what the visitor has still to say
        self._microphone, self._room, self._path, self._noise = microphone, room, room.path, noise
        self._drifting = soxr.ResampleStream(RATE_HZ, RATE_HZ * (1 + room.drift), 1, quality="QQ")
        self._ringing = np.zeros(0)

    def start(self, deliver):
        self._microphone.start(lambda played: deliver(self._heard(played)))

    def _heard(self, played):
        played = self._drifting.resample_chunk(played)
        count, sound = len(played), fftconvolve(self._room.distorted(played), self._path)
        sound[: len(self._ringing)] += self._ringing
        sound, self._ringing = sound[:count] + self._noise[:count], sound[count:]
        self._noise = np.roll(self._noise, -count)
        if len(said := self.unsaid[:count]):
            sound[: len(said)] += said
            self.unsaid = self.unsaid[count:]
        return sound.astype(np.float32)


def loudness(speech):
    """The RMS of the frames that are within 25 dB of the loudest."""
    powers = np.mean(speech[: len(speech) // 512 * 512].reshape(-1, 512) ** 2, axis=1)
    return float(np.sqrt(powers[powers > powers.max() / 300].mean()))
