"""System updates for the tests, signed as `make release` signs them.

Only `whole` is as large as a real one. A `thin` one has the real boot partition, and a small root that starts slot A's
with a few files changed. It is installed, tried and kept like any other, in a fraction of the time.
"""

import os
import random
import re
import shutil
from pathlib import Path

from card import run

FIRMWARE = Path(__file__).parents[1]
PACKAGES = "usr/lib/foyer/lib/python3.13/site-packages"
PADDING_BYTES = 24 * 2**20  # so that a power cut can fall in the middle of it
THIN_INIT = """#!/bin/sh
export PATH=/bin
mount -t squashfs -o ro /dev/foyer/root-a /a
{binds}
for folder in dev proc sys run; do mount -o move /$folder /a/$folder; done
cd /a
pivot_root . mnt
exec /sbin/init
"""


class Releases:
    def __init__(self, folder):
        self.folder = folder
        self.slot, self.key, self.work = (Path(os.environ[f"FOYER_{name}"]) for name in ("SLOT", "RELEASE_KEY", "WORK"))
        self.flashed = re.search("(?m)^version=(.*)", (self.slot / "manifest.raucm").read_text())[1]

    def whole(self, version):
        slot = self._begin(version)
        shutil.copy(self.slot / "root.img", slot)
        return self._sign(slot)

    def thin(self, version, additions):
        """`additions` has lines to add at the end of some of Foyer's modules."""
        slot, root, base = self._begin(version), self.folder / "thin", self.work / "base"
        shutil.copytree(base / "usr/lib/klibc/bin", root / "bin", symlinks=True)
        for name in ("a", "dev", "proc", "sys", "run", "sbin", "lib", "usr/lib"):
            (root / name).mkdir(parents=True)
        for place in ("lib", "usr/lib"):
            shutil.copy(next(base.glob("usr/lib/klibc-*.so")), root / place)
        (root / "padding").write_bytes(random.Random(0).randbytes(PADDING_BYTES))
        (root / "empty").touch()
        binds = []
        for module, lines in additions.items():
            path = Path(PACKAGES, module)
            (root / path.name).write_text(run("unsquashfs", "-cat", self.slot / "root.img", path) + f"\n{lines}\n")
            binds += [f"/{path.name} /a/{path}", f"/empty /a/{path.parent}/__pycache__/{path.stem}.cpython-313.pyc"]
        (root / "sbin/init").write_text(THIN_INIT.format(binds="\n".join(f"mount -o bind {bind}" for bind in binds)))
        (root / "sbin/init").chmod(0o755)
        run("mksquashfs", root, slot / "root.img", "-quiet", "-no-progress", "-comp", "zstd")
        shutil.rmtree(root)
        return self._sign(slot)

    def rubbish(self, version, *, real_kernel=False, key=None):
        slot = self._begin(version)
        for name in ["root.img"] if real_kernel else ["root.img", "boot.img"]:
            (slot / name).write_bytes(random.Random(name).randbytes(2**20))
        return self._sign(slot, key)

    def strangers_key(self):
        run(FIRMWARE / "make-release-key", key := self.folder / "stranger")
        return key

    def image_of(self, version, name):
        return self.folder / f"slot-{version}" / name

    def _begin(self, version):
        (slot := self.folder / f"slot-{version}").mkdir()
        shutil.copy(self.slot / "boot.img", slot)
        (slot / "manifest.raucm").write_text((self.slot / "manifest.raucm").read_text().replace(self.flashed, version))
        options = run("mtype", "-i", slot / "boot.img", "::cmdline.txt").replace(self.flashed, version)
        run("mcopy", "-o", "-i", slot / "boot.img", "-", "::cmdline.txt", input=options)
        return slot

    def _sign(self, slot, key=None):
        run(FIRMWARE / "build-update", slot, key or self.key, update := self.folder / f"{slot.name}.raucb")
        return update
