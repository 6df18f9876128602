"""`foyer doctor`: tests a kiosk part by part, and says what to do about each failure."""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import msgspec

from foyer.core import events
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.device import settings
from foyer.device.board import Board
from foyer.device.boot_report import write_boot_report
from foyer.device.doctor import Doctor
from foyer.device.findings import failures, verdict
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
    parser.add_argument(
        "--boot-report", type=Path, metavar="FILE", help="test nothing, and write the machine's state to this file"
    )
    settings.add_arguments(parser)
    paths.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    kiosk_paths = paths.KioskPaths(arguments.bundle or Path(), arguments.data, arguments.key, None, arguments.steward)
    board = Board(arguments.data, System(arguments.steward).boot_id)
    if arguments.boot_report:
        write_boot_report(arguments.boot_report, board, arguments.data, lambda: _venue(kiosk_paths, arguments))
        return 0
    return _examine(kiosk_paths, board, arguments)


def _venue(kiosk_paths: paths.KioskPaths, arguments: argparse.Namespace) -> Iterator[str]:
    store = settings.SettingsStore(arguments.settings, arguments.data)
    yield "settings: " + ", ".join(f"{key} = {value!r}" for key, value in asdict(store.current).items())
    folder, faults = inspect(kiosk_paths)
    yield from map(str, failures([*store.faults, *faults]))
    if arguments.bundle is None or not folder.exists():
        yield "no venue is loaded"
        return
    try:
        bundle = Bundle(folder)
        yield f"{bundle.venue.settings.name}, version {bundle.version}, from {folder}"
    except FoyerError as error:
        yield f"the venue does not load: {error}"


def _examine(kiosk_paths: paths.KioskPaths, board: Board, arguments: argparse.Namespace) -> int:
    from foyer.app.pipeline import Pipeline  # not for the boot report, which must be light beside a running kiosk

    folder, faults = inspect(kiosk_paths)
    standing, pipeline = list(faults), None
    store = settings.SettingsStore(arguments.settings, arguments.data)
    if arguments.bundle:
        try:
            pipeline = Pipeline(Bundle(folder), kiosk_name=store.current.name or None)
        except FoyerError as error:
            standing.append(events.Fault("bundle", str(error), "Install the venue's bundle again"))

    with suppress(OSError):  # commissioning says so, if it cannot save there
        arguments.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    inbox, findings = Inbox(RealClock()), []
    with Hardware(
        store, arguments.data, lambda given: inbox.post(Cue(given, inbox.clock.now())), lambda: None
    ) as parts:
        output = SpeechOutput(parts.speaker)
        output.volume_percent = store.current.volume
        parts.microphone.start(inbox.hear)
        parts.wait_until_tried()
        for finding in Doctor(parts, board, inbox, output, pipeline).examine(
            standing, None if arguments.json else _instruct
        ):
            findings.append(finding)
            if not arguments.json:
                print(
                    f"{finding.status.upper() if finding.status == 'failed' else finding.status:8}{finding}", flush=True
                )
    well = all(finding.status != "failed" for finding in findings)
    if arguments.json:
        report = {"format": REPORT_VERSION, "ok": well, "checks": findings, "readings": board.readings()}
        print(msgspec.json.encode(report).decode())
    else:
        print(verdict(findings))
    return 0 if well else 1


def _instruct(instruction: str) -> None:
    print(f"{'>':8}{instruction}", flush=True)
