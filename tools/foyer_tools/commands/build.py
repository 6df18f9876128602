"""`foyer build`: trains and renders a venue into a bundle."""

import argparse
import os
import time
from pathlib import Path

from foyer_models.pretrained.catalogue import FOLDER_VARIABLE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("venue", type=Path, metavar="VENUE")
    parser.add_argument("-o", "--output", type=Path, metavar="BUNDLE", required=True, help="the folder to write")
    parser.add_argument("--models", metavar="FOLDER", help="take pretrained models from here (see `foyer models`)")
    parser.add_argument("--stand-ins", action="store_true", help="use espeak for a voice that cannot be downloaded")


def run(arguments: argparse.Namespace) -> int:
    from foyer_tools.building.build import build_bundle

    if arguments.models:
        os.environ[FOLDER_VARIABLE] = arguments.models
    began = time.monotonic()
    for line in build_bundle(arguments.venue, arguments.output, stand_ins=arguments.stand_ins):
        print(line)
    megabytes = sum(path.stat().st_size for path in arguments.output.rglob("*")) / 1e6
    print(f"Built {arguments.output} ({megabytes:.0f} MB) in {time.monotonic() - began:.0f} s.")
    return 0
