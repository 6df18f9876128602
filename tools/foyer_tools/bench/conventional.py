"""The usual offline voice pipeline: wait for silence, recognise, classify, synthesise."""

import time

from foyer.app.pipeline import Pipeline
from foyer.core.heard import Heard, Hypothesis
from foyer.core.samples import RATE_HZ, Samples
from foyer_models.simulation.visitor import load_voice
from foyer_tools.bench.live import Turn
from foyer_tools.bench.whisper import Whisper

SILENCE_S = 0.7
LEAD_S = 0.3


class Conventional:
    """It has every core, loaded models, and Foyer's voice detector and classifier. It never cuts a question short."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._whisper = Whisper()
        self._voice = load_voice(pipeline.bundle.venue.settings.voice)

    def ask(self, sound: Samples, starts_s: float, silence_from_s: float) -> Turn:
        began = time.perf_counter()
        first, last = max(0, int((starts_s - LEAD_S) * RATE_HZ)), int((silence_from_s + SILENCE_S) * RATE_HZ)
        text = self._whisper.transcribe(sound[first:last])
        recognised = time.perf_counter()
        reply = self._pipeline.visit().answer_heard(
            Heard("speech", (Hypothesis(text),), 1.0) if text else Heard("noise")
        )
        replied = time.perf_counter()
        next(iter(self._voice.synthesize(reply.spoken)), None)  # the first sentence is enough to start playing
        spoken = time.perf_counter()
        stages_s = {
            "silence": SILENCE_S,
            "recognise": recognised - began,
            "understand": replied - recognised,
            "voice": spoken - replied,
        }
        return Turn(
            reply, silence_from_s + sum(stages_s.values()), {name: 1000 * took for name, took in stages_s.items()}
        )
