"""Notices a visitor's voice while the kiosk is answering, and judges whether it can be told from the kiosk's own."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from foyer.audio.echo_cancelling import PLAYED_AFTER, PLAYED_BEFORE, STEP, STEP_S, WINDOW, EchoCanceller, Power, power
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.voice_detector import FRAME_SAMPLES, VoiceDetector
from foyer.turns.inbox import Inbox
from foyer.turns.output import SpeechOutput
from foyer.turns.trust import Trust

LOUD_STEPS, OF_STEPS = 3, 6  # make a voice; a click or a clink is shorter
# The least power of such a step. The first is what leaves bystanders out.
OF_VISITOR, OF_ECHO, OF_BACKGROUND, OF_LEAK = 0.08, 0.03, 5.0, 2.0
REACHABLE = 0.4  # of the visitor's power; if it would take more, they could not count on being heard
LOUDEST_ECHO = 6.0  # against the visitor's power; over a louder one they are heard late, or not at all
LAST_WORDS_S, OF_LOUDEST = 1.5, 0.3  # a voice's power, against that of its loudest step in that time
SPEECH_CHANCE, SPEECH_FRAMES, SPEECH_S = 0.5, 2, 0.4  # the voice detector must say so of the last frames of this much
OF_LOUD = 0.2  # once there is a voice, a step this much as loud is its beginning
LEAD_S = 0.12  # kept before the first loud step, for a soft consonant

LESSON_S, SHORTEST_LESSON_S = 1.5, 0.5
UNLEARNT_S = 0.4  # the newest sound, which may yet prove to hold a voice
ODD_LEAK, ODD_SHARE = 4.0, 0.1  # a lesson that leaks more, against the usual and against its power, has a voice in it


@dataclass
class _Watch:
    since: float
    visitor: float  # the power of their voice
    least: float  # of a loud step
    detector: Callable[[], VoiceDetector]
    looked_at: float


class BargeIn:
    """It reads the inbox's recent sound, so it runs on the turn machine's thread."""

    def __init__(self, inbox: Inbox, output: SpeechOutput) -> None:
        self.stirring = False  # the last sound may be the start of a voice
        self.trust = Trust()
        self._inbox = inbox
        self._output = output
        self._canceller = EchoCanceller()
        self._learnt_to = math.inf  # in the answer that is sounding, if one is
        self._echo = 0.0  # its power in the last lesson
        self._watch: _Watch | None = None

    @property
    def watching(self) -> bool:
        return self._watch is not None

    @property
    def trusted(self) -> bool:
        """Whether the visitor who is being watched for would be heard over the kiosk, and the kiosk would not."""
        return self._watch is not None and self._would_hear(self._watch.visitor)

    def would_hear_whoever_spoke(self) -> bool:
        """Whether the voice of the last moments could be counted on to stop an answer."""
        heard, _ = self._inbox.recent_sound(self._inbox.sound_ends_at - LAST_WORDS_S)
        if len(heard) < STEP:
            return False
        visitor = OF_LOUDEST * float(heard[len(heard) % STEP :].reshape(-1, STEP).var(axis=1).max())
        return self._would_hear(visitor) and self._echo <= LOUDEST_ECHO * visitor

    def watch(self, question: Samples, detector: Callable[[], VoiceDetector]) -> None:
        """From now on, for a voice about as loud as the one that asked `question`."""
        heard, starts_at = self._inbox.recent_sound()
        if min(len(question), len(heard)) >= WINDOW:
            now = starts_at + len(heard) / RATE_HZ
            levels = np.sort(power(question).sum(axis=1))
            visitor, background = float(levels[len(levels) // 3 :].mean()), np.percentile(power(heard).sum(axis=1), 15)
            least = max(OF_VISITOR * visitor, OF_BACKGROUND * float(background))
            self._watch = _Watch(now, visitor, least, detector, now)

    def rest(self) -> None:
        self._watch, self.stirring, self._learnt_to = None, False, math.inf

    def follow(self) -> float | None:
        """Call it after each sound. Returns the time at which a voice began, once it is sure of one."""
        now = self._inbox.sound_ends_at
        if (watch := self._watch) and now > watch.looked_at + STEP_S / 2:
            watch.looked_at = now
            if (began_at := self._voice_began_at(watch, now)) is not None:
                self._learnt_to = math.inf
                return began_at
        self.learn(now - UNLEARNT_S, LESSON_S)
        return None

    def begin_answer(self, starts_at: float) -> None:
        self._learnt_to = starts_at - 2 * STEP_S

    def learn(self, until: float, least_s: float = SHORTEST_LESSON_S) -> None:
        """Tests the canceller on the answer so far, and only then teaches it that."""
        until = min(until, self._output.voice_ends_at + UNLEARNT_S)
        if until - self._learnt_to < least_s:
            return
        stretch, self._learnt_to = self._stretch(self._learnt_to, until), until
        if stretch is None or len(stretch[0]) < least_s * RATE_HZ / 2 or not stretch[1].any():
            return
        leak, heard = _sustained(self._unexplained(*stretch)), float(np.var(stretch[0]))
        if self._canceller.has_learnt:
            self.trust.note_trial(len(stretch[0]) / RATE_HZ, leak, odd=self._is_odd(leak, heard))
        if not self._is_odd(leak, heard):
            self._echo = heard
            self._canceller.learn(*stretch)

    def voice_outlasted_echo(self) -> bool:
        """If so, it was not the kiosk's own."""
        stretch = self._stretch(self._output.echoes_end_at, self._inbox.sound_ends_at)
        return bool(self._watch and stretch and _sustained(self._unexplained(*stretch)) >= self._watch.least)

    def sound_since(self, began_at: float) -> Samples:
        """From just before a voice began, with the echo cancelled."""
        since = max(began_at - LEAD_S, self._watch.since if self._watch else -math.inf)
        return self._cancelled(since)

    def _is_odd(self, leak: float, heard: float) -> bool:
        return leak > max(ODD_LEAK * self.trust.leak, ODD_SHARE * heard)

    def _would_hear(self, visitor: float) -> bool:
        return OF_LEAK * self.trust.leak <= REACHABLE * visitor

    def _voice_began_at(self, watch: _Watch, now: float) -> float | None:
        self.stirring = False
        stretch = self._stretch(max(watch.since - STEP_S, now - (OF_STEPS + 1) * STEP_S), now)
        if stretch is None:
            return None
        least = watch.least
        if stretch[1][:-PLAYED_AFTER].any():
            if not self.trusted:
                return None
            least = max(least, OF_LEAK * self.trust.leak)
        loud = self._unexplained(*stretch) >= least
        self.stirring = bool(loud[-2:].any())
        if loud.sum() < LOUD_STEPS or not _is_speech(self._cancelled(now - SPEECH_S), watch.detector()):
            return None
        longer = self._stretch(max(watch.since - STEP_S, now - 3 * OF_STEPS * STEP_S), now) or stretch
        stirred = self._unexplained(*longer) >= OF_LOUD * least
        return now - (len(stirred) - int(stirred.argmax()) + 0.5) * STEP_S

    def _unexplained(self, heard: Samples, played: Samples) -> Power:
        unexplained, echo = self._canceller.unexplained(heard, played)
        return unexplained * (unexplained >= OF_ECHO * echo)

    def _cancelled(self, since: float) -> Samples:
        """Up to the last sample read, so that the next sound follows on from it."""
        now = self._inbox.sound_ends_at
        if not (stretch := self._stretch(since - 2 * STEP_S, now)):
            return np.zeros(0, np.float32)
        heard, played = (np.pad(sound, (0, STEP)) for sound in stretch)  # a window's end is faded out
        return self._canceller.cancel(heard, played)[:-STEP][-max(round((now - since) * RATE_HZ), 1) :]

    def _stretch(self, since: float, until: float) -> tuple[Samples, Samples] | None:
        """What was heard, in whole steps that end at `until`, and what was played round it."""
        heard, starts_at = self._inbox.recent_sound(since)
        heard = heard[: max(round((until - starts_at) * RATE_HZ), 0)]
        if len(heard) < WINDOW:
            return None
        spare = (len(heard) - WINDOW) % STEP
        played_from = starts_at + (spare - PLAYED_BEFORE) / RATE_HZ
        return heard[spare:], self._output.played(played_from, PLAYED_BEFORE + len(heard) - spare + PLAYED_AFTER)


def _sustained(powers: Power) -> float:
    """The most that is kept up for as long as a voice must be."""
    return float(np.sort(sliding_window_view(np.pad(powers, (OF_STEPS, 0)), OF_STEPS))[:, -LOUD_STEPS].max())


def _is_speech(sound: Samples, detector: VoiceDetector) -> bool:
    frames = sound[len(sound) % FRAME_SAMPLES :].reshape(-1, FRAME_SAMPLES)
    frames = frames * np.float32(0.3 / (np.abs(sound).max() + 1e-9))  # the detector misses quiet speech
    return min([detector(frame) for frame in frames][-SPEECH_FRAMES:]) >= SPEECH_CHANCE
