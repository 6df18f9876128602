"""The assembled kiosk, as the servicer and a technician at the button meet it."""

import threading
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from foyer.app import kiosk as kiosk_module
from foyer.app.kiosk import Kiosk
from foyer.core import events
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.device import commissioning, controls, doctor, findings
from foyer.servicing.paths import KioskPaths
from foyer.servicing.state import KioskState
from foyer.speaking.voice import Voice
from support.sound_cards import FakeCard
from support.waiting import wait_for


@pytest.fixture
def running(starter_bundle, tmp_path, alsa, pins, monkeypatch):
    card = alsa.plug(0, FakeCard("Device", "Speakerphone", "1-1"))
    (tmp_path / "device.toml").touch()
    rig = SimpleNamespace(seen=[], told=[], card=card, stopping=False)

    def notify(message):
        rig.told.append(message)
        if rig.stopping:
            raise KeyboardInterrupt

    monkeypatch.setattr(kiosk_module, "notify", notify)
    monkeypatch.setattr(kiosk_module, "CHECK_EVERY_S", 0.05)
    broker, paths = events.Broker(), KioskPaths(starter_bundle, tmp_path / "data")
    broker.subscribe(rig.seen.append)
    with KioskState(paths, broker) as state:
        rig.kiosk = Kiosk(state, tmp_path / "device.toml", broker)
        thread = threading.Thread(target=rig.kiosk.run, args=(0,), daemon=True)
        thread.start()
        wait_for(lambda: "READY=1" in rig.told)
        yield rig
        rig.stopping = True
        thread.join(60)


def test_a_new_bundle_takes_over_between_visitors_and_never_beside_the_old_one(running, starter_bundle):
    kiosk, seen = running.kiosk, running.seen
    pipeline = kiosk._turns.pipeline
    old = [weakref.ref(part) for part in (pipeline, pipeline.hearing, pipeline.voice, pipeline.understander)]
    del pipeline
    kiosk.send(events.Typed("Can I bring my dog?"))
    wait_for(lambda: events.StateChanged("speaking") in seen)
    threading.Timer(0.3, kiosk.send, [events.Finished()]).start()
    with kiosk.attend():
        assert events.VisitorLeft() in seen
        kiosk.unload()
        assert [part() for part in old] == [None] * 4
        kiosk.send(events.Pressed())
        kiosk.say("Nobody hears this.")
        kiosk.load(Bundle(starter_bundle))
        kiosk.say("Done.")
        with pytest.raises(FoyerError, match="volume"):
            kiosk.apply_settings("volume = -1")
        kiosk.apply_settings("volume = 20")
    assert events.VisitorArrived("button") not in seen and events.VolumeChanged(20) in seen
    assert kiosk.health()["settings"]["volume"] == 20
    kiosk.send(events.Typed("Where can I park?"))
    wait_for(lambda: [event.reply.id for event in seen if isinstance(event, events.Replied)] == ["dogs", "parking"])


def test_staff_are_called_in_the_middle_of_an_answer_and_said_to_be_only_if_they_were(running, pins):
    def calls():
        replies = [event.reply for event in running.seen if isinstance(event, events.Replied)]
        return [(reply.called_staff, "I've called" in reply.text) for reply in replies[1:]]

    running.kiosk.send(events.Typed("When are you open?"))
    wait_for(lambda: events.StateChanged("speaking") in running.seen)
    running.kiosk.send(events.WantsStaff())
    wait_for(lambda: calls() == [(False, False)])
    running.kiosk.apply_settings("call_pin = 25")
    running.kiosk.send(events.WantsStaff())
    assert pins.pin(25).state
    wait_for(lambda: calls() == [(False, False), (True, True)])


def test_staff_are_called_with_no_bundle_loaded(running, pins):
    running.kiosk.apply_settings("call_pin = 25")
    with running.kiosk.attend():
        running.kiosk.unload()
        running.kiosk.send(events.WantsStaff())
        assert pins.pin(25).state
        wait_for(lambda: running.kiosk._screen._scene.whole["bell"] == "called")


def test_the_watchdog_starves_while_capture_is_dead_and_is_fed_when_it_returns(running, monkeypatch, caplog):
    monkeypatch.setattr("foyer.audio.capture.STALL_S", 0.05)
    running.card.stalled = True
    wait_for(lambda: "not being fed" in caplog.text)
    fed, complaints = len(running.told), caplog.text.count("not being fed")
    wait_for(lambda: caplog.text.count("not being fed") > complaints + 3)
    assert len(running.told) == fed
    running.card.stalled = False
    wait_for(lambda: len(running.told) > fed)


def test_holding_the_button_walks_through_the_controls_and_shows_the_result(running, pins, monkeypatch):
    monkeypatch.setattr(controls, "HOLD_S", 0.2)
    monkeypatch.setattr(controls, "SETTLED_S", 0)
    monkeypatch.setattr(doctor, "HALL_S", 0.1)
    monkeypatch.setattr(commissioning, "TONE_S", 0.01)
    monkeypatch.setattr(commissioning, "ANSWER_S", 0)
    monkeypatch.setattr(Voice, "speak", lambda self, spoken: iter(()))  # speaking it all would take a minute
    monkeypatch.setattr(doctor.Doctor, "_test_question", lambda self: (None, np.zeros(160, np.float32)))

    def notice(words):
        return wait_for(lambda: [e.text for e in running.seen if isinstance(e, events.Notice) and words in e.text])[0]

    def press(seconds=0.0):
        pins.pin(17).drive_low()
        threading.Event().wait(seconds)
        pins.pin(17).drive_high()

    running.kiosk.apply_settings("call_pin = 25")
    press(0.3)
    notice("Testing the kiosk")
    monkeypatch.setattr(controls, "HOLD_S", 30)
    notice("Press the button.")
    press()
    notice("wave at the sensor")
    pins.pin(27).drive_high()
    notice("lamp is flashing")
    press()
    notice("desk's bell or lamp")
    assert pins.pin(25).state
    press()
    report = notice("checks failed")
    assert report.startswith("2 of") and "Not measured: power" in report and "did not reach the microphone" in report
    running.kiosk.send(events.Chose("Close"))
    wait_for(lambda: events.Notice("") in running.seen)


@pytest.mark.parametrize(
    ("question", "hall", "advice"),
    [(0.1, 0.001, ""), (2.0, 0.001, "Lower"), (0.0005, 0.00001, "Raise the microphone"), (0.02, 0.01, "away from")],
)
def test_the_doctor_says_which_way_to_turn_the_level(question, hall, advice):
    noise = np.random.default_rng(0).standard_normal(16_000)
    finding = findings.judge_level((question * noise).clip(-1, 1), hall * noise)
    assert advice in finding.remedy and (finding.status == "failed") == bool(advice)
