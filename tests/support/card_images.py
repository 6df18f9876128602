"""A small stand-in for the base image, made with mtools and dosfstools."""

import os
import struct
import subprocess
from pathlib import Path

DEFAULTS = Path(__file__).parents[2] / "firmware/device.toml"
START, SECTORS = 2048, 40 * 2048


def tool(*words):
    path = f"{os.environ['PATH']}:/usr/sbin"
    subprocess.run(words, check=True, capture_output=True, env={"PATH": path, "LC_ALL": "C.UTF-8"})


def inside(image):
    return f"{image}@@{START * 512}"


def make_base_image(folder):
    image = folder / "base.img"
    image.write_bytes(bytes(446) + struct.pack("<4xB3xII48x", 0x0C, START, SECTORS) + b"\x55\xaa")
    os.truncate(image, (START + SECTORS) * 512)
    tool("mkfs.vfat", "-F", "32", "-s", "1", "-n", "bootfs", "--offset", str(START), image)
    tool("mmd", "-i", inside(image), "::foyer")
    tool("mcopy", "-i", inside(image), DEFAULTS, "::foyer/")
    return image
