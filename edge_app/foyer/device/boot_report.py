"""A page on the state of the machine, for an installer with a black screen to read on a laptop and send.

It only reads, and opens no sound card or pin, so it can be made beside a running kiosk.
"""

import platform
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

from foyer.audio.sound_cards import find_cards
from foyer.core.events import describe_safely
from foyer.core.files import DRAFT_ENDING, replace_file
from foyer.core.sysfs import read_or_nothing
from foyer.device.board import Board
from foyer.device.gpio_chip import gpio_chips, header_chip

ROOT = Path("/")
UNITS = ("foyer.service", "foyer-browser.service")
PATIENCE_S = 10
MOST_MESSAGES = 8
LONGEST_LINE = 300
UNKNOWN = "not known"
# A traceback or a browser's console could quote a visitor, so only these lines are copied: the kiosk's faults, its
# last word on ending, and what wlroots says under cage.
SAFE_MESSAGE = re.compile(r"(fault|mended|foyer): |\d\d:\d\d:\d\d\.\d{3} \[")

Section = Callable[[], Iterable[str]]


def write_boot_report(path: Path, board: Board, data: Path, venue: Section) -> None:
    sections: Mapping[str, Section] = {
        "Board": _board,
        "System": _system,
        "Monitors": _monitors,
        "Sound cards": _sound_cards,
        "Pins": _pins,
        "Power, heat and room": lambda: (f"{one.status}: {one}" for one in board.findings()),
        "Data partition": lambda: _partition(data),
        "Venue": venue,
        "Failed units": lambda: _ask("systemctl", "list-units", "--failed", "--plain", "--no-legend"),
        "Kiosk": lambda: _kiosk(board),
        "Kernel errors": lambda: _journal("--dmesg", "--priority=err")[-MOST_MESSAGES:],
    }
    lines = [
        "Foyer boot report. It holds no visitor's words, and is safe to send.",
        f"Written {time.monotonic():.0f} s after switching on, at {time.strftime('%Y-%m-%d %H:%M %Z')} by its clock.",
    ]
    for title, section in sections.items():
        lines += ["", title, *(f"  {_printable(line)}" for line in _whatever_can_be_read(section))]
    for draft in path.parent.glob(f"{path.name}.*{DRAFT_ENDING}"):  # left by a power cut
        draft.unlink()
    replace_file(path, "\r\n".join([*lines, ""]).encode("utf-8-sig"), 0o644)  # as every Notepad reads it


def _whatever_can_be_read(section: Section) -> list[str]:
    lines: list[str] = []
    try:
        lines.extend(section())
    except Exception as error:  # the report matters most on a machine that is broken in a way nobody foresaw
        lines.append(f"could not be read ({describe_safely(error)})")
    return lines or ["none"]


def _printable(line: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in line).strip()[:LONGEST_LINE]


def _read(name: str) -> str:
    return read_or_nothing(ROOT / name).strip("\0")


def _tree_number(name: str) -> int | None:
    try:
        return int.from_bytes((ROOT / "proc/device-tree" / name).read_bytes())
    except OSError:
        return None


def _board() -> Iterator[str]:
    yield f"model: {_read('proc/device-tree/model') or 'not a Raspberry Pi'}"
    if revision := _tree_number("system/linux,revision"):
        yield f"revision code: {revision:x}"
    # The firmware tells a Pi 5's stepping only by the pin controller that it puts in the tree.
    pins = " ".join(map(read_or_nothing, ROOT.glob("proc/device-tree/soc*/pinctrl*/compatible")))
    stepping = "D0" if "bcm2712d0" in pins else "C1" if "bcm2712" in pins else None
    yield f"stepping: {stepping}, by the device tree" if stepping else f"stepping: {UNKNOWN}"
    if memory := re.search(r"MemTotal: +(\d+)", _read("proc/meminfo")):
        yield f"memory: {int(memory[1]) // 1024} MB"
    if bootloader := _read("proc/device-tree/chosen/bootloader/version"):
        yield f"bootloader: {bootloader}"


def _system() -> Iterator[str]:
    yield f"Foyer: {version('foyer-kiosk')}"
    yield f"kernel: {platform.release()} {platform.machine()}"
    options = dict(word.partition("=")[::2] for word in _read("proc/cmdline").split())
    slot = [options.get("foyer.system", UNKNOWN)]
    if partition := _tree_number("chosen/bootloader/partition"):
        slot.append(f"booted from partition {partition}")
    if _tree_number("chosen/bootloader/tryboot"):
        slot.append("on trial")
    yield f"system: {', '.join(slot)}"
    yield f"root: {options.get('root', UNKNOWN)}"


def _monitors() -> Iterator[str]:
    sockets = sorted(ROOT.glob("sys/class/drm/card*-*/status"))
    if not sockets:
        yield "no display driver is running"
    for status in sockets:
        if "Writeback" not in (name := status.parent.name.partition("-")[2]):
            best_mode = read_or_nothing(status.with_name("modes")).split()[:1]
            yield f"{name}: {', '.join([read_or_nothing(status), *best_mode])}"


def _sound_cards() -> Iterator[str]:
    for part in ("microphone", "speaker"):
        yield f"for the {part}: {'; '.join(map(str, find_cards(part))) or 'none'}"


def _pins() -> Iterator[str]:
    header = header_chip()
    if header is None:
        yield "the header's GPIO chip was not found"
    for number, names in gpio_chips().items():
        yield f"gpiochip{number}: {names[0] or UNKNOWN}{', the header' if number == header else ''}"


def _partition(data: Path) -> Iterator[str]:
    mounts = {fields[1]: fields for fields in map(str.split, _read("proc/self/mounts").splitlines())}
    if not data.is_dir():
        yield f"{data} does not exist"
    elif mount := mounts.get(str(data.resolve())):
        device, _, kind, options = mount[:4]
        yield f"{data} is {device} ({kind}), {'READ-ONLY' if 'ro' in options.split(',') else 'writable'}"
        yield f"size: {shutil.disk_usage(data).total // 2**20} MB"
    else:
        yield f"no partition is mounted at {data}"


def _kiosk(board: Board) -> Iterator[str]:
    yield f"why it last stopped: {board.last_stop or 'no stop is on record'}"
    for unit in UNITS:
        state = _ask("systemctl", "show", "--property=ActiveState,SubState,Result,NRestarts", unit)
        yield f"{unit}: {', '.join(state)}"
        by_systemd = _journal("_PID=1", f"UNIT={unit}", "--priority=notice")
        its_own = list(filter(SAFE_MESSAGE.match, _journal(f"_SYSTEMD_UNIT={unit}")))
        yield from (f"- {message}" for messages in (by_systemd, its_own) for message in messages[-MOST_MESSAGES:])


def _journal(*matches: str) -> list[str]:
    return _ask("journalctl", "--boot", "--quiet", "--output=cat", "--lines=200", *matches)


def _ask(*command: str) -> list[str]:
    try:
        answer = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=PATIENCE_S, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return [f"{UNKNOWN}: {command[0]} did not answer"]
    return [" ".join(line.split()) for line in answer.stdout.splitlines() if line.strip()]
