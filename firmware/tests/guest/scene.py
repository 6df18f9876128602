"""Runs in the guest: prints what the kiosk tells its page, or else the first change that holds the given words."""

import sys

from websockets.sync.client import connect

with connect("ws://127.0.0.1:8080/scene", open_timeout=60, max_size=None, ping_interval=None) as page:
    print(next(message for message in page if "".join(sys.argv[1:]) in message))
