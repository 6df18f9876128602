"""A card with nothing to answer from must say so, and stay up for the stick that mends it."""

import threading

import pytest

from foyer.app import kiosk as kiosk_module
from foyer.app.kiosk import Kiosk
from foyer.core import events
from foyer.servicing.paths import KioskPaths
from foyer.servicing.state import KioskState
from foyer_tools.building.writer import write_bundle
from support.sound_cards import FakeCard
from support.waiting import wait_for


@pytest.mark.parametrize("cause", ["this card has no venue", "it does not start (ValueError)"])
def test_it_is_said_aloud_and_shown(tmp_path, alsa, pins, monkeypatch, cause):
    card, seen, done = alsa.plug(0, FakeCard("Device", "Speakerphone", "1-1")), [], threading.Event()
    if "start" in cause:
        with write_bundle(tmp_path / "bundle"):
            monkeypatch.setattr(kiosk_module, "Pipeline", lambda *_, **__: int("from another release"))

    def notify(message):
        if done.is_set():
            raise KeyboardInterrupt

    monkeypatch.setattr(kiosk_module, "notify", notify)
    monkeypatch.setattr(kiosk_module, "CHECK_EVERY_S", 0.05)
    broker, paths = events.Broker(), KioskPaths(tmp_path / "bundle", tmp_path / "data", sticks=tmp_path / "sticks")
    broker.subscribe(seen.append)
    with KioskState(paths, broker) as state:
        thread = threading.Thread(target=Kiosk(state, None, broker).run, args=(None,), daemon=True)
        thread.start()
        wait_for(lambda: any(abs(sound).max(initial=0) > 0.1 for _, sound in list(card.played)))
        done.set()
        thread.join(60)
    faults = [fault for event in seen if isinstance(event, events.FaultsChanged) for fault in event.faults]
    assert ("bundle", cause) in [(fault.part, fault.cause) for fault in faults]
