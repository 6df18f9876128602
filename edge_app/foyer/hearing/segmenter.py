"""Follows a stream of sound and marks where the visitor's voice is, as against the room's noise and chatter."""

import numpy as np

from foyer.core.samples import Samples
from foyer.hearing.voice_detector import FRAME_SAMPLES, VoiceDetector

# Silero misses quiet speech, so what it hears is brought up towards this peak.
TARGET_PEAK, MOST_GAIN, PEAK_DECAY = 0.3, 40.0, 0.99
# The probability of speech that begins an utterance, takes it up after a pause, and keeps it going.
BEGINS, RESUMES, GOES_ON = 0.8, 0.7, 0.42
# In echo the detector is unsure, so a frame this far above the background needs less.
LOUD_DB, LOUD_GOES_ON = 15.0, 0.25
FAINT_DB, FAINT_START = 6.0, 0.15  # the same, for the words before it became sure
PAUSE_FRAMES = 3
# After a long pause, only a voice nearly as loud as the visitor's is taken for theirs.
LONG_PAUSE_FRAMES, SAME_VOICE_DB = 14, 12.0
LEAD_FRAMES = 8  # kept before the voice; Moonshine hears nothing if there is much more
FAINT_START_FRAMES = 64  # in noise, the detector may take this long to be sure

# Silero takes other people's talk for speech too. Only its level tells it from the visitor's.
APART_DB, FAR_APART_DB = 8.0, 14.0
ABOVE_TALK_DB = 3.0
SOFT_START_FRAMES = 28  # kept of a voice that is not far apart, since it may be the visitor's own first words
FADED_FRAMES = 28  # of talk that much quieter, after which the visitor is taken to have finished
SETTLED_FRAMES = 10  # of a voice or of background, before its level is believed
TALK_FRAMES = 60  # before the visitor, from which the level of the talk is taken
RISE_FRAMES = 4


class Segmenter:
    def __init__(self, detector: VoiceDetector) -> None:
        self.ever_loud = False
        self._detector = detector
        self._peak = 0.0
        self._frames: list[Samples] = []
        self._levels_db: list[float] = []
        self._chances: list[float] = []
        self._voiced: list[int] = []  # the frames of the current utterance
        self._first = 0  # of its sound
        self._over_talk = False  # no quiet came before it, so it may be, or be mixed with, other people's talk
        self._least_db = -np.inf
        self._background_db = np.inf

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
        return float(np.median([self._chances[index] for index in self._voiced]))

    @property
    def prominence_db(self) -> float:
        """How far the utterance stands above the sound round it."""
        around = (
            self._levels_db[: self._first and self._first + RISE_FRAMES]
            + self._levels_db[self._voiced[-1] + RISE_FRAMES :]
        )
        return self._loudest_db(self._voiced) - float(np.percentile(around or -120, 90))

    def push(self, frame: Samples) -> None:
        frame = np.nan_to_num(frame, posinf=0, neginf=0)
        centred = frame - frame.mean()
        self._peak = max(float(np.abs(centred).max()), self._peak * PEAK_DECAY)
        gain = min(MOST_GAIN, max(1.0, TARGET_PEAK / max(self._peak, 1e-9)))
        chance = self._detector(centred * np.float32(gain))
        level_db = 10 * float(np.log10(centred @ centred / FRAME_SAMPLES + 1e-12))
        self.ever_loud |= gain < MOST_GAIN
        self._frames.append(frame)
        self._levels_db.append(level_db)
        self._chances.append(chance)
        if not self._voiced:
            if chance >= BEGINS:
                self._begin()
        elif level_db >= self._least_db and self._goes_on(chance, level_db):
            self._voiced.append(len(self) - 1)
            if self._over_talk:
                self._tell_voices_apart()

    def discard(self) -> None:
        """The utterance was not speech after all."""
        self._voiced = []

    def sound(self, margin_frames: int = 0) -> Samples:
        """The utterance, with this much more than usual on each side."""
        last = self._voiced[-1] + PAUSE_FRAMES + margin_frames
        return np.concatenate(self._frames[max(0, self._first - margin_frames) : last + 1])

    def sound_since(self, frame: int) -> Samples:
        return np.concatenate(self._frames[frame:])

    def _goes_on(self, chance: float, level_db: float) -> bool:
        if self.quiet_frames > LONG_PAUSE_FRAMES:
            return chance >= RESUMES and level_db >= self._loudest_db(self._voiced) - SAME_VOICE_DB
        if level_db >= self._background_db + LOUD_DB:
            return chance >= LOUD_GOES_ON
        return chance >= (GOES_ON if self.quiet_frames <= PAUSE_FRAMES else RESUMES)

    def _begin(self) -> None:
        now = faint = len(self) - 1
        self._background_db = max(float(np.percentile(self._levels_db, 30)), self._levels_db[now] - 2 * LOUD_DB)
        for frame in range(now - 1, max(-1, now - FAINT_START_FRAMES), -1):
            least = FAINT_START if self._levels_db[frame] >= self._background_db + FAINT_DB else GOES_ON
            if faint - frame <= 2 * PAUSE_FRAMES and self._chances[frame] >= least:
                faint = frame
        self._start_at(now, faint)
        before = self._chances[max(0, faint - 3 * SETTLED_FRAMES) : faint]
        self._over_talk = len(before) < SETTLED_FRAMES or sum(before) / len(before) >= GOES_ON

    def _start_at(self, voiced: int, first: int) -> None:
        self._voiced, self._first, self._least_db = [voiced], max(0, first - LEAD_FRAMES), -np.inf

    def _tell_voices_apart(self) -> None:
        *_, now = voiced = self._voiced
        earlier = voiced[:-RISE_FRAMES]
        rise_db = self._levels_db[now] - self._loudest_db(earlier) if len(earlier) >= SETTLED_FRAMES else 0
        if rise_db >= APART_DB:
            kept = RISE_FRAMES if rise_db >= FAR_APART_DB else SOFT_START_FRAMES
            self._start_at(now, max(self._first + LEAD_FRAMES, now - kept))
        elif len(voiced) >= FADED_FRAMES + RISE_FRAMES:
            least_db = self._faded_db()
            if self._loudest_db(voiced[-FADED_FRAMES:]) < least_db:
                self._voiced, self._least_db = voiced[: -FADED_FRAMES + 2 * RISE_FRAMES], least_db + ABOVE_TALK_DB

    def _faded_db(self) -> float:
        """A sentence falls by 8 dB or more as it goes on, so it is over only when it is down to the talk before it."""
        loudest_db = self._loudest_db(self._voiced)
        onset = next(frame for frame in self._voiced if self._levels_db[frame] >= loudest_db - APART_DB)
        before = self._levels_db[: max(0, onset - LEAD_FRAMES)]
        talk_db = (
            max(before[-TALK_FRAMES:]) + ABOVE_TALK_DB if len(before) >= SETTLED_FRAMES else loudest_db - FAR_APART_DB
        )
        return min(loudest_db - APART_DB, talk_db)

    def _loudest_db(self, frames: list[int]) -> float:
        return max(self._levels_db[index] for index in frames)
