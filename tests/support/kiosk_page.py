"""A running kiosk's screen as its page meets it, with no browser."""

import json
import re
import time

from websockets.sync.client import connect

PATIENCE_S = 300


def open_page(printed):
    """`printed` is any text that gives the screen's address."""
    return connect(f"ws://{re.search(r'127[.0-9]+:[0-9]+', printed)[0]}/scene", proxy=None, max_queue=None)


def shown(page, part, wanted=lambda value: value):
    deadline = time.monotonic() + PATIENCE_S  # for the whole wait, since the screen's clock ticks every minute
    while not ((value := json.loads(page.recv(deadline - time.monotonic())).get(part)) and wanted(value)):
        pass
    return value


def ask(page, question):
    page.send(json.dumps({"type": "ask", "text": question}))
    reply = shown(page, "reply")
    page.send(json.dumps({"type": "finish"}))
    return reply


def carry(stick, ports, page):
    """Plugs the stick in, pulls it out when told to, and returns the kiosk's last notice."""
    stick.rename(ports / "sda1")
    notice = shown(page, "notice", lambda notice: "\nYou can pull" in notice["text"])
    (ports / "sda1").rename(stick)
    return notice["text"]
