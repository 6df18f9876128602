"""Puts the kiosk together, and is the host that the servicer works on."""

import gc
import logging
import os
import threading
import time
import weakref
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from foyer.app.pipeline import Pipeline
from foyer.app.selftest import self_test
from foyer.audio.files import read_sound
from foyer.core import events
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.events import Fault
from foyer.core.memory import return_memory
from foyer.core.samples import RATE_HZ
from foyer.core.speech import Speech
from foyer.core.venue import Settings
from foyer.device.board import Board
from foyer.device.browser import point_browser
from foyer.device.doctor import Doctor
from foyer.device.hardware import Hardware
from foyer.device.health import CHECK_EVERY_S, Health
from foyer.device.listener import Listener
from foyer.device.settings import SettingsStore, check_settings
from foyer.device.sound_trial import SoundTrial
from foyer.device.systemd import notify
from foyer.language.loading import language_of
from foyer.servicing.servicer import Servicer
from foyer.servicing.state import KioskState
from foyer.turns.greeting import Greeter
from foyer.turns.machine import TurnMachine

if TYPE_CHECKING:
    from foyer.screen.server import Screen

LONGEST_ANNOUNCEMENT_S = 90.0
UNDRAWN_FAULT_S = 300.0  # time for the browser's own unit to have restarted it
CLOSE_PATIENCE_S = 5.0

log = logging.getLogger(__name__)


