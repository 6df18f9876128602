"""Finds the microphone, the speaker and the gain by trying them.

No card says what is plugged into it, and an empty socket gives noise. So a tone goes through each output while each
input listens, and only a pair that carries that very tone counts.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from foyer.audio.capture import decibels
from foyer.audio.devices import RETRY_S, STALL_S, SoundDevice
from foyer.audio.sound_cards import Card
from foyer.core import events
from foyer.core.samples import RATE_HZ, Samples
from foyer.device.findings import Finding
from foyer.device.hardware import Hardware
from foyer.device.listener import Listener, rising_tone
from foyer.turns.echo import echo_delay_s

PART = "commissioning"
TONE_S = 0.6
QUIET_S = 0.3
OPENING_S = RETRY_S + STALL_S
ANSWER_S = 6.0  # for a technician to press
SPEAKING_S = 4.0
FAINTEST_DB = -55.0  # anything less is taken for an output leaking into the empty socket beside it
LIVELY_DB = 10.0  # between speech and its pauses; an empty socket's noise is steady
TONE_PEAK_DB = (-30.0, -15.0)  # the kiosk's voice peaks up to 12 dB higher, and must not clip
GAINS = (25, 100)  # percent; any lower would suit a close speaker, and lose the visitor
GAIN_STEP = 15

Choice = Card | None  # None: an ALSA device that the settings or the system name, which stays as it is


@dataclass(frozen=True)
class _Pair:
    microphone: Choice
    speaker: Choice


class Commissioning:
    """`ask` gives a technician an instruction. With None, nobody is there, and a proven card is not given up."""

    def __init__(self, hardware: Hardware, listener: Listener, ask: Callable[[str], None] | None) -> None:
        self.cancels_own_echo = False
        self._hardware = hardware
        self._microphone, self._speaker = hardware.microphone, hardware.speaker
        self._listener = listener
        self._ask = ask
        self._microphones = self._microphone.chooser.candidates(afresh=ask is not None)
        self._speakers = self._speaker.chooser.candidates(afresh=ask is not None)
        self._tone = rising_tone(TONE_S)

    def run(self) -> Finding:
        if not (self._microphones and self._speakers):
            return Finding(PART, "skipped", "it needs a microphone and a speaker")
        if not any([*self._microphones, *self._speakers]):
            return Finding(PART, "skipped", "ALSA's own devices are in use, so there is no card to choose")
        try:
            finding = self._choose()
        finally:
            self._listener.output.hush(self._listener.now())
            self._hardware.follow_settings()
            self._microphone.chooser.set_levels()
        self._listener.wait(self._listener.now() + QUIET_S)
        self._wait_until(lambda: not (self._microphone.fault or self._speaker.fault))
        return finding

    def _choose(self) -> Finding:
        heard: dict[_Pair, float] = {}
        unheard: list[Choice] = []
        for speaker in self._speakers:
            if self._switch(self._speaker, speaker):
                levels = {_Pair(one, speaker): self._tone_level_db(one) for one in self._microphones}
                if carried := {pair: level for pair, level in levels.items() if level > FAINTEST_DB}:
                    heard |= carried
                else:
                    unheard.append(speaker)
        # A speakerphone hides its own sound from its microphone, which may well hear a monitor.
        doubtful = [one for one in unheard if not heard or (one and one in self._microphones)]
        if pair := self._ask_technician(doubtful):
            self.cancels_own_echo = True
            return self._keep(pair, gain=None)
        if heard:
            pair = max(heard, key=heard.__getitem__)
            if self._switch(self._speaker, pair.speaker) and self._switch(self._microphone, pair.microphone):
                return self._keep(pair, self._find_gain())
        cause = "no microphone heard any speaker, so either may be an empty socket"
        remedy = "Check their plugs, power, mute switches and the volume. Then hold the button for 10 seconds"
        return Finding(PART, "failed", cause, remedy)

    def _tone_level_db(self, microphone: Choice) -> float:
        """How much louder it is with the tone than without, in dB of full scale. Nothing, unless it holds the tone."""
        if not self._switch(self._microphone, microphone):
            return decibels(0)
        self._microphone.chooser.try_gain(None)
        quiet = self._listener.record(self._listener.now(), self._listener.now() + QUIET_S)
        returned = self._listener.play_and_record(self._tone)
        if not len(quiet) or not len(returned) or echo_delay_s(self._tone, returned) is None:
            return decibels(0)
        return decibels(max(float(returned.var() - quiet.var()), 0) ** 0.5)

    def _find_gain(self) -> int | None:
        chooser, (too_faint, too_loud) = self._microphone.chooser, TONE_PEAK_DB
        if (gain := chooser.try_gain(None)) is None:
            return None
        tried: set[int] = set()
        lowered = False
        while gain not in tried:
            tried.add(gain)
            chooser.try_gain(gain)
            self._listener.wait(self._listener.now() + QUIET_S)
            peak_db = decibels(float(np.abs(self._listener.play_and_record(self._tone)).max(initial=0)))
            if peak_db > too_loud:
                gain, lowered = max(gain - GAIN_STEP, GAINS[0]), True
            elif peak_db < too_faint and not lowered:
                gain = min(gain + GAIN_STEP, GAINS[1])
        return gain

    def _ask_technician(self, speakers: Iterable[Choice]) -> _Pair | None:
        listener = self._listener
        if self._ask is None:
            return None
        for speaker in speakers:
            if not self._switch(self._speaker, speaker):
                continue
            self._ask("Press the button if you hear rising tones now.")
            listener.play(np.tile(self._tone, 3))
            if not listener.wait(listener.output.voice_ends_at + ANSWER_S, events.Pressed):
                continue
            for microphone in sorted(self._microphones, key=lambda one: one != speaker):
                if self._switch(self._microphone, microphone):
                    self._ask("Now count to five aloud, where a visitor would stand.")
                    starts_at = max(listener.now(), listener.output.echoes_end_at)
                    if _holds_speech(listener.record(starts_at, starts_at + SPEAKING_S)):
                        return _Pair(microphone, speaker)
        return None

    def _keep(self, pair: _Pair, gain: int | None) -> Finding:
        detail = f"{pair.microphone or 'the microphone'} goes with {pair.speaker or 'the speaker'}"
        detail += f", at a gain of {gain}%" if gain else ""
        saved = [
            self._microphone.chooser.settle(pair.microphone, gain),
            self._speaker.chooser.settle(pair.speaker, None),
        ]
        if all(saved):
            return Finding(PART, "ok", detail)
        return Finding(
            PART, "failed", f"{detail}, but that cannot be saved", "Check the data folder and its free space"
        )

    def _switch(self, device: SoundDevice, card: Choice) -> bool:
        """Whether it opens. A monitor's card does not, unless the monitor takes sound."""
        if card is None:
            return bool(device.description)
        earlier = device.fault
        device.use(card.port or card.id)

        def is_refused() -> bool:
            fault = device.fault
            return fault is not None and fault is not earlier and str(card) in fault.cause

        self._wait_until(lambda: device.description == str(card) or is_refused())
        return device.description == str(card)

    def _wait_until(self, is_done: Callable[[], bool]) -> None:
        deadline = self._listener.now() + OPENING_S
        while not is_done() and self._listener.now() < deadline:
            self._listener.wait(self._listener.now() + 0.02)


def _holds_speech(sound: Samples) -> bool:
    frame = RATE_HZ // 20
    if len(sound) < 10 * frame:
        return False
    levels = sound[: len(sound) // frame * frame].reshape(-1, frame).std(axis=1)
    pauses_db, speech_db = map(decibels, np.percentile(levels, [10, 85]))  # a click is too short to count
    return speech_db > max(pauses_db + LIVELY_DB, FAINTEST_DB)
