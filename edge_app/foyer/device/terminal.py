"""The kiosk in a terminal: Enter is the button, and the conversation is printed."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from foyer.core import events


def watch_keyboard(send: Callable[[events.Input], None]) -> None:
    """Each line on standard input is a press. The end of the input, or having none, changes nothing."""

    def read() -> None:
        # Not sys.stdin's own reader, whose lock Python would want back as it exits.
        with suppress(OSError, ValueError, AttributeError):
            while typed := os.read(sys.stdin.fileno(), 4096):
                if b"\n" in typed:
                    send(events.Pressed())

    threading.Thread(target=read, name="keyboard", daemon=True).start()


def print_conversation(event: events.Event) -> None:
    """Subscribe it only when output is a terminal: anywhere else may be the journal."""
    if event == events.StateChanged("listening"):
        print("Listening...", flush=True)
    elif isinstance(event, events.Replied):
        if event.reply.heard and not event.reply.urgent:
            print("You:  ", "".join(filter(str.isprintable, event.reply.heard)))
        print("Kiosk:", event.reply.text, flush=True)
    elif isinstance(event, events.Notice) and event.text:
        print(event.text, flush=True)
