"""A Pi whose root helper is the image's own scripts. The firmware, RAUC and systemctl are stand-ins."""

import os
import re
import subprocess
from pathlib import Path

from support.servicing import Pi

IMAGE = Path(__file__).parents[2] / "firmware/image"
SCRIPTS = IMAGE / "root/usr/libexec"
FLASHED = "1.0+20270101.0900"
PROGRAMS = {
    "systemctl": 'echo "$@" >>"$FOYER_ROOT/systemctl"; [ "$1" != show ] || cat "$FOYER_ROOT/restarts"',
    "sleep": ":",
    "rauc": f"""
        grep -aq forged "$STAGED" && echo 'LastError: signature verification failed' && exit 1
        export RAUC_BUNDLE_MOUNT_POINT=$FOYER_ROOT
        grep -a ^version= "$STAGED" >"$FOYER_ROOT/manifest.raucm"
        {SCRIPTS}/foyer-is-newer || {{ echo 'LastError: Pre-install handler error'; exit 1; }}
        {SCRIPTS}/foyer-tryboot set-state "$SPARE" bad && {SCRIPTS}/foyer-tryboot set-primary "$SPARE"
    """,
}


def system_file(folder, version, signature=b"signature"):
    content = b"hsqs" + bytes(2**17) + f"[update]\ncompatible=foyer-raspberrypi\nversion={version}\n".encode()
    signature = b"\x30\x82" + signature
    (path := folder / f"{version}.raucb").write_bytes(content + signature + len(signature).to_bytes(8))
    return path


class PiWithSlots(Pi):
    def __init__(self, root, kernel="raspberrypi", bootloader_built=1_750_000_000):
        super().__init__()
        self.root, self.data, self.versions = root, root, {2: FLASHED}
        self.write("boot/firmware/autoboot.txt", (IMAGE / "venue/autoboot.txt").read_bytes())
        self.write("proc/device-tree/model", b"Raspberry Pi 5 Model B Rev 1.1\0")
        self.write("proc/device-tree/chosen/bootloader/build-timestamp", bootloader_built.to_bytes(4))
        self.write("etc/rauc/system.conf", f"[system]\ncompatible=foyer-{kernel}\n".encode())
        self.write("restarts", b"0\n")
        for name, script in PROGRAMS.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n".encode()).chmod(0o755)
        self.cut_power()
        self.power_cycle()

    def write(self, name, content):
        (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    @property
    def is_restarting(self):
        return "reboot" in (self.root / "systemctl").read_text()

    def cut_power(self):
        """The firmware forgets that it was asked for a trial."""
        self.write("systemctl", b"")

    def power_cycle(self, off_s=0):
        super().power_cycle(off_s)
        tryboot = "--reboot-argument=0 tryboot" in (self.root / "systemctl").read_text()
        self.cut_power()
        selector = (self.root / "boot/firmware/autoboot.txt").read_text()
        self.partition = int(re.findall(r"boot_partition=(\d)", selector)[tryboot])
        self.write("proc/device-tree/chosen/bootloader/partition", self.partition.to_bytes(4))
        self.write("proc/device-tree/chosen/bootloader/tryboot", tryboot.to_bytes(4))
        self.write("proc/cmdline", f"ro foyer.system={self.versions[self.partition]}\n".encode())

    def run(self, script, *words, request=""):
        environment = {
            "PATH": f"{self.root}/bin:{os.environ['PATH']}",
            "FOYER_ROOT": str(self.root),
            "STAGED": str(self.data / "system.raucb"),
            "SPARE": "B" if self.partition == 2 else "A",
        }
        return subprocess.run([SCRIPTS / script, *words], input=request.encode(), env=environment, capture_output=True)

    def ask_updater(self, request, patience_s=0):
        reply = self.run("foyer-system", request=f"{request}\n").stdout
        if request == "install" and b'"refusal": ""' in reply:
            self.versions[5 - self.partition] = (self.root / "manifest.raucm").read_text().strip().partition("=")[2]
        return reply
