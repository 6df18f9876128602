"""Runs under 0.1.0. Stores one of everything in a folder, and under `read/` what the release reads from it."""

import argparse
import json
import tempfile
from pathlib import Path

import readings
import release
from bundles import build_bundles
from rounds import live_through_rounds


def record(stored, with_models):
    stored.mkdir()
    live_through_rounds(stored)
    if with_models:
        build_bundles(stored)
    (stored / "read").mkdir()
    for reading, *arguments in readings.QUICK + (readings.WITH_MODELS if with_models else ()):
        with tempfile.TemporaryDirectory() as scratch:
            read = readings.take(reading, release, stored, Path(scratch), *arguments)
        file = stored / "read" / f"{readings.title(reading, *arguments)}.json"
        file.write_text(json.dumps(read, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new one")
    parser.add_argument("--with-models", action="store_true", help="also build real bundles")
    options = parser.parse_args()
    record(options.folder, options.with_models)
