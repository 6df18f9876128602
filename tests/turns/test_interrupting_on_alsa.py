"""Talking over the kiosk through real libasound, in real time. The sound server loops the speaker back."""

import threading
import time
from contextlib import ExitStack

import numpy as np

from foyer.audio.capture import AlsaMicrophone
from foyer.audio.playback import AlsaSpeaker
from foyer.audio.sound_cards import CardChooser
from foyer.core import events
from foyer.core.samples import RATE_HZ
from foyer.turns.machine import TurnMachine
from foyer_models.simulation.acoustics import hubbub
from support.loopback import loopback
from support.rooms import ECHO_LEVEL, Room, RoomMicrophone
from support.waiting import wait_for

DOG, PARKING = "Can I bring my dog?", "Where can I park my car?"
TRIES = 8  # on a busy machine the sound server drops sound, which rightly costs the canceller its trust


def test_a_visitor_interrupts_in_a_ringing_noisy_room(pipeline, say, tmp_path, monkeypatch):
    broker, seen = events.Broker(), []
    broker.subscribe(lambda event: seen.append((time.monotonic(), event)))
    cafe = hubbub([say(DOG)[::-1], say(PARKING)[::-1]], 5, np.random.default_rng(0))
    lesson = pipeline.visit().answer_text(PARKING).text

    def times_of(wanted):
        return [at for at, event in list(seen) if event == wanted]

    def answers():
        return [event.reply.id for _, event in list(seen) if isinstance(event, events.Replied)]

    def interrupts():
        machine.say(lesson).wait(60)
        seen.clear()
        machine.send(events.Pressed())
        room.unsaid = np.pad(say(PARKING), (RATE_HZ, 0))
        began_at = wait_for(lambda: times_of(events.StateChanged("speaking")))[0]
        time.sleep(max(began_at + 1.5 - time.monotonic(), 0))
        ends_at, asked_at = machine.output.voice_ends_at, time.monotonic()
        room.unsaid = say(DOG)
        stopped_at = wait_for(lambda: [at for at in times_of(events.StateChanged("listening")) if at > began_at])[0]
        if cut_short := asked_at < stopped_at < ends_at:
            wait_for(lambda: len(times_of(events.StateChanged("speaking"))) > 1)
        machine.send(events.Finished())
        wait_for(lambda: times_of(events.VisitorLeft()))
        return cut_short and answers() == ["parking", "dogs"]

    with loopback(echo=True, record=False) as air, ExitStack() as stack:
        for name, value in air.environment.items():
            monkeypatch.setenv(name, value)
        microphone = AlsaMicrophone(CardChooser("microphone", "auto", tmp_path))
        speaker = AlsaSpeaker(CardChooser("speaker", "auto", tmp_path))
        for device in (microphone, speaker):
            device.open()
            stack.callback(device.close)
            device.tried.wait(60)
        room = RoomMicrophone(microphone, Room(), cafe * (ECHO_LEVEL / 20 / cafe.std()))
        machine = TurnMachine(pipeline, room, speaker, broker)
        turns = threading.Thread(target=machine.run, daemon=True)
        turns.start()
        stack.callback(turns.join, 60)
        stack.callback(machine.close)
        assert any(interrupts() for _ in range(TRIES))
