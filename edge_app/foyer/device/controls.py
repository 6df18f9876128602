"""The button, the motion sensor, the lamp and the call bell, on GPIO pins."""

import math
import os
import threading
import time
from collections.abc import Callable
from typing import Any

from foyer.audio.devices import INSTALL_HINT
from foyer.core import events
from foyer.core.events import Fault
from foyer.device import call_bell
from foyer.device.gpio_chip import header_chip
from foyer.device.settings import DeviceSettings

SETTLED_S = 0.05  # contacts bounce for less than this
HOLD_S = 10.0  # longer than a visitor who takes it for push-to-talk holds it
STUCK_BUTTON_S = 60.0
STUCK_MOTION_S = 2 * 3600.0  # a crowd can keep the sensor high for a good while
LAMP_FAULTS = {"microphone", "speaker", "button", "answering", "bundle"}  # those that a visitor would run into
ENTER_HINT = "In a terminal, Enter is the button"


def _reach_pins() -> Fault | None:
    """Gives gpiozero the header's chip, or the back end that GPIOZERO_PIN_FACTORY names, and never lets it choose."""
    try:
        from gpiozero import Device
    except ImportError:
        return Fault("button", "gpiozero is not installed", f"{INSTALL_HINT}. {ENTER_HINT}")
    try:
        if "GPIOZERO_PIN_FACTORY" in os.environ:
            Device.ensure_pin_factory()
        elif Device.pin_factory is None:
            if (chip := header_chip()) is None:
                remedy = f"On a Pi its driver may be late, and Foyer keeps trying. {ENTER_HINT}"
                return Fault("button", "no GPIO chip of a Raspberry Pi's header was found", remedy)
            from gpiozero.pins.lgpio import LGPIOFactory

            Device.pin_factory = LGPIOFactory(chip)
    except Exception:  # each back end raises its own kinds, also while udev has yet to give the chip its group
        remedy = f"On a Pi, install lgpio and put the user in the group `gpio`. {ENTER_HINT}"
        return Fault("button", "this computer has no GPIO pins that Foyer may use", remedy)
    return None


class Controls:
    def __init__(
        self,
        send: Callable[[events.Input], None],
        held: Callable[[], None],
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self.button: Any = None
        self.motion: Any = None
        self.lamp: Any = None
        self.bell = call_bell.CallBell(monotonic)
        self._send = send
        self._held = held
        self._now = monotonic
        self._pins: tuple[object, ...] = ()
        self._unavailable: list[Fault] = []
        self._pressed_at = self._moved_at = monotonic()
        self._released_at = -math.inf
        self._lock = threading.RLock()
        self._attending = self._faulty = False

    @property
    def faults(self) -> list[Fault]:
        with self._lock:
            faults = [*self._unavailable, *filter(None, [self.bell.fault])]
            if self.button and self.button.is_active and self._now() > self._pressed_at + STUCK_BUTTON_S:
                faults.append(Fault("button", "it is stuck down", "Free it, or look for a short in its wires"))
            if self.motion and self.motion.is_active and self._now() > self._moved_at + STUCK_MOTION_S:
                remedy = "Check its wiring, and turn it away from heaters and sunlight"
                faults.append(Fault("motion sensor", "it has seen movement without a break for hours", remedy))
        return faults

    def connect(self, settings: DeviceSettings) -> None:
        """Call it often: while the header's chip is missing or refused, each call tries it again."""
        with self._lock:
            pins = (settings.button_pin, settings.motion_pin, settings.lamp_pin, settings.call_pin)
            if pins == self._pins:
                return
            self.close()
            unreachable = _reach_pins() if set(pins) != {"none"} else None
            if unreachable:
                self._pins, self._unavailable = (), [unreachable]
                return
            self._pins, self._unavailable = pins, []
            self._pressed_at = self._moved_at = self._now()
            # gpiozero's MotionSensor polls, and its debouncing delays a press and can swallow a short one.
            self.button = self._open("button", "DigitalInputDevice", settings.button_pin, pull_up=True)
            self.motion = self._open("motion sensor", "DigitalInputDevice", settings.motion_pin, pull_up=False)
            self.lamp = self._open("lamp", "LED", settings.lamp_pin)
            self.bell.use(self._open(call_bell.PART, "OutputDevice", settings.call_pin))
            if self.button:
                self.button.when_activated, self.button.when_deactivated = self._on_press, self._on_release
            if self.motion:
                self.motion.when_activated = self._on_motion
            self.light_lamp()

    def on_event(self, event: events.Event) -> None:
        before = (self._attending, self._faulty)
        if isinstance(event, events.StateChanged):
            self._attending = event.state in ("listening", "thinking")
        elif isinstance(event, events.FaultsChanged):
            self._faulty = any(fault.part in LAMP_FAULTS for fault in event.faults)
        elif isinstance(event, events.Replied) and event.reply.urgent and event.reply.called_staff:
            self.bell.ring(afresh=True)  # an idle press a moment ago must not muffle an emergency
        if (self._attending, self._faulty) != before:
            self.light_lamp()

    def light_lamp(self) -> None:
        """Steady while the kiosk listens, a flash every two seconds for a fault, and otherwise dark."""
        with self._lock:
            if not self.lamp:
                return
            if self._attending:
                self.lamp.on()
            elif self._faulty:
                self.lamp.blink(on_time=0.15, off_time=1.85)
            else:
                self.lamp.off()

    def close(self) -> None:
        with self._lock:
            for device in filter(None, (self.button, self.motion, self.lamp)):
                device.close()
            self.button = self.motion = self.lamp = None
            self.bell.use(None)

    def _open(self, part: str, kind: str, pin: int | str, **options: bool) -> Any:
        if pin == "none":
            return None
        import gpiozero

        try:
            return getattr(gpiozero, kind)(pin, **options)
        except Exception as error:  # each back end raises its own kinds
            remedy = "Choose another pin in the device settings"
            self._unavailable.append(Fault(part, f"GPIO {pin} cannot be used ({error})", remedy))
            return None

    def _on_press(self) -> None:
        now = self._now()
        if now > self._released_at + SETTLED_S:  # the first edge counts at once, and its bounces do not
            self._pressed_at = now
            self._send(events.Pressed())

    def _on_release(self) -> None:
        now = self._now()
        first_edge, self._released_at = now > self._released_at + SETTLED_S, now
        if first_edge and HOLD_S <= now - self._pressed_at < STUCK_BUTTON_S:
            self._held()

    def _on_motion(self) -> None:
        self._moved_at = self._now()
        self._send(events.Moved())
