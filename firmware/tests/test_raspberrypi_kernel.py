"""KERNEL=raspberrypi, against a signed archive on this machine whose packages are laid out as Raspberry Pi's are.

Their kernel, firmware and trees are stand-ins, so this shows only that the recipe fetches, checks and places them.
"""

import hashlib
import os
import subprocess
from pathlib import Path

import pytest
from card import run

FIRMWARE = Path(__file__).parents[1]
VERSION = "6.18.50+rpt-rpi-v8"
KEYRING = "raspberrypi-archive-keyring"
OPTIONS = "RD_ZSTD SQUASHFS SQUASHFS_ZSTD BLK_DEV_LOOP VFAT_FS EXFAT_FS MEMCG CGROUP_BPF"
TREES = (
    "broadcom/bcm2711-rpi-4-b.dtb broadcom/bcm2712-rpi-5-b.dtb broadcom/bcm2710-rpi-3-b.dtb overlays/overlay_map.dtb"
)
OVERLAYS = "bcm2712d0 i2c-rtc vc4-kms-v3d vc4-kms-v3d-pi4 vc4-kms-v3d-pi5"


def make_archive(folder, trees_in, options):
    """Returns the recipe's settings for it."""
    archive, keys = folder / "archive", {"env": os.environ | {"GNUPGHOME": str(folder)}}

    def package(name, files, depends=""):
        control = f"Package: {name}\nVersion: 1:1\nArchitecture: arm64\nMaintainer: -\nDescription: -\n{depends}"
        for path, content in (files | {"DEBIAN/control": control, f"usr/share/doc/{name}/copyright": name}).items():
            (file := folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        (deb := archive / f"pool/main/{name[0]}/{name}/{name}.deb").parent.mkdir(parents=True)
        run("dpkg-deb", "--build", folder / name, deb)
        return deb

    run("gpg", "--batch", "--quiet", "--passphrase", "", "--quick-generate-key", "Stand-in", "rsa2048", **keys)
    run("gpg", "--output", folder / "key", "--export", **keys)
    keyring = package(KEYRING, {f"usr/share/keyrings/{KEYRING}.gpg": (folder / "key").read_bytes()})
    package("raspi-firmware", {f"usr/lib/raspi-firmware/{name}": "theirs" for name in ("start4.elf", "fixup4.dat")})
    package("linux-image-rpi-v8", {}, f"Depends: linux-image-{VERSION}\n")
    trees = [*TREES.split(), *(f"overlays/{name}.dtbo" for name in OVERLAYS.split())]
    kernel = {
        f"boot/vmlinuz-{VERSION}": "kernel",
        f"boot/config-{VERSION}": "".join(f"CONFIG_{option}=y\n" for option in options.split()),
        f"usr/lib/modules/{VERSION}/modules.builtin": "kernel/fs/squashfs/squashfs.ko\n",
        f"usr/lib/modules/{VERSION}/modules.builtin.modinfo": "squashfs.file=fs/squashfs/squashfs\0",
        f"usr/lib/modules/{VERSION}/modules.order": "",
        f"usr/lib/modules/{VERSION}/kernel/drivers/net/wireless/driver": "",
    }
    package(f"linux-image-{VERSION}", kernel | {f"{trees_in}/{name}": name for name in trees}, "Depends: kmod\n")

    (lists := archive / "dists/trixie/main/binary-arm64").mkdir(parents=True)
    (lists / "Packages").write_text(run("apt-ftparchive", "packages", "pool", cwd=archive))
    about = [f"-oAPT::FTPArchive::Release::{fact}" for fact in ("Codename=trixie", "Components=main")]
    release = run("apt-ftparchive", *about, "release", archive / "dists/trixie")
    run("gpg", "--output", archive / "dists/trixie/InRelease", "--clearsign", input=release, **keys)
    run("gpgconf", "--kill", "gpg-agent", **keys)
    return {
        "RASPBERRYPI_MIRROR": f"copy:{archive}",
        "RASPBERRYPI_KEYRING": keyring.name,
        "RASPBERRYPI_KEYRING_SHA256": hashlib.sha256(keyring.read_bytes()).hexdigest(),
    }


def build(out, settings):
    work = Path(os.environ["FOYER_WORK"])
    command = [FIRMWARE / "as-arm64", work / "host/usr/bin/qemu-aarch64", FIRMWARE / "kernel/build-kernel"]
    command += ["raspberrypi", work / "sources.list", work / "base", out]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "trees_in", [f"usr/lib/linux-image-{VERSION}", f"usr/lib/modules/{VERSION}/dtb"], ids=["old", "new"]
)
def test_their_kernel_firmware_trees_and_overlays_go_on_the_boot_partition(tmp_path, trees_in):
    built = build(out := tmp_path / "out", make_archive(tmp_path, trees_in, OPTIONS))
    assert built.returncode == 0, built.stderr
    boot = out / "boot"
    assert (boot / "vmlinuz").read_text() == "kernel" and (boot / "start4.elf").read_text() == "theirs"
    assert {path.name for path in boot.glob("*.dtb")} == {"bcm2711-rpi-4-b.dtb", "bcm2712-rpi-5-b.dtb"}
    assert (boot / "overlays/bcm2712d0.dtbo").exists() and (boot / "initrd.img").exists()
    assert "dtoverlay=vc4-kms-v3d" in (boot / "config.txt").read_text()
    assert not list(out.rglob("wireless")) and f"linux-image-{VERSION}" in (out / "packages").read_text()


def test_a_kernel_that_could_take_no_update_stops_the_build(tmp_path):
    settings = make_archive(tmp_path, f"usr/lib/linux-image-{VERSION}", OPTIONS.replace("BLK_DEV_LOOP", ""))
    built = build(tmp_path / "out", settings)
    assert built.returncode and "lacks CONFIG_BLK_DEV_LOOP" in built.stderr


def test_a_keyring_that_is_not_the_pinned_one_stops_the_build(tmp_path):
    settings = make_archive(tmp_path, f"usr/lib/linux-image-{VERSION}", OPTIONS)
    built = build(tmp_path / "out", settings | {"RASPBERRYPI_KEYRING_SHA256": "0" * 64})
    assert built.returncode and "Hash Sum mismatch" in built.stderr
