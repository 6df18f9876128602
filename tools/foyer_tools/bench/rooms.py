"""Where the questions are played: straight into a pipeline, or through the air between a speaker and a microphone."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import numpy as np
import soxr
from numpy.typing import NDArray

from foyer.audio.capture import AlsaMicrophone
from foyer.audio.playback import AlsaSpeaker
from foyer.audio.ports import Microphone, Speaker
from foyer.audio.sound_cards import CardChooser
from foyer.core.errors import FoyerError
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.voice_detector import FRAME_S, FRAME_SAMPLES
from foyer_tools.bench.recording import Recording

OPENING_S = 10
ANSWER_MATCHED_S, ANSWER_RECORDED_S = 0.4, 1.5
LEAST_LIKENESS = 0.2


class Room(Protocol):
    @property
    def microphone(self) -> Microphone: ...

    @property
    def speaker(self) -> Speaker: ...

    def say(self, recording: Recording) -> float:
        """Returns at once, with the time at which its speech will end."""

    def wait_s(self, answer_at: float) -> float:
        """From the end of that speech to the sound that the speaker promised for this time."""


class SimulatedRoom:
    """It has no echo, and no delay but a microphone's period. A sound card adds the same to any pipeline."""

    def __init__(self) -> None:
        self.microphone, self.speaker = _Tape(), _InstantSpeaker()
        self._ends_at = 0.0

    def say(self, recording: Recording) -> float:
        self._ends_at = self.microphone.play(recording.sound) + recording.ends_s
        return self._ends_at

    def wait_s(self, answer_at: float) -> float:
        return answer_at - self._ends_at


class _Tape:
    def __init__(self) -> None:
        self._stopped = threading.Event()
        self._tape: tuple[Samples, float] = np.zeros(0, np.float32), 0.0

    def play(self, sound: Samples) -> float:
        """Returns the time of its first sample."""
        self._tape = sound, time.monotonic()
        return self._tape[1]

    def start(self, deliver: Callable[[Samples], None]) -> None:
        self._stopped = threading.Event()
        threading.Thread(target=self._capture, args=(deliver, self._stopped), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _capture(self, deliver: Callable[[Samples], None], stopped: threading.Event) -> None:
        """As from a sound card, a period arrives once its last sample has been spoken."""
        period_ends_at = time.monotonic() + FRAME_S
        while not stopped.wait(max(0.0, period_ends_at - time.monotonic())):
            sound, began_at = self._tape
            end = round((period_ends_at - began_at) * RATE_HZ)
            period = np.zeros(FRAME_SAMPLES, np.float32)
            heard = sound[max(0, end - FRAME_SAMPLES) : max(0, end)]
            first = max(0, FRAME_SAMPLES - end)
            period[first : first + len(heard)] = heard
            deliver(period)
            period_ends_at += FRAME_S


class _InstantSpeaker:
    def __init__(self) -> None:
        self._free_at = 0.0

    def play(self, samples: NDArray[np.int16], rate_hz: int) -> float:
        starts_at = max(time.monotonic(), self._free_at)
        self._free_at = starts_at + len(samples) / rate_hz
        return starts_at

    def stop(self) -> None:
        self._free_at = 0.0


class SoundCardRoom:
    """The question and the answer both sound, and are found in one recording, so no clock is trusted."""

    def __init__(self, microphone: Microphone, speaker: Speaker, visitor: Speaker) -> None:
        self.microphone, self.speaker = _Recorder(microphone), _NotingSpeaker(speaker)
        self._visitor = visitor
        self._question = Recording(np.zeros(0, np.float32), 0.0)

    def say(self, recording: Recording) -> float:
        self._question = recording
        self.microphone.recorded, self.speaker.played = [], {}
        return self._visitor.play((recording.sound.clip(-1, 1) * 32767).astype(np.int16), RATE_HZ) + recording.ends_s

    def wait_s(self, answer_at: float) -> float:
        time.sleep(max(0.0, answer_at + ANSWER_RECORDED_S - time.monotonic()))
        recorded = np.concatenate([np.zeros(1, np.float32), *self.microphone.recorded])
        samples, rate_hz = self.speaker.played[answer_at]
        answer = soxr.resample(samples[: round(ANSWER_MATCHED_S * rate_hz)] / np.float32(32768), rate_hz, RATE_HZ)
        ends = round(self._question.ends_s * RATE_HZ)
        last_words = self._question.sound[max(0, ends - RATE_HZ) : ends]
        ended = _find(last_words, recorded) + len(last_words)
        return _find(answer, recorded[ended:]) / RATE_HZ


class _Recorder:
    def __init__(self, microphone: Microphone) -> None:
        self.recorded: list[Samples] = []
        self._microphone = microphone

    def start(self, deliver: Callable[[Samples], None]) -> None:
        def record(samples: Samples) -> None:
            self.recorded.append(samples)
            deliver(samples)

        self._microphone.start(record)

    def stop(self) -> None:
        self._microphone.stop()


class _NotingSpeaker:
    def __init__(self, speaker: Speaker) -> None:
        self.played: dict[float, tuple[NDArray[np.int16], int]] = {}
        self._speaker = speaker

    def play(self, samples: NDArray[np.int16], rate_hz: int) -> float:
        starts_at = self._speaker.play(samples, rate_hz)
        self.played[starts_at] = samples, rate_hz
        return starts_at

    def stop(self) -> None:
        self._speaker.stop()


@contextmanager
def sound_card_room(device: str) -> Iterator[SoundCardRoom]:
    """The device is opened twice for playing, so it must mix, as ALSA's `default` does."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        microphone = AlsaMicrophone(CardChooser("microphone", device, Path(folder)))
        speaker, visitor = (AlsaSpeaker(CardChooser("speaker", device, Path(folder))) for _ in range(2))
        for part in (microphone, speaker, visitor):
            part.open()
            stack.callback(part.close)
            part.tried.wait(OPENING_S)
            if fault := part.fault:
                raise FoyerError(f"--sound-card: {fault}")
        yield SoundCardRoom(microphone, speaker, visitor)


def _find(sound: Samples, recorded: Samples) -> int:
    size = len(recorded) + len(sound)
    matches = np.abs(np.fft.irfft(np.fft.rfft(recorded, size) * np.fft.rfft(sound, size).conj(), size))
    start = int(matches[: max(1, len(recorded))].argmax())
    if matches[start] <= LEAST_LIKENESS * np.linalg.norm(sound) * np.linalg.norm(recorded[start : start + len(sound)]):
        raise FoyerError("--sound-card: the microphone did not hear the loudspeaker; put them closer, or turn it up")
    return start
