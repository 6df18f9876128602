"""One spell of listening, which ends by meaning as well as by silence.

The question is read while it is spoken, and again from the first moment of each pause. How long the pause must last
then depends on what was said: hardly at all after a whole question, and much longer after "where is the". Speech that
resumes joins the question.
"""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from foyer.core.heard import Expected, Heard
from foyer.core.inference import Cancellation
from foyer.core.samples import Samples
from foyer.hearing.endpointing import (
    AFTER_WHAT_MAY_GO_ON_S,
    RESUMES_WITHIN_S,
    Decoded,
    Prospect,
    hold_s,
    is_for_the_kiosk,
)
from foyer.hearing.question_reader import QuestionReader
from foyer.hearing.segmenter import Segmenter
from foyer.hearing.voice_detector import FRAME_S, FRAME_SAMPLES

if TYPE_CHECKING:
    from foyer.hearing.engine import HearingEngine

PATIENCE_S = 8.0  # for speech to begin
LONGEST_WAIT_S = 20.0  # noises renew the patience, up to this
LONGEST_QUESTION_S = 20.0
FEWEST_VOICED_FRAMES = 3
READ_FROM_FRAMES = 2  # of a pause
READ_AHEAD_FRAMES = 28  # of speech with no pause
CAPTION_FRAMES = 4
NEARLY_DONE_S = 0.025  # a reading is waited for this long, so that its result does not sit out a whole frame


@dataclass(frozen=True)
class _Attempt:
    voice: tuple[int | None, int]  # where it began and how much of it there was
    cancelled: Cancellation
    result: Future[Decoded]


