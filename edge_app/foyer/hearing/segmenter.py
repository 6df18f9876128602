"""Follows a stream of sound and marks where the visitor's voice is, as against the hall's noise and chatter."""

import numpy as np

from foyer.audio.samples import Samples
from foyer.hearing.voice_detector import FRAME_SAMPLES, VoiceDetector

# Silero misses quiet speech, so what it hears is brought up towards this peak.
TARGET_PEAK, MOST_GAIN, PEAK_DECAY = 0.3, 40.0, 0.99
VOICE, CLEAR_VOICE = 0.55, 0.8  # a clear frame begins speech, or takes it up after a pause
PAUSE_FRAMES = 3
LEAD_FRAMES = 8  # kept before the voice; Moonshine hears nothing if there is much more
NEARER_DB = 12.0  # a voice this much louder than the last is the visitor's, and the last was chatter
FURTHER_DB = 12.0  # sound this far below the visitor is not theirs, unless the hall is quieter still
ABOVE_BACKGROUND_DB = 4.0
SETTLED_FRAMES = 12  # of a voice or of background, before its level is believed


class Segmenter:
    def __init__(self, detector: VoiceDetector) -> None:
        self._detector = detector
        self._peak = 0.0
        self._frames: list[Samples] = []
        self._levels_db: list[float] = []
        self._chances: list[float] = []
        self._voiced: list[int] = []  # the frames of the current utterance
        self._background_db = -np.inf
        self.ever_loud = False

    def __len__(self) -> int:
        return len(self._frames)

    @property
    def start(self) -> int | None:
        return self._voiced[0] if self._voiced else None

    @property
    def voiced_frames(self) -> int:
        return len(self._voiced)

    @property
    def quiet_frames(self) -> int:
        """Since the voice was last heard."""
        return len(self) - 1 - self._voiced[-1]

    @property
    def clarity(self) -> float:
        """How sure the detector is of the utterance."""
        return float(np.mean([self._chances[index] for index in self._voiced]))

    @property
    def prominence_db(self) -> float:
        """How far the utterance stands above what came before it."""
        return self._voice_db() - self._background_db

    def push(self, frame: Samples) -> None:
        frame = np.nan_to_num(frame, posinf=0, neginf=0)
        centred = frame - frame.mean()
        self._peak = max(float(np.abs(centred).max()), self._peak * PEAK_DECAY)
        gain = min(MOST_GAIN, max(1.0, TARGET_PEAK / max(self._peak, 1e-9)))
        chance = self._detector(centred * np.float32(gain))
        level_db = 10 * float(np.log10(centred @ centred / FRAME_SAMPLES + 1e-12))
        self.ever_loud |= self._peak * MOST_GAIN > TARGET_PEAK
        self._frames.append(frame)
        self._levels_db.append(level_db)
        self._chances.append(chance)
        if self._is_voice(chance, level_db):
            if not self._voiced or self._is_nearer(level_db):
                self._begin()
            self._voiced.append(len(self) - 1)

    def discard(self) -> None:
        """The utterance was not speech after all."""
        self._voiced = []

    def sound(self, since: int | None = None) -> Samples:
        """The utterance, or what has come of it since a frame."""
        first = max(0, self._voiced[0] - LEAD_FRAMES) if since is None else since
        return np.concatenate(self._frames[first:])

    def _is_voice(self, chance: float, level_db: float) -> bool:
        going_on = bool(self._voiced) and self.quiet_frames <= PAUSE_FRAMES
        if chance < (VOICE if going_on else CLEAR_VOICE):
            return False
        return not self._voiced or level_db >= min(
            self._voice_db() - FURTHER_DB, self._background_db + ABOVE_BACKGROUND_DB
        )

    def _is_nearer(self, level_db: float) -> bool:
        settled = self._voiced[: -SETTLED_FRAMES // 3]
        return len(settled) >= SETTLED_FRAMES and level_db > max(self._levels_db[i] for i in settled) + NEARER_DB

    def _voice_db(self) -> float:
        levels = sorted(self._levels_db[index] for index in self._voiced)
        return levels[len(levels) * 9 // 10]

    def _begin(self) -> None:
        before = self._levels_db[: -LEAD_FRAMES // 2]
        self._background_db = float(np.percentile(before, 90)) if len(before) >= SETTLED_FRAMES // 2 else -np.inf
        self._voiced = []
