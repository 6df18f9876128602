"""The Try tab: puts typed and spoken questions to a bundle, just as a kiosk would. Nothing is logged."""

import threading
from dataclasses import asdict
from typing import Annotated

import numpy as np
import soxr
from msgspec import Meta

from foyer.app.pipeline import Pipeline, Visit, as_first_kiosk
from foyer.core.errors import FoyerError
from foyer.core.heard import Heard
from foyer.core.reply import Reply
from foyer.core.samples import RATE_HZ
from foyer.hearing.listening import Listening
from foyer_tools.studio.builds import Builds
from foyer_tools.studio.review import Review
from foyer_tools.studio.teaching import Json, Question

SHOWN_FIELDS = (
    "heard",
    "outcome",
    "reason",
    "id",
    "text",
    "slots",
    "confidence",
    "candidates",
    "speaker",
    "table",
    "urgent",
    "also",
    "choices",
    "language",
    "untranslated",
)


class Trial:
    def __init__(self, builds: Builds, review: Review) -> None:
        self._builds = builds
        self._review = review
        self._lock = threading.Lock()
        self._pipeline: Pipeline | None = None
        self._visit: Visit | None = None
        self._microphone: tuple[Visit, Listening, soxr.ResampleStream] | None = None
        self._chosen = ""
        self._reply: Reply | None = None

    def ask(self, text: Question, same_visitor: bool = False, language: str = "") -> Json:
        """With no bundle yet, it has only the studio's own advice to give. With no `language`, it finds which."""
        if not self._builds.bundle():
            return {"reply": None, "advice": self._review.advise(text, language)}
        with self._lock:
            return self._explained(self._visitor(same_visitor, language).answer_text(text))

    def listen(
        self, rate_hz: Annotated[int, Meta(ge=8_000, le=384_000)], same_visitor: bool = False, language: str = ""
    ) -> Json:
        with self._lock:
            if self._microphone:
                self._microphone[1].close()
            visit = self._visitor(same_visitor, language)
            self._microphone = visit, visit.listen(), soxr.ResampleStream(rate_hz, RATE_HZ, 1, dtype="float32")
        return {}

    def hear(self, sound: bytes) -> Json:
        """Takes the microphone's next samples, as 32-bit floats, until the question has ended."""
        with self._lock:
            if not self._microphone or len(sound) % 4:
                raise FoyerError("the studio is not listening")
            visit, listening, resampler = self._microphone
            samples = np.nan_to_num(np.frombuffer(sound, np.float32)).clip(-1, 1)
            if (heard := listening.feed(resampler.resample_chunk(samples))) is None:
                return {"partial": listening.partial}
            self._microphone = None
            return self._explained(visit.answer_heard(heard), heard)

    def speech(self) -> bytes:
        """The last answer, as WAV."""
        with self._lock:
            if not (self._reply and self._reply.spoken):
                raise FoyerError("there is no answer to say")
            return self._latest().voice.as_wav(self._reply)

    def _visitor(self, same: bool, language: str) -> Visit:
        pipeline = self._latest()
        if not (same and self._visit and language == self._chosen):
            self._visit, self._chosen = pipeline.visit(language or None), language
        return self._visit

    def _latest(self) -> Pipeline:
        bundle = self._builds.bundle()
        if not bundle:
            raise FoyerError("the venue has not been built yet; build it under Publish")
        if not self._pipeline or self._pipeline.bundle is not bundle:
            self._pipeline = as_first_kiosk(bundle)
            self._visit = None
        return self._pipeline

    def _explained(self, reply: Reply, heard: Heard | None = None) -> Json:
        self._reply, fields = reply, asdict(reply)
        return {
            "reply": {name: fields[name] for name in SHOWN_FIELDS},
            "readings": [one.text for one in heard.hypotheses] if heard else [],
            "advice": self._review.advise(reply.heard, reply.language) if reply.heard else None,
        }
