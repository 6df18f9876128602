"""Runs a Piper voice in two halves, so that sound starts early and memory stays small.

The planner lays out a whole phrase, which keeps its melody natural. The vocoder, which takes most of the time and
nearly all the working memory, then turns that plan into sound a piece at a time.
"""

import time
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foyer.core.inference import open_model
from foyer.core.speech import Phoneme, Speech
from foyer.language.speech import SpeechRules
from foyer.speaking.voice_files import PLANNER, VOCODER, VoiceStyle

SAMPLES_PER_FRAME = 256
CONTEXT_FRAMES = 12  # the vocoder's reach: with this much on each side, pieces join without a seam
FIRST_PIECE_FRAMES = 48  # by estimate, it plays for longer than the next takes to make on a Raspberry Pi 4
PIECE_FRAMES = 64  # larger is a little faster, and takes 0.4 MB more for each frame
UNHURRIED_PIECE_FRAMES = 256
KEEPS_UP = 0.75  # past this share of real time a phrase is finished before it is played, or it would stutter

HURRIED_PHRASE_SYMBOLS = 40  # with a visitor waiting, a phrase this long ends at the next comma
PHRASE_SYMBOLS = 200
LONGEST_PHRASE_SYMBOLS = 300  # ends between any two words

SILENCE = 0.01  # of full scale
MARGIN_S = (0.015, 0.04)  # kept before and after a sentence, for soft consonants
LIMITER_KNEE = 0.8

Wave = NDArray[np.float32]


class Synthesiser:
    def __init__(self, locate: Callable[[str], Path], style: VoiceStyle, rules: SpeechRules, threads: int) -> None:
        self._rules = rules
        self._style = style
        self._planner = open_model(locate(PLANNER), threads=threads, keep_memory=False)
        self._vocoder = open_model(locate(VOCODER), threads=threads, keep_memory=False)

    def whole(self, sentence: str) -> Speech:
        return _join(sentence, self._style.rate_hz, list(self._pieces(sentence, hurried=False)))

    def stream(self, sentence: str, pace: float = 1.0) -> Iterator[Speech]:
        """Pieces of one continuous sound. Only the first carries the text."""
        return self._pieces(sentence, hurried=True, pace=pace)

    def _pieces(self, sentence: str, hurried: bool, pace: float = 1.0) -> Iterator[Speech]:
        sounds = self._rules.phonemes(sentence, self._style.accent)
        symbols = [symbol for symbol in sounds if symbol in self._style.symbol_ids]
        symbols += ["."] * bool(symbols and symbols[-1] not in ".?!")  # Piper breaks off abruptly without one
        phrases = list(_phrases(symbols, HURRIED_PHRASE_SYMBOLS if hurried else PHRASE_SYMBOLS))
        text = sentence
        for number, phrase in enumerate(phrases, 1):
            plan, edges = self._plan(phrase, pace)
            for start, wave, ends_phrase in self._without_stutter(self._vocode(plan, hurried)):
                first, last = self._audible(wave)
                first = first if text else 0
                last = last if ends_phrase and number == len(phrases) else len(wave)
                if first < last:
                    timings = self._timings(phrase, edges - start - first, last - first)
                    yield Speech(text, _to_int16(wave[first:last]), self._style.rate_hz, timings)
                    text = ""

    def _plan(self, phrase: list[str], pace: float) -> tuple[Wave, NDArray[np.int64]]:
        """The vocoder's input, and the samples at which the symbols start and the last one ends."""
        ids = self._style.symbol_ids
        padded = [*chain.from_iterable((ids[symbol], ids["_"]) for symbol in ["^", *phrase]), ids["$"]]
        noise, length, length_noise = self._style.scales
        inputs = {
            "input": np.array([padded], np.int64),
            "input_lengths": np.array([len(padded)], np.int64),
            "scales": np.array([noise, length / pace, length_noise], np.float32),
        }
        plan, frames = self._planner.run(None, inputs)
        # A symbol's sound begins in the padding before it. Piper counts the padding after, which is 40 ms late.
        return plan, np.cumsum(frames.ravel().astype(np.int64))[:-1:2] * SAMPLES_PER_FRAME

    def _vocode(self, plan: Wave, hurried: bool) -> Iterator[tuple[int, Wave, bool]]:
        """Each piece's first sample, its sound, and whether it is the last."""
        frames, start = plan.shape[2], 0
        first_size, size = (FIRST_PIECE_FRAMES, PIECE_FRAMES) if hurried else (UNHURRIED_PIECE_FRAMES,) * 2
        while start < frames:
            end = start + (size if start else first_size)
            end = frames if end + CONTEXT_FRAMES >= frames else end
            lead = min(start, CONTEXT_FRAMES)
            wave = self._vocoder.run(None, {"plan": plan[:, :, start - lead : end + CONTEXT_FRAMES]})[0].ravel()
            wanted = wave[lead * SAMPLES_PER_FRAME :][: (end - start) * SAMPLES_PER_FRAME]
            yield start * SAMPLES_PER_FRAME, wanted * self._style.gain, end == frames
            start = end

    def _without_stutter(self, pieces: Iterator[tuple[int, Wave, bool]]) -> Iterator[tuple[int, Wave, bool]]:
        began = time.monotonic()
        first = next(pieces)
        keeps_up = time.monotonic() - began < KEEPS_UP * len(first[1]) / self._style.rate_hz
        return chain([first], pieces if keeps_up else list(pieces))

    def _audible(self, wave: Wave) -> tuple[int, int]:
        loud = np.flatnonzero(np.abs(wave) > SILENCE)
        if not len(loud):
            return len(wave), 0
        before, after = (round(margin * self._style.rate_hz) for margin in MARGIN_S)
        return max(0, int(loud[0]) - before), min(len(wave), int(loud[-1]) + after)

    def _timings(self, phrase: list[str], edges: NDArray[np.int64], length: int) -> tuple[Phoneme, ...]:
        times = (np.clip(edges, 0, length) / self._style.rate_hz).tolist()
        spans = zip(phrase, times[:-1], times[1:], strict=True)
        return tuple(Phoneme(symbol, start, end) for symbol, start, end in spans if start < end)