class Listening:
    """Set `can_be_interrupted` where the visitor could talk over the answer, which makes a short pause safe."""

    def __init__(
        self, engine: "HearingEngine", prospect_of: Callable[[Heard], Prospect], patience_s: float, expected: Expected
    ) -> None:
        self.partial = ""
        self.can_be_interrupted = False
        self.expects_reply = False  # the kiosk has just asked something, so a single word counts
        self._engine = engine
        self._has_captions = engine.has_captions
        self._patience_s = self._gives_up_at_s = patience_s
        self._segmenter = Segmenter(engine.detector())
        self._reader = QuestionReader(engine, prospect_of, self._segmenter, expected)
        self._spare: Samples = np.zeros(0, np.float32)
        self._attempt: _Attempt | None = None
        self._reading_ahead: tuple[int, Cancellation] = 0, Cancellation()  # from which frame
        self._captioned: tuple[int | None, int] = (None, 0)  # which utterance, and up to which frame

    @property
    def speaking(self) -> bool:
        return self._segmenter.voiced_frames >= FEWEST_VOICED_FRAMES

    @property
    def thinking(self) -> bool:
        return self.speaking and self._quiet_s > AFTER_WHAT_MAY_GO_ON_S

    def feed(self, samples: Samples) -> Heard | None:
        """Takes a microphone's sound, and returns what was heard once the turn has ended. It never waits long.

        Only the pause at the end of the sound is judged: the visitor has gone on from any before it.
        """
        self.resume(samples)
        if not self.speaking:
            return self._nothing() if self._has_given_up() else None
        if self._quiet_s < READ_FROM_FRAMES * FRAME_S and not self._is_too_long():
            self._read_ahead()
            self._caption()
            return None
        attempt = self._attempt = self._attempt or self._begin_reading()
        if not wait([attempt.result], NEARLY_DONE_S).done:
            return None
        result = attempt.result.result()
        over = self._is_too_long() or self._quiet_s >= self._hold_s(result, self.can_be_interrupted)
        return self._conclude(result, self._quiet_s) if over else None

    def resume(self, samples: Samples) -> None:
        """Takes sound that cannot end the turn, as when it has ended at what proved to be only a pause."""
        sound = np.concatenate([self._spare, samples])
        whole = len(sound) - len(sound) % FRAME_SAMPLES
        self._spare = sound[whole:]
        for frame in sound[:whole].reshape(-1, FRAME_SAMPLES):
            self._push(frame)

    def play(self, recording: Samples) -> Heard:
        """Listens to a recording, and to silence after it, on the recording's own clock.

        It hears what a kiosk that can be interrupted would answer in the end: a visitor who goes on is heard out.
        """
        frames = np.pad(recording, (0, -len(recording) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
        silence = np.zeros(FRAME_SAMPLES, np.float32)
        while len(self._segmenter) < len(frames) or self._segmenter.start is not None:
            self._push(frames[len(self._segmenter)] if len(self._segmenter) < len(frames) else silence)
            if self.speaking and (self._quiet_s >= RESUMES_WITHIN_S or self._is_too_long()):
                result = self._reader.read(self._segmenter.sound(), Cancellation())
                if heard := self._conclude(result, min(self._quiet_s, self._hold_s(result, True))):
                    return heard
            elif self._has_given_up():
                break
        return self._nothing()

    def close(self) -> None:
        self._reading_ahead[1].set()
        self._drop_attempt()

    @property
    def _quiet_s(self) -> float:
        return self._segmenter.quiet_frames * FRAME_S

    def _push(self, frame: Samples) -> None:
        segmenter = self._segmenter
        segmenter.push(frame)
        if self._attempt and self._attempt.voice != (segmenter.start, segmenter.voiced_frames):
            self._drop_attempt()
        if segmenter.start is not None and not self.speaking and self._quiet_s >= AFTER_WHAT_MAY_GO_ON_S:
            segmenter.discard()

    def _has_given_up(self) -> bool:
        return self._segmenter.start is None and len(self._segmenter) * FRAME_S >= self._gives_up_at_s

    def _is_too_long(self) -> bool:
        return (len(self._segmenter) - (self._segmenter.start or 0)) * FRAME_S >= LONGEST_QUESTION_S

    def _hold_s(self, result: Decoded, can_be_interrupted: bool) -> float:
        return hold_s(result, self._segmenter.prominence_db, can_be_interrupted)

    def _drop_attempt(self) -> None:
        if self._attempt and not self._is_too_long():  # by then, more speech changes nothing
            self._attempt.cancelled.set()
            self._attempt = None

    def _begin_reading(self) -> _Attempt:
        segmenter, cancelled = self._segmenter, Cancellation()
        self._reading_ahead[1].set()
        self._reading_ahead = len(segmenter), Cancellation()
        result = self._engine.in_background(partial(self._reader.read, segmenter.sound(), cancelled))
        return _Attempt((segmenter.start, segmenter.voiced_frames), cancelled, result)

    def _read_ahead(self) -> None:
        segmenter = self._segmenter
        due = len(segmenter) - max(self._reading_ahead[0], segmenter.start or 0) >= READ_AHEAD_FRAMES
        if due and self._engine.is_idle:
            self._reading_ahead = len(segmenter), Cancellation()
            self._engine.in_background(partial(self._reader.read_ahead, segmenter.sound(), self._reading_ahead[1]))

    def _conclude(self, result: Decoded, silence_s: float) -> Heard | None:
        """Ends the turn, or goes back to waiting if that was no visitor speaking."""
        segmenter = self._segmenter
        ended_s = len(segmenter) * FRAME_S - self._quiet_s + silence_s
        self._attempt = None
        if is_for_the_kiosk(result, segmenter.clarity, segmenter.prominence_db, self.expects_reply):
            timings_ms = result.heard.timings_ms | {"silence": 1000 * silence_s}
            return replace(result.heard, timings_ms=timings_ms, ended_s=ended_s)
        segmenter.discard()
        self._reader.forget()
        self.partial = ""
        self._gives_up_at_s = min(ended_s + self._patience_s, max(LONGEST_WAIT_S, self._patience_s))
        return self._nothing() if self._has_given_up() else None

    def _caption(self) -> None:
        start, up_to = self._captioned
        if not self._has_captions:
            caption = self._reader.so_far
        elif start != self._segmenter.start:
            caption = self._engine.caption(self._segmenter.sound(), afresh=True)
        elif len(self._segmenter) - up_to >= CAPTION_FRAMES:
            caption = self._engine.caption(self._segmenter.sound_since(up_to), afresh=False)
        else:
            return
        self.partial = caption or self.partial
        self._captioned = self._segmenter.start, len(self._segmenter)

    def _nothing(self) -> Heard:
        return Heard("noise" if self._segmenter.ever_loud else "silence")
