"""`foyer run`: the kiosk."""

import argparse
import signal
import sys
import threading
from pathlib import Path

from foyer.app.kiosk import Kiosk
from foyer.core.events import Broker
from foyer.core.memory import share_one_heap
from foyer.device import data_folder, settings
from foyer.device.journal import log_to_journal
from foyer.device.terminal import print_conversation, watch_keyboard
from foyer.servicing import paths
from foyer.servicing.state import KioskState


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", type=Path, metavar="BUNDLE", help="made by `foyer build`")
    parser.add_argument("--port", type=int, metavar="N", help="serve the screen on this port of 127.0.0.1")
    settings.add_arguments(parser)
    paths.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    share_one_heap()
    log_to_journal()
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # systemd's stop is a Ctrl-C
    broker = Broker()
    if sys.stdout.isatty():
        broker.subscribe(print_conversation)
    with data_folder.claim(arguments.data), KioskState(paths.KioskPaths.from_arguments(arguments), broker) as state:
        kiosk = Kiosk(state, arguments.settings, broker)
        watch_keyboard(kiosk.send)
        kiosk.run(arguments.port)
    return 0
