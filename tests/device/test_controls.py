from types import SimpleNamespace

import pytest

from foyer.core.events import Fault, FaultsChanged, Moved, Pressed, StateChanged
from foyer.device.controls import Controls, header_chip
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


def test_the_header_is_found_whatever_number_its_chip_has(tmp_path, monkeypatch):
    for number, compatible in enumerate(["brcm,bcm7445-gpio\0brcm,brcmstb-gpio\0"] * 2 + ["raspberrypi,rp1-gpio\0"]):
        (tmp_path / f"gpiochip{number}/of_node").mkdir(parents=True)
        (tmp_path / f"gpiochip{number}/of_node/compatible").write_text(compatible)
    monkeypatch.setattr("foyer.device.controls.GPIO_CHIPS", tmp_path)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    assert header_chip() == 2
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    assert header_chip() is None
