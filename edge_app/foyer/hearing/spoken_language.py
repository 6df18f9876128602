"""Finds which of a venue's languages is being spoken, and has that language's recogniser read it."""

import math
from collections.abc import Mapping
from dataclasses import replace

from foyer.core.heard import Expected
from foyer.core.inference import Cancellation
from foyer.core.samples import RATE_HZ, Samples
from foyer.core.venue import code_of
from foyer.hearing.recognisers.interface import Recogniser, Transcript
from foyer.hearing.recognisers.steered.views import best_view
from foyer.hearing.recognisers.whisper.model import Whisper
from foyer.hearing.recognisers.whisper.recogniser import WhisperRecogniser

SURE_NATS, SURE_FROM_S = 6.0, 1.5  # with such a lead in so much sound, the rest of the question is not weighed
CLOSE_NATS = 2.5  # a language that is this close is read too
CONFIDENCE_NATS = 3.0  # times the log of how well a language's words fit the sound


class Polyglot:
    def __init__(self, whisper: Whisper, recognisers: Mapping[str, Recogniser | WhisperRecogniser]) -> None:
        self._whisper = whisper
        self._recognisers = recognisers

    def transcribe(
        self, sound: Samples, earlier: Transcript | None, cancelled: Cancellation, expected: Expected
    ) -> Transcript:
        def of(tag: str) -> Transcript | None:
            return earlier if earlier and earlier.language == tag else None

        sure = earlier.language if earlier and earlier.language_is_sure else ""
        if known := expected.language if expected.lead_nats == math.inf else sure:
            transcript = self._recognisers[known].transcribe(sound, of(known), cancelled)
            return replace(transcript, language=known, language_is_sure=True)
        if not (tree := self._whisper.listen(best_view(sound), cancelled)):
            return replace(earlier, hypotheses=()) if earlier else Transcript(())
        heard = self._whisper.languages_in(tree)
        nats = {tag: heard[code_of(tag)] + expected.lead_nats * (tag == expected.language) for tag in self._recognisers}
        first, second = sorted(nats, key=nats.__getitem__, reverse=True)[:2]
        lead, readings = nats[first] - nats[second], []
        for tag in (first, second)[: 1 + (lead < CLOSE_NATS)]:
            if isinstance(recogniser := self._recognisers[tag], WhisperRecogniser):
                readings.append(replace(recogniser.read(tree, of(tag), cancelled), language=tag))
            else:
                readings.append(replace(recogniser.transcribe(sound, of(tag), cancelled), language=tag))
        best = max(readings, key=lambda one: nats[one.language] + CONFIDENCE_NATS * math.log(one.confidence + 0.01))
        other = (second if best.language == first else first) if lead < SURE_NATS else ""
        return replace(best, language_is_sure=not other and len(sound) >= SURE_FROM_S * RATE_HZ, other_language=other)
