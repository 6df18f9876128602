"""`foyer studio`: try questions, review visitors' and publish, in the browser."""

import argparse
import gc
import signal
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from foyer.bundle import Bundle


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("venue", type=Path, metavar="VENUE", help="the venue's folder")
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: any free port")
    parser.add_argument("--bundle", type=Path, help="start from this build of the venue (default: the studio's last)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> int:
    from foyer_tools.commands.demo import has_display
    from foyer_tools.studio.api import open_studio

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a build is stopped too
    gc.set_threshold(100_000)  # by default, half the time of reading a large log goes on looking for garbage
    bundle = Bundle(arguments.bundle) if arguments.bundle else None
    with open_studio(arguments.venue, arguments.port, bundle) as server, suppress(KeyboardInterrupt):
        print(f"The studio is at {server.url}")
        print("That address is its key, so keep it to yourself. Ctrl+C here stops it.", flush=True)
        if has_display() and not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[server.single_use_url()], daemon=True).start()
        while True:
            time.sleep(3600)
    return 0
