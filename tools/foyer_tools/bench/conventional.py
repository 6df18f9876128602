"""The usual offline voice pipeline: wait for silence, recognise, classify, synthesise."""

import queue
import time
from typing import Self

import numpy as np

from foyer.app.pipeline import Pipeline
from foyer.core.heard import Heard, Hypothesis
from foyer.core.samples import Samples
from foyer.hearing.listening import LONGEST_QUESTION_S, PATIENCE_S
from foyer.hearing.segmenter import Segmenter
from foyer.hearing.voice_detector import FRAME_S, FRAME_SAMPLES
from foyer_models.simulation.visitor import load_voice
from foyer_tools.bench.live import Turn
from foyer_tools.bench.recording import Recording
from foyer_tools.bench.rooms import Room
from foyer_tools.bench.whisper import Whisper

SILENCE_S = 0.7
SHORTEST_SPEECH_S = 0.2
MARGIN_FRAMES = 4


class Conventional:
    """It has every core, loaded models, and Foyer's voice detector and classifier."""

    def __init__(self, pipeline: Pipeline, room: Room) -> None:
        self._pipeline = pipeline
        self._room = room
        self._whisper = Whisper()
        self._voice = load_voice(pipeline.bundle.venue.settings.voice)
        self._sound: queue.SimpleQueue[Samples] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        self._room.microphone.start(lambda samples: self._sound.put(samples))
        return self

    def __exit__(self, *_: object) -> None:
        self._room.microphone.stop()

    def warm_up(self, text: str) -> None:
        self._whisper.transcribe(np.zeros(FRAME_SAMPLES, np.float32))
        list(self._voice.synthesize(text))

    def ask(self, recording: Recording) -> Turn:
        ends_at, self._sound = self._room.say(recording), queue.SimpleQueue()
        sound = self._listen()
        began = time.monotonic()
        text = self._whisper.transcribe(sound) if len(sound) else ""
        recognised = time.monotonic()
        heard = Heard("speech", (Hypothesis(text),), 1.0) if text else Heard("noise")
        reply = self._pipeline.visit().answer_heard(heard)
        replied = time.monotonic()
        sentence = next(iter(self._voice.synthesize(reply.spoken)))  # the first is enough to start playing
        answer_at = self._room.speaker.play(sentence.audio_int16_array, sentence.sample_rate)
        wait_s = self._room.wait_s(answer_at) if answer_at >= ends_at else answer_at - ends_at
        time.sleep(max(0.0, ends_at - time.monotonic()))
        self._room.speaker.stop()
        stages_s = {
            "silence": SILENCE_S,
            "recognise": recognised - began,
            "understand": replied - recognised,
            "voice": answer_at - replied,
        }
        return Turn(reply, wait_s, {name: 1000 * took for name, took in stages_s.items()})

    def _listen(self) -> Samples:
        segmenter, spare = Segmenter(self._pipeline.hearing.detector()), np.zeros(0, np.float32)
        while True:
            while len(spare) < FRAME_SAMPLES:
                spare = np.concatenate([spare, self._sound.get(timeout=PATIENCE_S)])
            segmenter.push(spare[:FRAME_SAMPLES])
            spare, heard_s = spare[FRAME_SAMPLES:], len(segmenter) * FRAME_S
            if segmenter.start is None:
                if heard_s >= PATIENCE_S:
                    return spare[:0]
            elif segmenter.quiet_frames * FRAME_S >= SILENCE_S or heard_s >= LONGEST_QUESTION_S:
                if segmenter.voiced_frames * FRAME_S >= SHORTEST_SPEECH_S:
                    return segmenter.sound(MARGIN_FRAMES)
                segmenter.discard()
