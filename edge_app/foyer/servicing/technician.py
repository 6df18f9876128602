"""Talks to the person who plugged in a stick. One button is enough, and so is a touch screen."""

import queue
from collections.abc import Sequence

from foyer.core.events import Broker, Chose, Notice, Pressed
from foyer.servicing.host import Host

BUTTON_PAUSE_S = 8.0  # this long with no press means "no", or "go on"
TOUCH_PAUSE_S = 60.0  # once they have tapped, they can say so themselves
PRESSES_TO_VOUCH = 3
YES, NO = "Yes", "No"


class Technician:
    def __init__(self, host: Host, broker: Broker, is_present: bool) -> None:
        self.is_present = is_present  # someone has just plugged the stick in
        self._host = host
        self._broker = broker
        self._inputs: queue.SimpleQueue[Pressed | Chose] = queue.SimpleQueue()
        self._shown = Notice("")
        self._taps = False

    def hear(self, given: Pressed | Chose) -> None:
        self._inputs.put(given)

    def show(self, text: str, choices: Sequence[str] = ()) -> None:
        if (notice := Notice(text, tuple(choices))) != self._shown:
            self._shown = notice
            self._broker.publish(notice)

    def tell(self, text: str) -> None:
        self.show(text)
        self._host.say(text)

    def confirms(self, question: str) -> bool:
        self.forget_inputs()
        text = f"{question} Press the button for yes, or wait for no."
        return self.choose(text, (YES, NO), button=YES, spoken=text) == YES

    def vouches(self, question: str) -> bool:
        """A yes that a visitor does not give by pressing to ask something, whether once or over and over."""
        self.forget_inputs()
        text = f"{question} Press the button {PRESSES_TO_VOUCH} times for yes, or wait for no."
        for presses in range(PRESSES_TO_VOUCH + 1):
            choice = self.choose(text, (YES, NO), button="pressed", spoken="" if presses else text)
            if choice != "pressed":
                return choice == YES or (choice is None and presses == PRESSES_TO_VOUCH)
        return False

    def choose(self, text: str, choices: Sequence[str], button: str, spoken: str) -> str | None:
        """What they tap, or `button` if they press. None after a pause."""
        self.show(text, choices)
        if spoken and self._inputs.empty() and not self._taps:  # a run of presses is not held up by speech
            self._host.say(spoken)
        while True:
            try:
                given = self._inputs.get(timeout=TOUCH_PAUSE_S if self._taps else BUTTON_PAUSE_S)
            except queue.Empty:
                return None
            self._taps = isinstance(given, Chose)
            if isinstance(given, Pressed):
                return button
            if given.choice in choices:
                return given.choice

    def forget_inputs(self) -> None:
        """So that a press from before a question never answers it."""
        while not self._inputs.empty():
            self._inputs.get()
