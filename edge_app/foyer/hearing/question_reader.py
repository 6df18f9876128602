"""Reads one question as often as it pauses, and spends more on it only where there is doubt."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from foyer.core.heard import Effort, Expected, Heard
from foyer.core.inference import Cancellation
from foyer.core.samples import Samples
from foyer.hearing.endpointing import Decoded, Prospect
from foyer.hearing.recognisers.interface import Transcript
from foyer.hearing.segmenter import Segmenter
from foyer.hearing.voice_detector import FRAME_S

if TYPE_CHECKING:
    from foyer.hearing.engine import HearingEngine

# A first reading stands from this confidence, by whether it has an answer.
GOOD_ENOUGH: dict[Effort, dict[bool, float]] = {"full": {True: 0.88, False: 0.92}, "reduced": {True: 0.78, False: 0.88}}
SURELY_SPEECH = 0.97  # the detector's clarity at which finding no words is doubted too
CLOSE_NATS = 0.7  # the model likes to finish a sentence, so a hypothesis this close that breaks off is believed
WIDER_FRAMES = 6  # the detector often clips words in echo and noise, so a second reading has wider margins

# The chance from which a voice is a child's, by how long it spoke. A child's answer to an adult is the worse mistake.
CHILD_FROM = {0.6: 1.0, 1.4: 0.72}


class QuestionReader:
    """It runs on the recogniser's thread, one call at a time."""

    def __init__(
        self,
        engine: "HearingEngine",
        prospect_of: Callable[[Heard], Prospect],
        segmenter: Segmenter,
        expected: Expected,
    ) -> None:
        self._expected = expected
        self._engine = engine
        self._prospect_of = prospect_of
        self._segmenter = segmenter
        self._earlier: Transcript | None = None

    @property
    def so_far(self) -> str:
        """The words of the last reading. Any thread may ask."""
        if not ((earlier := self._earlier) and earlier.hypotheses):
            return ""
        return self._engine.language_of(earlier).text.without_swearing(earlier.hypotheses[0].text)

    def forget(self) -> None:
        self._earlier = None

    def read_ahead(self, sound: Samples, cancelled: Cancellation) -> Transcript:
        """What is read now is quick to read again."""
        self._earlier = transcript = self._engine.transcribe(sound, self._earlier, cancelled, self._expected)
        return transcript

    def read(self, sound: Samples, cancelled: Cancellation) -> Decoded:
        began = time.perf_counter()
        transcript = self.read_ahead(sound, cancelled)
        result = self._judged(transcript, sound, cancelled)
        if transcript.other_language and not result.answerable and not cancelled.is_set():
            other = self._engine.transcribe(sound, None, cancelled, Expected(transcript.other_language, math.inf))
            if (judged := self._judged(other, sound, cancelled)).prospect == "answer":
                transcript, result = other, judged
        recogniser = self._engine.reconsiderer_of(transcript)
        if recogniser and not cancelled.is_set() and self._is_in_doubt(result):
            wider = self._segmenter.sound(WIDER_FRAMES)
            second = recogniser.reconsider(wider, transcript, cancelled)
            transcript = replace(second, language=transcript.language, language_is_sure=transcript.language_is_sure)
            self._earlier = transcript
            result = self._judged(transcript, sound, cancelled) if transcript.hypotheses else result
        timings_ms = result.heard.timings_ms
        timings_ms["recognise"] = 1000 * (time.perf_counter() - began) - timings_ms.get("understand", 0.0)
        return result

    def _is_in_doubt(self, result: Decoded) -> bool:
        if result.heard.kind != "speech":
            return self._segmenter.clarity >= SURELY_SPEECH
        return result.heard.confidence < GOOD_ENOUGH[self._engine.effort][result.answerable]

    def _judged(self, transcript: Transcript, sound: Samples, cancelled: Cancellation) -> Decoded:
        if not transcript.hypotheses or cancelled.is_set():
            return Decoded(Heard("noise"))
        began, language = time.perf_counter(), self._engine.language_of(transcript)
        hypotheses = tuple(replace(one, text=language.text.without_swearing(one.text)) for one in transcript.hypotheses)
        enough = np.interp(self._segmenter.voiced_frames * FRAME_S, list(CHILD_FROM), list(CHILD_FROM.values()))
        child = transcript.child > enough and len(language.text.words(hypotheses[0].text)) > 1
        heard = Heard(
            "speech",
            hypotheses,
            transcript.confidence,
            "child" if child else "adult",
            sound,
            language=transcript.language,
        )
        prospect = self._prospect_of(heard)
        heard.timings_ms["understand"] = 1000 * (time.perf_counter() - began)
        endings = [
            language.cues.ending(one.text) for one in hypotheses if one.score >= hypotheses[0].score - CLOSE_NATS
        ]
        ending = "unfinished" if "unfinished" in endings else endings[0]
        return Decoded(heard, prospect, transcript.goes_on, ending, language.text.length(hypotheses[0].text))
