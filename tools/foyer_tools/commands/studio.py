"""`foyer studio`: try questions, review visitors' and publish, in the browser."""

import argparse
import gc
import signal
from pathlib import Path

from foyer.core.bundle import Bundle
from foyer_tools.browsing import has_display, open_page, wait_for_ctrl_c


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("venue", type=Path, metavar="VENUE", help="the venue's folder")
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: any free port")
    parser.add_argument("--bundle", type=Path, help="start from this build of the venue (default: the studio's last)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> int:
    from foyer_tools.studio.api import open_studio

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a build is stopped too
    gc.set_threshold(100_000)  # by default, half the time of reading a large log goes on looking for garbage
    bundle = Bundle(arguments.bundle) if arguments.bundle else None
    with open_studio(arguments.venue, arguments.port, bundle) as server:
        print(f"The studio is at {server.url}")
        print("That address is its key, so keep it to yourself. Ctrl+C here stops it.", flush=True)
        if has_display() and not arguments.no_browser:
            open_page(server.single_use_url())
        wait_for_ctrl_c()
    return 0
