"""What can be known of the package's and the image's recipe without building either."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

REPOSITORY = Path(__file__).parents[2]
FIRMWARE = REPOSITORY / "firmware"
PI = {"python_version": "3.13", "sys_platform": "linux", "platform_machine": "aarch64"}


def listed(path):
    return [line for line in (FIRMWARE / path).read_text().splitlines() if line and not line.startswith("#")]


def test_every_requirement_of_a_kiosk_has_a_pin_that_meets_it():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    pins = dict(line.split("==") for line in listed("package/wheels.txt") + listed("package/sources.txt"))
    for requirement in map(Requirement, project["dependencies"] + project["optional-dependencies"]["device"]):
        if not requirement.marker or requirement.marker.evaluate(PI):
            assert pins[canonicalize_name(requirement.name)] in requirement.specifier


def test_the_base_system_holds_all_that_the_package_depends_on():
    depends = re.search("(?m)^Depends: (.*)", (FIRMWARE / "package/control").read_text())[1].split(", ")
    brought_by = {"python3.13": "python3", "systemd": "systemd-sysv"}
    assert {brought_by.get(name, name) for name in depends} <= set(listed("image/packages.txt"))


def test_the_kernel_is_told_where_the_root_lies():
    layout = (FIRMWARE / "image/genimage.cfg").read_text()
    signature, partitions = re.search(r"signature = 0x(\w+)", layout)[1], re.findall(r"partition (\w+) \{", layout)
    (command_line,) = listed("image/boot/cmdline.txt")
    assert partitions == ["boot", "root", "data"]
    assert {f"root=PARTUUID={signature}-02", "ro", "panic=10"} <= set(command_line.split())  # panic: no rescue shell


def test_the_browser_may_open_the_kiosk_and_nothing_else():
    policy = json.loads((FIRMWARE / "package/chromium-policy.json").read_text())
    port = re.search(r"--port (\d+)", (REPOSITORY / "systemd/foyer.service").read_text())[1]
    assert policy["URLBlocklist"] == ["*"] and f"127.0.0.1:{port}" in policy["URLAllowlist"]


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="needs shellcheck")
def test_the_scripts_are_sound_and_can_be_run():
    scripts = [path for path in FIRMWARE.rglob("*") if path.is_file() and path.read_bytes().startswith(b"#!/bin/sh")]
    assert scripts and all(path.stat().st_mode & 0o100 for path in scripts)
    checked = subprocess.run(["shellcheck", *scripts], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_knows_every_step_of_a_release_and_its_test():
    command = ["make", "--dry-run", "--always-make", "release", "image-test"]
    steps = subprocess.run(command, cwd=REPOSITORY, check=True, capture_output=True, text=True).stdout
    assert re.search("build-libraries.*build-deb.*build-base.*build-image.*SHA256SUMS.*pytest", steps, re.DOTALL)


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs dpkg")
def test_the_list_of_packages_names_their_licences(tmp_path):
    status = "Package: cage\nStatus: install ok installed\nVersion: 0.2\nArchitecture: all\n"
    for name, text in {
        "var/lib/dpkg/status": status,
        "usr/share/doc/cage/copyright": "License: Expat\n\nLicense: Expat\nLicense: GPL-2+ \n",
        "usr/lib/foyer/lib/python3.13/site-packages/a-1.dist-info/METADATA": "Name: a\nVersion: 1\nLicense: MIT\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    command = [sys.executable, FIRMWARE / "image/list_packages.py", tmp_path]
    rows = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    assert [row.split(",")[1:4] for row in rows[1:]] == [["cage", "0.2", "Expat; GPL-2+"], ["a", "1", "MIT"]]
