"""Runs in the guest: prints each notice that the kiosk shows, on a line of its own."""

import json

from websockets.sync.client import connect

with connect("ws://127.0.0.1:8080/scene", open_timeout=60, max_size=None, ping_interval=None) as page:
    print("<watching>", flush=True)
    for message in page:
        if notice := json.loads(message).get("notice"):
            print(json.dumps(notice), flush=True)
