"""One spell of listening, which ends by meaning as well as by silence.

The final decode begins at the first short pause. How long the pause must last then depends on what was said: not long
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

from foyer.audio.samples import Samples
from foyer.english.grammar import may_go_on, trails_off
from foyer.hearing.heard import Heard
from foyer.hearing.segmenter import PAUSE_FRAMES, Segmenter
from foyer.hearing.voice_detector import FRAME_S, FRAME_SAMPLES

if TYPE_CHECKING:
    from foyer.hearing.ears import Ears

PATIENCE_S = 8.0  # for speech to begin
LONGEST_WAIT_S = 20.0  # noises renew the patience, up to this
LONGEST_QUESTION_S = 20.0
FEWEST_VOICED_FRAMES = 4

# The silence that ends a turn.
AFTER_WHOLE_QUESTION_S = 0.22
AFTER_WHAT_MAY_GO_ON_S = 0.44
AFTER_FRAGMENT_S = 0.85
# Between the first two, by how often the venue's questions go on from the same words.
HOLDS_S = {0.5: AFTER_WHOLE_QUESTION_S, 0.8: AFTER_WHAT_MAY_GO_ON_S}
# Noise hides the ends of words, so that pauses seem longer.
NOISY_BELOW_DB, NOISY_EXTRA_S = 25.0, 0.35

# A voice that does not stand out of the hall's hubbub counts only if it clearly asks something that has an answer.
PLAIN_CLARITY, PLAIN_PROMINENCE_DB = 0.85, 6.0
CLEAR_CONFIDENCE, CLEAR_WORDS = 0.5, 3

CAPTION_FRAMES = 4
NEARLY_DONE_S = 0.02  # a decode is waited for this long, so that its result does not sit out a whole frame


@dataclass(frozen=True)
class _Result:
    heard: Heard
    answerable: bool = False
    goes_on: float = 0.0


@dataclass(frozen=True)
class _Attempt:
    voice: tuple[int | None, int]  # where it began and how much of it there was
    cancelled: Event
    result: Callable[[], _Result]  # waits for it
    started: Future[_Result] | None


class Listening:
    """When `live` it never waits long for a decode. Otherwise it does, so that only the sample clock counts."""

    def __init__(self, ears: "Ears", is_answerable: Callable[[Heard], bool], patience_s: float, live: bool) -> None:
        self.partial = ""
        self._ears = ears
        self._is_answerable = is_answerable
        self._live = live
        self._patience_s = self._gives_up_at_s = patience_s
        self._segmenter = Segmenter(ears.detector())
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
        sound = np.concatenate([self._spare, samples])
        whole = len(sound) - len(sound) % FRAME_SAMPLES
        self._spare = sound[whole:]
        for frame in sound[:whole].reshape(-1, FRAME_SAMPLES):
            if heard := self._step(frame):
                return heard
        if self._live and self.speaking and not self._attempt:
            self._caption()
        return None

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

    def _step(self, frame: Samples) -> Heard | None:
        segmenter = self._segmenter
        segmenter.push(frame)
        if segmenter.start is None:
            return self._nothing() if len(segmenter) * FRAME_S >= self._gives_up_at_s else None
        if self._attempt and self._attempt.voice != (segmenter.start, segmenter.voiced_frames):
            self.close()
        too_long = (len(segmenter) - segmenter.start) * FRAME_S >= LONGEST_QUESTION_S
        quiet_s = segmenter.quiet_frames * FRAME_S
        if not self.speaking:
            if quiet_s >= AFTER_WHAT_MAY_GO_ON_S:
                segmenter.discard()
            return None
        if not self._attempt and (too_long or segmenter.quiet_frames >= PAUSE_FRAMES):
            self._attempt = self._begin_decode()
        if not self._attempt or (quiet_s < AFTER_WHOLE_QUESTION_S and not too_long):
            return None
        if self._attempt.started and not too_long:
            nearly_done_s = NEARLY_DONE_S if self._ears.keeps_up else 0
            if not wait([self._attempt.started], nearly_done_s).done:
                return None
        result = self._attempt.result()
        prominence_db = segmenter.prominence_db
        if quiet_s < _hold_s(result, prominence_db) and not too_long:
            return None
        self.close()
        plain = segmenter.clarity >= PLAIN_CLARITY and prominence_db >= PLAIN_PROMINENCE_DB
        if result.heard.kind == "speech" and (plain or _is_clear_question(result)):
            timings_ms = result.heard.timings_ms | {"silence": 1000 * quiet_s}
            return replace(result.heard, timings_ms=timings_ms, ended_s=len(segmenter) * FRAME_S)
        segmenter.discard()
        self.partial = ""
        self._gives_up_at_s = min(len(segmenter) * FRAME_S + self._patience_s, max(LONGEST_WAIT_S, self._patience_s))
        return self._nothing() if len(segmenter) * FRAME_S >= self._gives_up_at_s else None

    def _begin_decode(self) -> _Attempt:
        segmenter, cancelled = self._segmenter, Event()
        decode = partial(self._decode, segmenter.sound(), cancelled)
        # A recording's decode is put off until it is needed, since most short pauses turn out not to be the end.
        started = self._ears.in_background(decode) if self._live else None
        return _Attempt(
            (segmenter.start, segmenter.voiced_frames), cancelled, started.result if started else cache(decode), started
        )

    def _decode(self, sound: Samples, cancelled: Event) -> _Result:
        began = time.perf_counter()
        transcript = self._ears.transcribe(sound, cancelled, self._live)
        decoded = time.perf_counter()
        if not transcript.hypotheses or cancelled.is_set():
            return _Result(Heard("noise"))
        heard = Heard("speech", transcript.hypotheses, transcript.confidence, transcript.speaker, sound)
        answerable = self._is_answerable(heard)
        timings_ms = {"recognise": 1000 * (decoded - began), "understand": 1000 * (time.perf_counter() - decoded)}
        return _Result(replace(heard, timings_ms=timings_ms), answerable, transcript.goes_on)

    def _caption(self) -> None:
        start, up_to = self._captioned
        if start != self._segmenter.start:
            caption = self._ears.caption(self._segmenter.sound(), afresh=True)
        elif len(self._segmenter) - up_to >= CAPTION_FRAMES:
            caption = self._ears.caption(self._segmenter.sound(since=up_to), afresh=False)
        else:
            return
        self.partial = caption or self.partial
        self._captioned = self._segmenter.start, len(self._segmenter)

    def _nothing(self) -> Heard:
        return Heard("noise" if self._segmenter.ever_loud else "silence")


def _hold_s(result: _Result, prominence_db: float) -> float:
    if not result.answerable or trails_off(result.heard.hypotheses[0].text):
        return AFTER_FRAGMENT_S
    goes_on = 1.0 if may_go_on(result.heard.hypotheses[0].text) else result.goes_on
    hold_s = float(np.interp(goes_on, list(HOLDS_S), list(HOLDS_S.values())))
    return hold_s + (NOISY_EXTRA_S * result.goes_on if prominence_db < NOISY_BELOW_DB else 0)


def _is_clear_question(result: _Result) -> bool:
    heard = result.heard
    return (
        result.answerable
        and heard.confidence >= CLEAR_CONFIDENCE
        and len(heard.hypotheses[0].text.split()) >= CLEAR_WORDS
    )
