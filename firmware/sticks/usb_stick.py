"""An emulated USB stick, as the guest sees it. This stands in for udev and systemd, and runs the unit's commands."""

import itertools
import json
import os
import shlex
import struct
import subprocess
from contextlib import contextmanager
from pathlib import Path

from support.waiting import wait_for

UNIT = Path(__file__).parents[2] / "systemd/foyer-stick@.service"
STICKS = Path("/run/foyer-sticks")
ON_LAPTOP = Path("/run/laptop-stick")
FORMATTERS = {"fat32": ("mkfs.vfat", "-I", "-F", "32"), "exfat": ("mkfs.exfat",)}
CHECKERS = {"fat32": "fsck.vfat", "exfat": "fsck.exfat"}
SECTOR = 512


def run(*words, check=True):
    done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert not (check and done.returncode), done.stdout
    return done.stdout


def run_unit(setting, device):
    for line in UNIT.read_text().splitlines():
        name, _, command = line.partition("=")
        if name == setting:
            run(*shlex.split(command.removeprefix("-").replace("%I", device)), check=not command.startswith("-"))


class Monitor:
    def __init__(self):
        (port,) = Path("/dev").glob("vport*p1")
        self._port = os.open(port, os.O_RDWR)
        self._replies = os.fdopen(self._port)
        self._numbers = itertools.count()
        os.write(self._port, b'{"execute": "qmp_capabilities"}')

    def __call__(self, command, **arguments):
        number = next(self._numbers)
        os.write(self._port, json.dumps({"execute": command, "arguments": arguments, "id": number}).encode())
        while (reply := json.loads(self._replies.readline())).get("id") != number:
            pass
        assert "error" not in reply, reply
        return reply["return"]


class Stick:
    def __init__(self, monitor, file_system):
        self._monitor, self._file_system = monitor, file_system
        self._device = self._mounted = self._before = None
        self._plug_in()
        run(*FORMATTERS[file_system], f"/dev/{self._device}")
        self.pull_out()

    @contextmanager
    def in_laptop(self, locked=False):
        """Gives its folder, and ejects it afterwards."""
        self._plug_in(locked)
        ON_LAPTOP.mkdir(exist_ok=True)
        try:
            run("mount", f"/dev/{self._device}", ON_LAPTOP)
            yield ON_LAPTOP
        finally:
            run("umount", ON_LAPTOP, check=False)
            self.pull_out()

    @contextmanager
    def in_kiosk(self, locked=False, recorded=False):
        """Gives its folder, and pulls it out afterwards. A kiosk has no eject."""
        self._plug_in(locked, recorded)
        self._mounted = self._device
        try:
            run_unit("ExecStart", self._device)
            yield STICKS / self._device
        finally:
            self.pull_out()
            self.stop_unit()

    def pull_out(self):
        """It stays mounted, as it does in the moment before systemd stops its unit."""
        device, self._device = self._device, None
        if device:
            self._monitor("device_del", id="stick")
            wait_for(lambda: not Path("/sys/block", device).exists())
            wait_for(lambda: not self._monitor("query-block"))
            self._monitor("blockdev-del", **{"node-name": "stick"})

    def stop_unit(self):
        device, self._mounted = self._mounted, None
        if device:
            run_unit("ExecStopPost", device)

    def slow_down(self, bytes_a_second):
        unlimited = dict.fromkeys(("bps", "bps_rd", "iops", "iops_rd", "iops_wr"), 0)
        (block,) = self._monitor("query-block")
        self._monitor("block_set_io_throttle", id=block["qdev"], bps_wr=bytes_a_second, **unlimited)

    def bytes_written(self):
        """Since it was plugged in."""
        return SECTOR * int(Path("/sys/block", self._device, "stat").read_text().split()[6])

    def checks_after_each_write(self, copy):
        """What fsck says of the stick as it was after each write of its `recorded` time in a kiosk."""
        log = Path(os.environ["QEMU_FOLDER"], f"{self._file_system}.writes").read_bytes()
        copy.write_bytes(self._before)
        at = SECTOR  # dm-log-writes' format: a header, then a sector for each request, followed by its data
        with copy.open("r+b", buffering=0) as image:
            while at < len(log):
                first, count = struct.unpack_from("<QQ", log, at)
                start, at = at + SECTOR, at + SECTOR * (1 + count)
                if count:
                    os.pwrite(image.fileno(), log[start:at], first * SECTOR)
                    yield run(CHECKERS[self._file_system], "-n", copy, check=False)

    def _plug_in(self, locked=False, recorded=False):
        drive = {"driver": "file", "filename": "stick.img"}
        if recorded:
            log = {"driver": "file", "filename": f"{self._file_system}.writes"}
            drive = {"driver": "blklogwrites", "file": drive, "log": log}
        self._monitor("blockdev-add", **drive, **{"node-name": "stick", "read-only": locked})
        self._monitor("device_add", driver="usb-storage", id="stick", drive="stick", removable=True)
        self._device = wait_for(lambda: next(Path("/dev").glob("sd?"), None)).name
        wait_for(lambda: os.access(f"/sys/block/{self._device}/queue/scheduler", os.R_OK))
        if recorded:
            self._before = Path("/dev", self._device).read_bytes()
