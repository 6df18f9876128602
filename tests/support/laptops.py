"""Chooses and installs packages for another system than this one."""

import os
import subprocess
from pathlib import Path

from uv import find_uv_bin

PROJECT = Path(__file__).parents[2] / "pyproject.toml"
OLDEST_MACOS = "13.0"
SYSTEMS = {
    "windows": "x86_64-pc-windows-msvc",
    "apple-silicon": "aarch64-apple-darwin",
    "intel-mac": "x86_64-apple-darwin",
    "linux": "x86_64-manylinux_2_35",  # Ubuntu 22.04
    "arm-linux": "aarch64-manylinux_2_35",
}
WHEELS_ONLY = ("--only-binary", ":all:", "--no-binary", "docopt")  # docopt has no wheel, and is plain Python


def uv_pip(action, system, python, *words):
    command = [
        find_uv_bin(),
        "pip",
        action,
        "--quiet",
        "--python-platform",
        SYSTEMS[system],
        "--python-version",
        python,
    ]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    done = subprocess.run([*command, *words], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