class Kiosk:
    def __init__(self, state: KioskState, settings: Path | None, broker: events.Broker) -> None:
        self._state = state
        self._broker = broker
        self._servicer = Servicer(state, self, broker, self_test)
        self._settings = SettingsStore(settings, state.paths.data)
        self._hardware = Hardware(self._settings, state.paths.data, self.send, self._call_doctor)
        self._turns = TurnMachine(None, self._hardware.microphone, self._hardware.speaker, broker)
        self._health = Health(broker, self._turns.inbox, self._servicer.bundle_failed)
        self._board = Board(state.paths.data, state.system.boot_id)
        listener = Listener(self._turns.inbox, self._turns.output, gives_way=True)
        self._sound_trial = SoundTrial(self._hardware, listener, self._turns.between_visitors)
        self._pipeline: Pipeline | None = None
        self._language = language_of(Settings())  # until a bundle loads
        self._screen: Screen | None = None
        self._greeter: Greeter | None = None
        self._started_at = time.monotonic()
        broker.subscribe(self._hardware.controls.on_event)
        broker.subscribe(self._follow)

    def send(self, input: events.Input) -> None:
        if isinstance(input, events.WantsStaff):  # at once, whatever the turns are doing, and even with no bundle
            self._hardware.controls.bell.ring()
            self._show_bell()
        if self._servicer.take(input):
            return
        if self._state.no_bundle and isinstance(input, events.Pressed):
            self._say_no_venue()
        else:
            self._turns.send(input)

    def run(self, port: int | None) -> None:
        """Serves until a KeyboardInterrupt. This thread checks the kiosk's health and feeds the watchdog."""
        try:
            self._serve(port, back_off_s=self._board.note_start())
        except Exception as error:
            self._board.note_failure(str(error) if isinstance(error, FoyerError) else events.describe_safely(error))
            raise
        self._settings.save()
        self._board.note_clean_exit()

    def _serve(self, port: int | None, back_off_s: float) -> None:
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            stack.callback(self._servicer.close)  # last, so that a stick which waits for a visitor to leave is let go
            if "NOTIFY_SOCKET" in os.environ:
                time.sleep(back_off_s)  # systemd can back off by itself only from version 254
            self._load_first_bundle()
            if port is not None:
                self._open_screen(stack, port)
            stack.enter_context(self._hardware)
            turns = threading.Thread(target=self._turns.run, name="turns", daemon=True)
            turns.start()
            stack.callback(turns.join, CLOSE_PATIENCE_S)
            stack.callback(self._turns.close)
            self._follow_settings()
            self._servicer.start()
            self._hardware.wait_until_tried()
            self._check_health()
            if self._state.no_bundle:
                self._say_no_venue()
            self._board.note_ready()
            notify("READY=1")
            print("Ready. Press the button or Enter, and ask a question.", flush=True)
            while True:
                time.sleep(CHECK_EVERY_S)
                self._check_health()

    @property
    def name(self) -> str | None:
        return self._settings.current.name.strip() or None

    def attend(self) -> AbstractContextManager[None]:
        return self._turns.attend()

    def say(self, text: str) -> None:
        self._turns.say(text).wait(LONGEST_ANNOUNCEMENT_S)

    def unload(self) -> None:
        if self._pipeline is None:
            return
        old, deadline = weakref.ref(self._pipeline), time.monotonic() + CLOSE_PATIENCE_S
        self._use(None)
        while old() is not None and time.monotonic() < deadline:  # the screen lets go on its own thread
            time.sleep(0.02)
            gc.collect()
        gc.collect()
        return_memory()

    def load(self, bundle: Bundle) -> None:
        self.unload()
        pipeline = Pipeline(bundle, self._state.clock, self.name, effort=None)
        pipeline.warm()
        pipeline.ring = self._hardware.controls.bell.ring
        pipeline.keeps_words = lambda: self._state.keeps_words
        return_memory()
        self._greeter = Greeter(bundle.venue.settings, pipeline.language.wording)
        self._language = pipeline.language
        self._use(pipeline)

    def apply_settings(self, text: str) -> None:
        name = self.name
        self._settings.change(check_settings(text))
        self._settings.save()
        self._follow_settings()
        if self.name != name and self._pipeline:
            self.unload()
            self._state.reload(self.load)  # some answers and the "you are here" belong to one kiosk

    def health(self) -> dict[str, object]:
        return {
            "faults": [asdict(fault) for fault in self._health.faults],
            "settings": asdict(self._settings.current),
            "microphone": self._hardware.microphone.description,
            "speaker": self._hardware.speaker.description,
            **self._hardware.microphone.levels(),
            **self._board.readings(),
            "running_s": round(time.monotonic() - self._started_at),
            "turns": self._health.turns,
            "failed_turns": self._health.failed_turns,
            "screen_undrawn_s": self._screen and self._screen.undrawn_s(),
        }

    def _load_first_bundle(self) -> None:
        if self._state.paths.sticks is None:  # then nothing can bring it another
            self._state.load_best(self.load)
        else:
            self._state.reload(self.load)

    def _say_no_venue(self) -> None:
        def play() -> None:
            if time.monotonic() > self._turns.output.voice_ends_at:
                samples = (read_sound(self._language.no_venue_sound) * 32767).clip(-32767, 32767).astype("int16")
                self._turns.output.speak(Speech("", samples, RATE_HZ, ()), continues=False)

        self._turns.between_visitors(play)

    def _open_screen(self, stack: ExitStack, port: int) -> None:
        from foyer.screen.server import Screen

        self._screen = stack.enter_context(Screen(self._pipeline, self._language, self.send, port=port))
        self._broker.subscribe(self._screen.on_event)
        print(f"The screen is at {self._screen.url}", flush=True)

    def _use(self, pipeline: Pipeline | None) -> None:
        self._pipeline = self._turns.pipeline = pipeline
        if self._screen:
            self._screen.set_language(self._language)
            self._screen.use(pipeline)

    def _follow_settings(self) -> None:
        self._hardware.follow_settings()
        self._turns.send(events.SetVolume(self._settings.current.volume))
        if self._screen:
            point_browser(self._screen.url, self._settings.current.screens, self._settings.current.touch)

    def _follow(self, event: events.Event) -> None:
        if isinstance(event, events.VolumeChanged) and event.percent != self._settings.current.volume:
            self._settings.change({"volume": event.percent})
        walked_up = event == events.VisitorArrived("motion")
        if walked_up and self._greeter and (greeting := self._greeter.greeting(self._state.clock())):
            self._turns.say(greeting)

    def _show_bell(self) -> None:
        if self._screen:
            self._screen.show_bell(self._hardware.controls.bell.state)

    def _check_health(self) -> None:
        self._hardware.controls.connect(self._settings.current)
        self._show_bell()
        self._settings.save()
        if self._screen:
            self._screen.tell(keeps_words=self._state.keeps_words, knows_as_of=self._state.knows_as_of)
        self._health.check(
            [*self._hardware.faults, *self._sound_trial.check(), *self._board.check(), *self._standing_faults()]
        )
        if self._health.turns_progress and not self._hardware.needs_restart:
            notify("WATCHDOG=1")
        else:
            log.error("turns, capture or playback have stopped, so the watchdog is not being fed")

    def _standing_faults(self) -> list[Fault]:
        faults = [*self._state.faults(), *filter(None, [self._state.no_bundle])]
        if self._screen and self._settings.current.screens and (self._screen.undrawn_s() or 0) > UNDRAWN_FAULT_S:
            faults.append(Fault("screen", "the page has stopped drawing", "Check the monitor's power and cable"))
        return faults

    def _call_doctor(self) -> None:
        def examine() -> None:
            doctor = Doctor(self._hardware, self._board, self._turns.inbox, self._turns.output, self._pipeline)
            doctor.examine_aloud(self._standing_faults(), self._broker)

        self._turns.send(events.Finished())  # the press that began the hold also began a visit
        self._turns.between_visitors(examine)