def _join(text: str, rate_hz: int, pieces: list[Speech]) -> Speech:
    timings: list[Phoneme] = []
    elapsed = 0.0
    for piece in pieces:
        moved = [Phoneme(sound.symbol, sound.start_s + elapsed, sound.end_s + elapsed) for sound in piece.phonemes]
        if timings and moved and timings[-1].symbol == moved[0].symbol:  # it was cut in two
            moved[0] = Phoneme(moved[0].symbol, timings.pop().start_s, moved[0].end_s)
        timings += moved
        elapsed += piece.duration_s
    samples = np.concatenate([np.zeros(0, np.int16), *(piece.samples for piece in pieces)])
    return Speech(text, samples, rate_hz, tuple(timings))


def _phrases(symbols: list[str], enough: int) -> Iterator[list[str]]:
    phrase: list[str] = []
    for symbol in symbols:
        at_comma = symbol == " " and len(phrase) >= enough and phrase[-1] in ",;:"
        overlong = len(phrase) >= LONGEST_PHRASE_SYMBOLS * (1 if symbol == " " else 1.2)
        if at_comma or overlong:
            yield phrase
            phrase = []
        if phrase or symbol != " ":
            phrase.append(symbol)
    if phrase:
        yield phrase


def _to_int16(wave: Wave) -> NDArray[np.int16]:
    """Rounds off the rare peak, where clipping would crackle."""
    below = np.clip(wave, -LIMITER_KNEE, LIMITER_KNEE)
    room = 1 - LIMITER_KNEE
    samples: NDArray[np.int16] = ((below + room * np.tanh((wave - below) / room)) * 32767).astype(np.int16)
    return samples
