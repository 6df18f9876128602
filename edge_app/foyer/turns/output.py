"""Makes the kiosk's sounds, and remembers them so as to take them out of what it hears."""

import math
from dataclasses import dataclass, replace

import numpy as np
import soxr
from numpy.typing import NDArray

from foyer.audio.limiter import amplified
from foyer.audio.ports import Speaker
from foyer.core.samples import RATE_HZ, Samples
from foyer.core.speech import Speech
from foyer.turns.chime import chime, without_chime
from foyer.turns.echo import LONGEST_DELAY_S, after_ringing, echo_delay_s

MATCHED_S = 1.4  # this much of the end of an answer is looked for in the microphone
AUDIBLE = 0.02  # of the peak; below it, a sentence's end is only padding


@dataclass(frozen=True)
class _Said:
    sound: Samples
    starts_at: float
    ends_at: float  # sooner than its length, if it was cut short


class SpeechOutput:
    def __init__(self, speaker: Speaker) -> None:
        self.volume_percent = 100
        self.voice_ends_at = -math.inf
        self._chime_ends_at = -math.inf
        self._speaker = speaker
        self._said: list[_Said] = []

    @property
    def echoes_end_at(self) -> float:
        return max(self.voice_ends_at, self._chime_ends_at) + LONGEST_DELAY_S

    def chime(self) -> None:
        self._chime_ends_at = self._speaker.play(self._at_volume(chime(), RATE_HZ), RATE_HZ) + len(chime()) / RATE_HZ

    def speak(self, speech: Speech, *, continues: bool, gain_db: float = 0.0) -> float:
        """Returns when its first sample will sound. The gain is on top of the volume."""
        samples = self._at_volume(speech.samples, speech.rate_hz, gain_db)
        starts_at = self._speaker.play(samples, speech.rate_hz)
        if not continues:  # the last answer may still be echoing when this one is cut short
            self._said = [said for said in self._said if said.ends_at > starts_at - MATCHED_S]
        self.voice_ends_at = starts_at + speech.duration_s
        sound = soxr.resample(samples / np.float32(32768), speech.rate_hz, RATE_HZ)
        self._said.append(_Said(sound, starts_at, self.voice_ends_at))
        return starts_at

    def hush(self, now: float) -> None:
        if now < self.voice_ends_at:
            self._speaker.stop()
            self.voice_ends_at = now
            self._said = [replace(said, ends_at=min(said.ends_at, now)) for said in self._said if said.starts_at < now]

    def others(self, sound: Samples, starts_at: float, since: float) -> Samples:
        """What the microphone heard from `since` on, less the kiosk's own chime and voice."""
        delay_s = None
        if since < self.voice_ends_at + LONGEST_DELAY_S:
            window_starts_at = max(self.voice_ends_at - MATCHED_S, starts_at)
            voice = self.played(window_starts_at, max(round((self.voice_ends_at - window_starts_at) * RATE_HZ), 0))
            if voice.any():
                delay_s = echo_delay_s(voice, _from(sound, window_starts_at - starts_at))
                audible_s = np.flatnonzero(np.abs(voice) > AUDIBLE * np.abs(voice).max())[-1] / RATE_HZ
                since = max(since, window_starts_at + audible_s + (delay_s or 0.0))
        sound = _from(sound, since - starts_at)
        if since < self._chime_ends_at + LONGEST_DELAY_S:
            sound = without_chime(sound)
        return sound if delay_s is None else after_ringing(sound)

    def played(self, since: float, count: int) -> Samples:
        """The voice as it went to the loudspeaker, at 16 kHz."""
        voice = np.zeros(count, np.float32)
        for said in self._said:
            part = _from(said.sound[: round((said.ends_at - said.starts_at) * RATE_HZ)], since - said.starts_at)
            span = _from(voice, said.starts_at - since)
            span[: len(part)] = part[: len(span)]
        return voice

    def _at_volume(self, samples: NDArray[np.int16], rate_hz: int, gain_db: float = 0.0) -> NDArray[np.int16]:
        volume = (self.volume_percent / 100) ** 2  # squared, so that equal steps sound about equal
        return amplified(samples, rate_hz, volume * 10 ** (gain_db / 20))


def _from(sound: Samples, seconds: float) -> Samples:
    return sound[max(round(seconds * RATE_HZ), 0) :]
