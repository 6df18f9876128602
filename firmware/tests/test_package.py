"""The stock route, on a writable Debian trixie in place of Raspberry Pi OS: in a chroot, with no systemd running."""

import json
import os
import re
import shutil
from pathlib import Path

from card import run

REPOSITORY = Path(__file__).parents[2]


def test_it_installs_answers_and_takes_a_newer_package_from_the_boot_partition(installer, tmp_path):
    work, deb, root = Path(os.environ["FOYER_WORK"]).resolve(), Path(os.environ["FOYER_DEB"]), tmp_path / "root"
    boot = root / "boot/firmware/foyer"

    def inside(command):
        enter = 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" sh -c "$1"'
        return run(
            REPOSITORY / "firmware/as-arm64", work / "host/usr/bin/qemu-aarch64", "sh", "-c", enter, root, command
        )

    def offer(version):
        run("dpkg-deb", "--raw-extract", deb, tree := tmp_path / "package")
        control = tree / "DEBIAN/control"
        control.write_text(re.sub("(?m)^Version: .*", f"Version: {version}", control.read_text()))
        run("dpkg-deb", "-Znone", "--build", tree, boot / f"foyer-kiosk_{version}_arm64.deb")
        shutil.rmtree(tree)

    run("cp", "-a", work / "base", root)
    shutil.copy(deb, root / "foyer.deb")
    boot.parent.mkdir()
    (options := boot.parent / "cmdline.txt").write_text("console=tty1 rootwait\n")
    inside("dpkg --install /foyer.deb")
    assert inside("systemctl is-enabled foyer foyer-browser foyer-upgrade foyer-boot-report").split() == ["enabled"] * 4

    shutil.copytree(installer.old, boot / "venue.bundle")
    installer.foyer("key", "public", installer.old, boot / "venue.pub")
    (boot / "device.toml").write_text("volume = 40")
    offer("99")
    offer("0.0.1")
    unit = (root / "usr/lib/systemd/system/foyer-upgrade.service").read_text()
    inside(re.search("(?m)^ExecStart=(.*)", unit)[1].replace("$$", "$"))
    assert inside("dpkg-query --show --showformat '${Version} ${Status}' foyer-kiosk") == "99 install ok installed"
    assert (boot / "device.toml").read_text() == "volume = 40"
    assert options.read_text() == "console=tty1 rootwait cgroup_enable=memory\n"

    reply = json.loads(inside("foyer ask --json /boot/firmware/foyer/venue.bundle 'How much is a swim?'"))
    assert reply["text"] == "A swim costs four pounds."
    shutil.rmtree(root)
