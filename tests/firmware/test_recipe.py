"""What can be known of the package's and the image's recipe without building either."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

REPOSITORY = Path(__file__).parents[2]
FIRMWARE = REPOSITORY / "firmware"
KIOSK = {"python_version": "3.13", "python_full_version": "3.13.5", "platform_machine": "aarch64", "extra": ""}
KIOSK |= {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
NEVER_IMPORTED = {"docopt", "huggingface-hub", "setuptools", "sounddevice"}


def listed(path):
    return [line for line in (FIRMWARE / path).read_text().splitlines() if line and not line.startswith("#")]


def test_the_pins_are_what_a_kiosk_requires_and_all_that_those_require():
    """The pins are installed with no resolving. What they require is read from the versions that are installed here."""
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    pins = dict(line.split("==") for line in listed("package/wheels.txt") + listed("package/sources.txt"))
    waiting, reached = project["dependencies"] + project["optional-dependencies"]["device"], set()
    while waiting:
        requirement = Requirement(waiting.pop())
        name = canonicalize_name(requirement.name)
        if name in NEVER_IMPORTED or (requirement.marker and not requirement.marker.evaluate(KIOSK)):
            continue
        assert name in pins and pins[name] in requirement.specifier, f"pin {requirement} in firmware/package/wheels.txt"
        if name not in reached:
            reached.add(name)
            with suppress(PackageNotFoundError):  # lgpio, on a laptop
                waiting += requires(name) or []
    assert reached == set(pins)


def test_the_base_system_holds_all_that_the_package_depends_on():
    depends = re.search("(?m)^Depends: (.*)", (FIRMWARE / "package/control").read_text())[1].split(", ")
    brought_by = {"python3.13": "python3", "systemd": "systemd-sysv"}
    assert {brought_by.get(name, name) for name in depends} <= set(listed("image/packages.txt"))


def test_the_initramfs_and_rauc_name_the_partitions_as_the_card_has_them():
    layout = re.findall(r"partition ([\w-]+) \{", (FIRMWARE / "image/genimage.cfg").read_text())
    script = (FIRMWARE / "kernel/initramfs/scripts/local-top/foyer-card").read_text()
    numbers = (1, 2, 3, 5, 6, 7)  # 4 holds the rest
    assert " ".join(f"{number}:{name}" for number, name in zip(numbers, layout, strict=True)) in script
    slots = re.findall("device=/dev/foyer/(.*)", (FIRMWARE / "image/root/etc/rauc/system.conf").read_text())
    assert sorted(slots) == layout[1:5]
    (command_line,) = listed("image/cmdline.txt")
    # With `panic` there is no rescue shell.
    assert {"root=/dev/foyer/root", "ro", "panic=10", "cgroup_enable=memory"} <= set(command_line.split())


def test_the_kiosk_starts_only_once_its_sound_devices_can_be_allowed():
    unit = (REPOSITORY / "systemd/foyer.service").read_text()
    assert all(re.search(f"(?m)^{key}=.*modprobe@snd.service", unit) for key in ("Wants", "After"))


def test_the_boot_report_needs_no_python_and_keeps_its_place_on_the_card(tmp_path):
    for name, script in {"foyer": "echo 'No module named numpy' >&2; exit 1", "systemctl": ":", "sleep": ":"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    script, report = REPOSITORY / "systemd/bin/foyer-boot-report", tmp_path / "boot-report.txt"
    subprocess.run([script, "--write", report], input=b"earlier " * 9999, check=True)
    before = report.stat()
    subprocess.run(
        [script, report], env={"PATH": f"{tmp_path}:/usr/bin:/bin", "RUNTIME_DIRECTORY": tmp_path}, check=True
    )
    text = report.read_text()
    assert "No module named numpy" in text and "MemTotal" in text and "earlier" not in text
    assert (report.stat().st_ino, report.stat().st_size) == (before.st_ino, before.st_size)


@pytest.mark.parametrize(
    ("modes", "matrix"),
    [
        (["800x480", "1200x960i"], "0.600000 0 0.400000 0 1.000000 0"),
        (["1920x1080", "960x540"], "0.333333 0 0.666667 0 0.500000 0"),
        ([None, "1920x1080"], None),
    ],
)
def test_of_two_monitors_the_touch_panel_covers_the_second(tmp_path, modes, matrix):
    for name, mode in zip(("HDMI-A-1", "HDMI-A-2", "Writeback-1"), [*modes, "640x480"], strict=True):
        (socket := tmp_path / f"card1-{name}").mkdir()
        (socket / "status").write_text("connected\n" if mode else "disconnected\n")
        (socket / "modes").write_text(f"{mode}\n640x480\n")
    printed = subprocess.check_output([REPOSITORY / "systemd/bin/foyer-touch"], env={"DISPLAYS": tmp_path}, text=True)
    assert printed.strip() == (f"LIBINPUT_CALIBRATION_MATRIX={matrix}" if matrix else "")


def test_the_browser_may_open_the_kiosk_and_nothing_else():
    policy = json.loads((FIRMWARE / "package/chromium-policy.json").read_text())
    port = re.search(r"--port (\d+)", (REPOSITORY / "systemd/foyer.service").read_text())[1]
    assert policy["URLBlocklist"] == ["*"] and f"127.0.0.1:{port}" in policy["URLAllowlist"]


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="needs shellcheck")
def test_the_scripts_are_sound_and_can_be_run():
    files = [*FIRMWARE.rglob("*"), *REPOSITORY.glob("systemd/bin/*")]
    scripts = [path for path in files if path.is_file() and path.read_bytes().startswith(b"#!/bin/sh")]
    assert scripts and all(path.stat().st_mode & 0o100 for path in scripts)
    checked = subprocess.run(["shellcheck", *scripts], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_knows_every_step_of_a_release_and_its_test():
    command = ["make", "--dry-run", "--always-make", "release", "image-test"]
    steps = subprocess.run(command, cwd=REPOSITORY, check=True, capture_output=True, text=True).stdout
    assert re.search(
        "build-deb.*build-base.*build-kernel raspberrypi.*build-image.*build-update.*SHA256SUMS", steps, re.DOTALL
    )
    assert re.search("build-libraries.*build-kernel debian.*test/key.*build-image.*pytest", steps, re.DOTALL)


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs dpkg")
def test_the_list_of_packages_names_their_licences(tmp_path):
    status = "Package: cage\nStatus: install ok installed\nVersion: 0.2\nArchitecture: all\n"
    for name, text in {
        "var/lib/dpkg/status": status,
        "unpacked": "linux\t7.3\n",
        "usr/share/doc/cage/copyright": "License: Expat\n\nLicense: Expat\nLicense: GPL-2+ \n",
        "usr/lib/foyer/lib/python3.13/site-packages/a-1.dist-info/METADATA": "Name: a\nVersion: 1\nLicense: MIT\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    command = [sys.executable, FIRMWARE / "image/list_packages.py", tmp_path, tmp_path / "unpacked"]
    rows = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    assert [row.split(",")[1:4] for row in rows[1:]] == [
        ["cage", "0.2", "Expat; GPL-2+"],
        ["linux", "7.3", "see the text"],
        ["a", "1", "MIT"],
    ]
