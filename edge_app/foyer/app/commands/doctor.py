"""`foyer doctor`: tests a kiosk part by part, and says what to do about each failure."""

import argparse
from pathlib import Path

import msgspec

from foyer.app.pipeline import Pipeline
from foyer.core import events
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.device import settings
from foyer.device.board import Board
from foyer.device.doctor import Doctor
from foyer.device.hardware import Hardware
from foyer.device.system import System
from foyer.servicing import paths
from foyer.servicing.state import inspect
from foyer.turns.inbox import Cue, Inbox, RealClock
from foyer.turns.output import SpeechOutput

REPORT_VERSION = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", type=Path, metavar="BUNDLE", nargs="?", help="without one, hearing is not tested")
    parser.add_argument("--json", action="store_true", help="print one object, and ask nobody to press or wave")
    settings.add_arguments(parser)
    paths.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    kiosk_paths = paths.KioskPaths(arguments.bundle or Path(), arguments.data, arguments.key, None, arguments.steward)
    folder, faults = inspect(kiosk_paths)
    board = Board(arguments.data, System(arguments.steward).boot_id)
    standing, pipeline = [*board.check(), *faults], None
    store = settings.SettingsStore(arguments.settings, arguments.data)
    if arguments.bundle:
        try:
            pipeline = Pipeline(Bundle(folder), kiosk_name=store.current.name or None)
        except FoyerError as error:
            standing.append(events.Fault("bundle", str(error), "Install the venue's bundle again"))

    inbox, findings = Inbox(RealClock()), []
    with Hardware(
        store, arguments.data, lambda given: inbox.post(Cue(given, inbox.clock.now())), lambda: None
    ) as parts:
        output = SpeechOutput(parts.speaker)
        output.volume_percent = store.current.volume
        parts.microphone.start(inbox.hear)
        parts.wait_until_tried()
        for finding in Doctor(parts, inbox, output, pipeline).examine(standing, None if arguments.json else _instruct):
            findings.append(finding)
            if not arguments.json:
                print(
                    f"{finding.status.upper() if finding.status == 'failed' else finding.status:8}{finding}", flush=True
                )
    well = all(finding.status != "failed" for finding in findings)
    if arguments.json:
        report = {"format": REPORT_VERSION, "ok": well, "checks": findings, "readings": board.readings()}
        print(msgspec.json.encode(report).decode())
    return 0 if well else 1


def _instruct(instruction: str) -> None:
    print(f"{'>':8}{instruction}", flush=True)
