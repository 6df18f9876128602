"""The kiosk's self-examination. It never shows what the microphone heard, as someone may be talking nearby."""

from collections.abc import Callable, Iterator
from typing import Protocol

from foyer.audio.sound_cards import find_cards
from foyer.core import events
from foyer.core.bundle import Bundle
from foyer.core.events import Fault
from foyer.core.samples import RATE_HZ, Samples
from foyer.device import call_bell
from foyer.device.board import Board
from foyer.device.commissioning import Commissioning
from foyer.device.findings import Finding, failures, judge_hall, judge_level, not_measured, verdict
from foyer.device.hardware import Hardware
from foyer.device.listener import Listener, rising_tone
from foyer.turns.echo import echo_delay_s
from foyer.turns.inbox import Inbox
from foyer.turns.output import SpeechOutput
from foyer.turns.ports import TurnPipeline

HALL_S = 2.0  # also the time that a monitor's speakers need to wake
LONGEST_QUESTION_S = 4.5  # with its echo, it must fit in what the inbox remembers
STEP_S = 20.0
REPORT_S = 45.0
SHOWN_IF_WELL = ("commissioning", "hall noise", "level")

# Parts that are always checked, and so are well unless a fault names them.
_WELL = {
    "clock": "it is trusted",
    "settings": "they hold no mistake",
}


class ExaminedPipeline(TurnPipeline, Protocol):
    @property
    def bundle(self) -> Bundle: ...


class Doctor:
    """It reads the inbox, so it runs on the turn machine's thread or where there is none."""

    def __init__(
        self, hardware: Hardware, board: Board, inbox: Inbox, output: SpeechOutput, pipeline: ExaminedPipeline | None
    ) -> None:
        self._hardware = hardware
        self._board = board
        self._listener = Listener(inbox, output)
        self._output = output
        self._pipeline = pipeline
        self._now = inbox.clock.now

    def examine(self, standing: list[Fault], ask: Callable[[str], None] | None) -> Iterator[Finding]:
        """`ask` gives the technician an instruction. With None, nobody is there to walk through the controls."""
        commissioning = Commissioning(self._hardware, self._listener, ask)
        yield commissioning.run()
        faults = [*self._hardware.faults, *standing]
        faulty = {fault.part for fault in faults}
        for device in (self._hardware.microphone, self._hardware.speaker):
            if device.chooser.part not in faulty:
                yield Finding(device.chooser.part, "ok", device.description)
            if cards := find_cards(device.chooser.part):
                yield Finding(f"cards for the {device.chooser.part}", "ok", "; ".join(map(str, cards)))
        yield from failures(faults)
        if faulty & {"microphone", "speaker"}:
            yield Finding("sound path", "skipped", "it needs the microphone and the speaker")
        elif commissioning.cancels_own_echo:
            yield not_measured("sound path", "the microphone cancels the speaker's sound; ask the kiosk a question")
        else:
            yield from self._test_sound()
        yield from self._walk_through(faulty, ask)
        yield from (Finding(part, "ok", detail) for part, detail in _WELL.items() if part not in faulty)
        yield from self._board.findings()
        if self._pipeline:
            yield Finding("bundle", "ok", f"{self._pipeline.bundle.version}; every file matches its checksum")

    def examine_aloud(self, standing: list[Fault], broker: events.Broker) -> None:
        """For a technician with no keyboard: instructions and results are both shown and said."""

        def tell(text: str) -> None:
            broker.publish(events.Notice(text))
            self._say(text)

        try:
            tell("Testing the kiosk. Please keep quiet for a moment.")
            self._listener.wait(self._output.echoes_end_at)
            findings = list(self.examine(standing, tell))
            failed = [finding for finding in findings if finding.status == "failed"]
            shown = [*failed, *(finding for finding in findings if finding.part in SHOWN_IF_WELL)]
            broker.publish(events.Notice("\n".join([verdict(findings), *map(str, dict.fromkeys(shown))]), ("Close",)))
            self._say(" ".join([verdict(findings), *map(str, failed)]))
            self._listener.wait(self._output.voice_ends_at + REPORT_S, events.Pressed, events.Chose)
        finally:
            self._output.hush(self._now())
            broker.publish(events.Notice(""))

    def _test_sound(self) -> Iterator[Finding]:
        hall = self._listener.record(self._now(), self._now() + HALL_S)
        yield judge_hall(hall)
        question, played = self._test_question()
        returned = self._listener.play_and_record(played)
        if (delay_s := echo_delay_s(played, returned)) is None:
            remedy = (
                "If you heard nothing, check the speaker's power, its volume and the `speaker` setting. If you did, "
                "check the microphone's mute switch. A speakerphone that cancels its echo needs someone at the button"
            )
            yield Finding("sound path", "failed", "the test sound did not reach the microphone", remedy)
            return
        yield Finding("sound path", "ok", f"the test sound came back after {max(1000 * delay_s, 0):.0f} ms")
        yield judge_level(returned, hall)
        if self._pipeline is None or question is None:
            yield Finding("hearing", "skipped", "it needs a bundle with a short example question")
            return
        visit = self._pipeline.visit()
        if visit.answer_heard(visit.hear_recording(returned)).id == self._pipeline.visit().answer_text(question).id:
            yield Finding("hearing", "ok", f'"{question}" was heard and understood')
        else:
            remedy = "Run this again when the hall is quiet; if it still fails, move the microphone or try another"
            yield Finding("hearing", "failed", f'"{question}" was not understood', remedy)

    def _test_question(self) -> tuple[str | None, Samples]:
        """One of the venue's own questions, or else a rising tone."""
        if pipeline := self._pipeline:
            for topic in pipeline.answerer.suggestions(None).values():
                for question in topic:
                    if pipeline.visit().answer_text(question).id is None:
                        continue
                    sound = pipeline.voice.as_recording(pipeline.answerer.spoken_form(question))
                    if len(sound) < LONGEST_QUESTION_S * RATE_HZ:
                        return question, sound.clip(-1, 1)
        return None, rising_tone(1.0)

    def _walk_through(self, faulty: set[str], ask: Callable[[str], None] | None) -> Iterator[Finding]:
        controls = self._hardware.controls
        for part, device, instruction, sign in (
            ("button", controls.button, "Press the button.", events.Pressed),
            ("motion sensor", controls.motion, "Keep still for five seconds, then wave at the sensor.", events.Moved),
            ("lamp", controls.lamp, "Press the button if the lamp is flashing quickly.", events.Pressed),
            (
                call_bell.PART,
                controls.bell.output,
                "Press the button if the desk's bell or lamp is on.",
                events.Pressed,
            ),
        ):
            if part in faulty:
                continue
            if device is None or ask is None:
                yield Finding(part, "skipped", "its pin is open, and nobody tried it" if device else "it has no pin")
                continue
            if part == "lamp":
                device.blink(on_time=0.2, off_time=0.2)
            if part == call_bell.PART and not controls.bell.ring(afresh=True):
                yield from failures(filter(None, [controls.bell.fault]))
                continue
            ask(instruction)
            worked = self._listener.wait(self._now() + STEP_S, sign)
            controls.light_lamp()
            pin = device.pin.info.name
            remedy = f"Check its wires to {pin}, and its pin in the device settings"
            yield (
                Finding(part, "ok", f"it works, on {pin}")
                if worked
                else Finding(part, "failed", "no sign of it", remedy)
            )

    def _say(self, text: str) -> None:
        self._output.hush(self._now())
        if pipeline := self._pipeline:
            for number, speech in enumerate(pipeline.voice.speak(pipeline.answerer.spoken_form(text))):
                self._output.speak(speech, continues=number > 0)
