"""The usual offline voice pipeline: wait for silence, recognise, classify, synthesise."""

import queue
import time
from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from foyer.app.edition import Edition
from foyer.app.pipeline import Pipeline
from foyer.core.heard import Heard, Hypothesis
from foyer.core.inference import usable_cores
from foyer.core.samples import Samples
from foyer.hearing.listening import LONGEST_QUESTION_S, PATIENCE_S
from foyer.hearing.segmenter import Segmenter
from foyer.hearing.voice_detector import FRAME_S, FRAME_SAMPLES
from foyer.speaking.voice_files import STYLE, VoiceStyle, open_voice
from foyer_models.simulation.visitor import load_voice
from foyer_tools.bench.live import Turn
from foyer_tools.bench.recording import Recording
from foyer_tools.bench.rooms import Room
from foyer_tools.bench.whisper import Whisper

SILENCE_S = 0.7
SHORTEST_SPEECH_S = 0.2
MARGIN_FRAMES = 4


def _voice_of(edition: Edition) -> Callable[[str], tuple[NDArray[np.int16], int]]:
    """It makes a text's first sentence, which is enough to start playing. Other languages have the bundle's voice."""
    if edition.language.code == "en":
        piper = load_voice(edition.bundle.venue.settings.voice)
        return lambda text: ((first := next(iter(piper.synthesize(text)))).audio_int16_array, first.sample_rate)
    rules = edition.language.speech
    voice = open_voice(edition.bundle.path, edition.bundle.read(STYLE, VoiceStyle), rules, usable_cores())
    return lambda text: ((whole := voice.whole(rules.sentences(text)[0])).samples, whole.rate_hz)


class Conventional:
    """It has every core, loaded models, and Foyer's voice detector and classifier."""

    def __init__(self, pipeline: Pipeline, room: Room) -> None:
        self._pipeline = pipeline
        self._room = room
        self._whisper = Whisper(pipeline.languages)
        self._voices = {tag: _voice_of(pipeline.edition(tag)) for tag in pipeline.languages}
        self._sound: queue.SimpleQueue[Samples] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        self._room.microphone.start(lambda samples: self._sound.put(samples))
        return self

    def __exit__(self, *_: object) -> None:
        self._room.microphone.stop()

    def warm_up(self, text: str) -> None:
        self._whisper.transcribe(np.zeros(FRAME_SAMPLES, np.float32))
        for first_sentence in self._voices.values():
            first_sentence(text)

    def ask(self, recording: Recording) -> Turn:
        ends_at, self._sound = self._room.say(recording), queue.SimpleQueue()
        sound = self._listen()
        began = time.monotonic()
        text, tag = self._whisper.transcribe(sound) if len(sound) else ("", "")
        recognised = time.monotonic()
        heard = Heard("speech", (Hypothesis(text),), 1.0, language=tag) if text else Heard("noise")
        reply = self._pipeline.visit().answer_heard(heard)
        replied = time.monotonic()
        answer_at = self._room.speaker.play(*self._voices[reply.language](reply.spoken))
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
