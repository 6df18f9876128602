"""Prints, as CSV, every Debian and Python package in a root, with its licences and where their text lies.

Usage: list_packages.py ROOT UNPACKED, where that file has the name and version of each that dpkg does not know of.
"""

import csv
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

LIBRARIES = "usr/lib/foyer/lib/python3.13/site-packages"
UNNAMED = "see the text"

Row = tuple[str, str, str, str, str]


def debian_packages(root: Path, unpacked: Path) -> Iterator[Row]:
    query = ["dpkg-query", f"--admindir={root}/var/lib/dpkg", "--show", "--showformat=${Package} ${Version}\n"]
    listed = subprocess.check_output(query, text=True) + unpacked.read_text()
    for name, version in sorted(map(str.split, listed.splitlines())):
        place = f"usr/share/doc/{name}/copyright"
        text = (root / place).read_text(errors="replace") if (root / place).exists() else ""
        licences = dict.fromkeys(re.findall(r"^License: *(\S.*?)\s*$", text, re.MULTILINE))
        yield "debian", name, version, "; ".join(licences) or UNNAMED, f"/{place}"


def python_packages(root: Path) -> Iterator[Row]:
    for package in sorted(distributions(path=[str(root / LIBRARIES)]), key=lambda package: package.name.lower()):
        about = package.metadata
        classified = [line.split(" :: ")[-1] for line in about.get_all("Classifier", []) if line.startswith("License")]
        licence = about.get("License-Expression") or "; ".join(classified) or about.get("License") or UNNAMED
        yield "python", package.name, package.version, licence.splitlines()[0], f"/{LIBRARIES}/*.dist-info"


if __name__ == "__main__":
    root, unpacked = map(Path, sys.argv[1:])
    header = ("kind", "package", "version", "licences", "text")
    csv.writer(sys.stdout).writerows([header, *debian_packages(root, unpacked), *python_packages(root)])
