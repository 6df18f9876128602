import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from foyer.core.events import Fault, FaultsChanged, Moved, Pressed, Replied, StateChanged
from foyer.core.reply import Reply
from foyer.device import call_bell
from foyer.device.controls import Controls
from foyer.device.settings import DeviceSettings
from support.waiting import wait_for


@pytest.fixture
def panel(pins):
    panel = SimpleNamespace(now=100.0, sent=[], button=pins.pin(17), motion=pins.pin(27), lamp=pins.pin(22))
    panel.controls = Controls(panel.sent.append, lambda: panel.sent.append("doctor"), lambda: panel.now)
    panel.controls.connect(DeviceSettings())
    yield panel
    panel.controls.close()


def press(panel, seconds, bounces=0):
    down, up = panel.button.drive_low, panel.button.drive_high
    for settle, bounce in ((down, up), (up, down)):
        for edge in (settle, bounce) * bounces:
            edge()
            panel.now += 0.002
        settle()
        panel.now += seconds


@pytest.mark.parametrize(("seconds", "bounces"), [(0.3, 2), (0.06, 0), (0.06, 2), (6, 2)])
def test_a_bouncing_press_or_a_short_tap_is_one_press(panel, seconds, bounces):
    press(panel, seconds, bounces)
    assert panel.sent == [Pressed()]
    press(panel, seconds, bounces)
    assert panel.sent == [Pressed()] * 2


def test_a_long_hold_calls_the_doctor_once(panel):
    press(panel, 12, bounces=2)
    assert panel.sent == [Pressed(), "doctor"]


def test_a_button_stuck_down_is_a_fault_until_it_is_freed(panel):
    panel.button.drive_low()
    assert panel.controls.faults == []
    panel.now += 61
    assert [fault.cause for fault in panel.controls.faults] == ["it is stuck down"]
    panel.button.drive_high()
    assert (panel.controls.faults, panel.sent) == ([], [Pressed()])


def test_a_sensor_stuck_high_is_one_movement_and_a_fault_and_the_button_works(panel):
    panel.motion.drive_high()
    panel.now += 3 * 3600
    press(panel, 0.1)
    assert panel.sent == [Moved(), Pressed()]
    assert [fault.part for fault in panel.controls.faults] == ["motion sensor"]


def test_the_lamp_is_lit_while_listening_and_flashes_for_a_fault(panel):
    panel.controls.on_event(StateChanged("listening"))
    assert panel.lamp.state
    panel.controls.on_event(StateChanged("idle"))
    assert not panel.lamp.state
    panel.lamp.clear_states()
    panel.controls.on_event(FaultsChanged((Fault("microphone", "gone", ""),)))
    wait_for(lambda: [change.state for change in panel.lamp.states][:3] == [False, True, False])


def test_new_pins_take_effect(panel, pins):
    panel.controls.connect(DeviceSettings(button_pin=5, motion_pin="none"))
    panel.now += 1
    pins.pin(5).drive_low()
    assert (panel.sent, panel.controls.motion, panel.controls.faults) == ([Pressed()], None, [])


def test_a_late_header_is_waited_for_and_no_other_chip_is_ever_opened(tmp_path, monkeypatch):
    def add_chip(number, compatible):
        (tmp_path / f"gpiochip{number}/of_node").mkdir(parents=True)
        (tmp_path / f"gpiochip{number}/of_node/compatible").write_text(compatible)

    def factory(chip=None):
        opened.append(chip)
        if len(opened) == 1:
            raise RuntimeError("can not open gpiochip")  # udev has not yet given it its group
        return MockFactory()

    opened, sent = [], []
    monkeypatch.setattr("foyer.device.gpio_chip.GPIO_CHIPS", tmp_path)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", SimpleNamespace(LGPIOFactory=factory))
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    for number in (0, 1):
        add_chip(number, "brcm,bcm7445-gpio\0brcm,brcmstb-gpio\0")
    with closing(Controls(sent.append, lambda: None)) as controls:

        def causes():
            controls.connect(DeviceSettings())
            return [fault.cause for fault in controls.faults]

        assert causes() == ["no GPIO chip of a Raspberry Pi's header was found"] and not opened
        add_chip(12, "raspberrypi,rp1-gpio\0")
        assert causes() == ["this computer has no GPIO pins that Foyer may use"]
        assert causes() == causes() == [] and opened == [12, 12]
        Device.pin_factory.pin(17).drive_low()
        assert sent == [Pressed()]


@pytest.fixture
def bell(panel, pins):
    panel.controls.connect(DeviceSettings(call_pin=25))
    panel.desk = pins.pin(25)
    return panel.controls.bell


def test_with_no_call_pin_nobody_is_called_and_nothing_is_wrong(panel):
    assert (panel.controls.bell.ring(), panel.controls.bell.state, panel.controls.faults) == (False, "absent", [])


def test_the_bell_stops_by_itself_and_only_an_emergency_rings_it_again_at_once(panel, bell, monkeypatch):
    monkeypatch.setattr(call_bell, "RING_S", 0.01)
    assert bell.state == "ready" and bell.ring()
    wait_for(lambda: [change.state for change in panel.desk.states] == [False, True, False])
    monkeypatch.setattr(call_bell, "RING_S", 600)
    panel.now += call_bell.CALL_STANDS_S - 1
    assert bell.ring() and bell.state == "called" and not panel.desk.state
    panel.controls.on_event(Replied(Reply("builtin", "", "", "", urgent=True, called_staff=True)))
    assert panel.desk.state


def test_pressing_on_and_on_rings_once_for_each_call(panel, bell, monkeypatch):
    rings = []
    monkeypatch.setattr(panel.desk, "_set_state", lambda on: rings.append(panel.desk._change_state(on)))
    for _ in range(round(2 * call_bell.CALL_STANDS_S)):
        assert bell.ring()
        panel.now += 1
    assert len(rings) == 2


@pytest.mark.parametrize("write", [lambda on: None, lambda on: 1 / 0], ids=["stuck", "raises"])
def test_a_pin_that_fails_calls_nobody_and_is_a_fault_until_it_works(panel, bell, monkeypatch, write):
    with monkeypatch.context() as patch:
        patch.setattr(panel.desk, "_set_state", write)
        assert (bell.ring(), bell.state) == (False, "absent")
    assert [fault.part for fault in panel.controls.faults] == ["call bell"]
    assert bell.ring() and panel.controls.faults == []


def test_a_call_pin_that_cannot_be_opened_is_a_fault(panel):
    panel.controls.connect(DeviceSettings(call_pin=22))
    assert not panel.controls.bell.ring()
    assert [fault.part for fault in panel.controls.faults] == ["call bell"]
