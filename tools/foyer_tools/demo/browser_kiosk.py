"""The kiosk's own turn machine and screen, with a browser for its hardware."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from foyer.app.pipeline import Pipeline
from foyer.core.events import Broker, SetVolume
from foyer.screen.server import Screen
from foyer.turns.machine import TurnMachine
from foyer_tools.demo.browser_sound import BrowserSound


@contextmanager
def browser_kiosk(pipeline: Pipeline, port: int) -> Iterator[Screen]:
    broker = Broker()
    sound = BrowserSound(broker.publish)
    machine = TurnMachine(pipeline, sound.microphone, sound.speaker, broker)
    with Screen(pipeline, pipeline.language, machine.send, port=port, sound=sound.attend) as screen:
        broker.subscribe(screen.on_event)
        screen.tell(keeps_words=False)
        machine.send(SetVolume(100))
        pipeline.warm()
        turns = threading.Thread(target=machine.run, name="turns", daemon=True)
        turns.start()
        try:
            yield screen
        finally:
            machine.close()
            turns.join()
