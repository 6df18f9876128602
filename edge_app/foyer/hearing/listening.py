"""One spell of listening, which ends by meaning as well as by silence.

Decoding begins at the first short pause. How long the pause must last then depends on what was said: not long
after a whole question, and much longer after "where is the". Speech that resumes joins the question.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import cache, partial
from threading import Event
from typing import TYPE_CHECKING

import numpy as np

from foyer.core.heard import Heard
from foyer.core.samples import Samples
from foyer.hearing.endpointing import AFTER_WHAT_MAY_GO_ON_S, AFTER_WHOLE_QUESTION_S, Decoded, hold_s, is_for_the_kiosk
from foyer.hearing.segmenter import PAUSE_FRAMES, Segmenter
from foyer.hearing.voice_detector import FRAME_S, FRAME_SAMPLES

if TYPE_CHECKING:
    from foyer.hearing.engine import HearingEngine

PATIENCE_S = 8.0  # for speech to begin
LONGEST_WAIT_S = 20.0  # noises renew the patience, up to this
LONGEST_QUESTION_S = 20.0
FEWEST_VOICED_FRAMES = 4

# The detector often clips words in echo and noise, so a doubtful reading is made again with wider margins.
SECOND_LOOK_BELOW, SECOND_LOOK_FRAMES = 0.464, 6
SURELY_SPEECH = 0.97  # at this clarity, so is one that found no words

CAPTION_FRAMES = 4
NEARLY_DONE_S = 0.02  # a decode is waited for this long, so that its result does not sit out a whole frame


@dataclass(frozen=True)
class _Attempt:
    voice: tuple[int | None, int]  # where it began and how much of it there was
    cancelled: Event
    result: Callable[[], Decoded]  # waits for it
    started: Future[Decoded] | None
    earlier: Decoded | None = None  # set when this is a second look


class Listening:
    """When `live` it never waits long for a decode. Otherwise it does, so that only the sample clock counts."""

    def __init__(
        self, engine: "HearingEngine", is_answerable: Callable[[Heard], bool], patience_s: float, live: bool
    ) -> None:
        self.partial = ""
        self._engine = engine
        self._is_answerable = is_answerable
        self._live = live
        self._patience_s = self._gives_up_at_s = patience_s
        self._segmenter = Segmenter(engine.detector())
        self._spare: Samples = np.zeros(0, np.float32)
        self._attempt: _Attempt | None = None
        self._captioned: tuple[int | None, int] = (None, 0)  # which utterance, and up to which frame

    @property
    def speaking(self) -> bool:
        return self._segmenter.voiced_frames >= FEWEST_VOICED_FRAMES

    @property
    def thinking(self) -> bool:
        return self.speaking and self._segmenter.quiet_frames * FRAME_S > AFTER_WHAT_MAY_GO_ON_S

    def feed(self, samples: Samples) -> Heard | None:
        """Returns what was heard once the turn has ended."""
        for frame in self._frames(samples):
            if heard := self._step(frame):
                return heard
        if self._live and self.speaking and not self._attempt:
            self._caption()
        return None

    def resume(self, samples: Samples) -> None:
        """The turn ended at what was only a pause. `samples` continue the question and cannot end it; `feed` can."""
        for frame in self._frames(samples):
            self._segmenter.push(frame)

    def play(self, recording: Samples) -> Heard:
        """Listens to a recording, and to silence after it."""
        heard = self.feed(recording)
        while not heard and self._segmenter.start is not None:
            heard = self.feed(np.zeros(FRAME_SAMPLES, np.float32))
        return heard or self._nothing()

    def close(self) -> None:
        if self._attempt:
            self._attempt.cancelled.set()
            self._attempt = None

    def _frames(self, samples: Samples) -> Samples:
        sound = np.concatenate([self._spare, samples])
        whole = len(sound) - len(sound) % FRAME_SAMPLES
        self._spare = sound[whole:]
        return sound[:whole].reshape(-1, FRAME_SAMPLES)

    def _step(self, frame: Samples) -> Heard | None:
        segmenter = self._segmenter
        segmenter.push(frame)
        if segmenter.start is None:
            return self._nothing() if len(segmenter) * FRAME_S >= self._gives_up_at_s else None
        if self._attempt and self._attempt.voice != (segmenter.start, segmenter.voiced_frames):
            self.close()
        quiet_s = segmenter.quiet_frames * FRAME_S
        if not self.speaking:
            if quiet_s >= AFTER_WHAT_MAY_GO_ON_S:
                segmenter.discard()
            return None
        if (len(segmenter) - segmenter.start) * FRAME_S >= LONGEST_QUESTION_S:
            return self._conclude((self._attempt or self._begin_decode()).result())
        result = self._result_so_far()
        return self._conclude(result) if result and quiet_s >= hold_s(result, segmenter.prominence_db) else None

    def _result_so_far(self) -> Decoded | None:
        """Begins each decode when it is due. None while one is still to come."""
        quiet_frames = self._segmenter.quiet_frames
        if not self._attempt and quiet_frames >= PAUSE_FRAMES:
            self._attempt = self._begin_decode()
        if not (attempt := self._attempt) or quiet_frames * FRAME_S < AFTER_WHOLE_QUESTION_S:
            return None
        if attempt.started and not wait([attempt.started], NEARLY_DONE_S if self._engine.keeps_up else 0).done:
            return None
        result = attempt.result()
        if attempt.earlier:
            return max(attempt.earlier, result, key=lambda one: (one.answerable, one.heard.confidence))
        speech = result.heard.kind == "speech" or self._segmenter.clarity >= SURELY_SPEECH
        if not speech or result.heard.confidence >= SECOND_LOOK_BELOW or (self._live and not self._engine.keeps_up):
            return result
        if quiet_frames >= PAUSE_FRAMES + SECOND_LOOK_FRAMES:
            self._attempt = replace(self._begin_decode(SECOND_LOOK_FRAMES), earlier=result)
        return None

    def _conclude(self, result: Decoded) -> Heard | None:
        """Ends the turn, or goes back to waiting if that was no visitor speaking."""
        segmenter = self._segmenter
        now_s = len(segmenter) * FRAME_S
        self.close()
        if is_for_the_kiosk(result, segmenter.clarity, segmenter.prominence_db):
            timings_ms = result.heard.timings_ms | {"silence": 1000 * segmenter.quiet_frames * FRAME_S}
            return replace(result.heard, timings_ms=timings_ms, ended_s=now_s)
        segmenter.discard()
        self.partial = ""
        self._gives_up_at_s = min(now_s + self._patience_s, max(LONGEST_WAIT_S, self._patience_s))
        return self._nothing() if now_s >= self._gives_up_at_s else None

    def _begin_decode(self, margin_frames: int = 0) -> _Attempt:
        segmenter, cancelled = self._segmenter, Event()
        decode = partial(self._decode, segmenter.sound(margin_frames), cancelled)
        # A recording's decode is put off until it is needed, since most short pauses turn out not to be the end.
        started = self._engine.in_background(decode) if self._live else None
        voice = segmenter.start, segmenter.voiced_frames
        return _Attempt(voice, cancelled, started.result if started else cache(decode), started)

    def _decode(self, sound: Samples, cancelled: Event) -> Decoded:
        began = time.perf_counter()
        transcript = self._engine.transcribe(sound, cancelled, self._live)
        if not transcript.hypotheses or cancelled.is_set():
            return Decoded(Heard("noise"))
        speaker = self._engine.age_group(sound)
        decoded = time.perf_counter()
        heard = Heard("speech", transcript.hypotheses, transcript.confidence, speaker, sound)
        answerable = self._is_answerable(heard)
        timings_ms = {"recognise": 1000 * (decoded - began), "understand": 1000 * (time.perf_counter() - decoded)}
        ending = self._engine.language.cues.ending(heard.hypotheses[0].text)
        return Decoded(replace(heard, timings_ms=timings_ms), answerable, transcript.goes_on, ending)

    def _caption(self) -> None:
        start, up_to = self._captioned
        if start != self._segmenter.start:
            caption = self._engine.caption(self._segmenter.sound(), afresh=True)
        elif len(self._segmenter) - up_to >= CAPTION_FRAMES:
            caption = self._engine.caption(self._segmenter.sound_since(up_to), afresh=False)
        else:
            return
        self.partial = caption or self.partial
        self._captioned = self._segmenter.start, len(self._segmenter)

    def _nothing(self) -> Heard:
        return Heard("noise" if self._segmenter.ever_loud else "silence")
