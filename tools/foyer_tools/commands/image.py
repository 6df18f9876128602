"""`foyer image`: a card image that holds one venue."""

import argparse
import sys
from pathlib import Path

from foyer.core.bundle import Bundle
from foyer.device.settings import check_settings
from foyer_tools.building.sources import staleness
from foyer_tools.card_image.making import make_image
from foyer_tools.servicing.keyring import Keyring, name_in
from foyer_tools.servicing.settings_file import read_settings_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("base", type=Path, metavar="BASE.img", help="Foyer's image, which may be .img.gz or .img.xz; it is not changed")
    add("bundle", type=Path, metavar="BUNDLE", help="made by `foyer build`")
    add("-o", "--output", type=Path, required=True, metavar="FILE.img", help="the image to write")
    add("--settings", type=Path, metavar="FILE", help="device settings that differ from the defaults")
    add("--no-key", action="store_true", help="for a trial: the kiosk then obeys no stick and keeps no words")


def run(arguments: argparse.Namespace) -> int:
    bundle = Bundle(arguments.bundle)
    settings = check_settings(read_settings_file(arguments.settings)) if arguments.settings else {}
    key = None if arguments.no_key else Keyring().find(name_in(bundle)).for_card
    if stale := staleness(bundle):
        print(f"foyer: warning: {stale}", file=sys.stderr)
    make_image(arguments.base, bundle, key, settings, arguments.output)
    keyed = f"key {key.public.fingerprint}" if key else "no key"
    print(f"Wrote {arguments.output}, with build {bundle.version} and {keyed}.")
    print("In Raspberry Pi Imager choose it under `Use custom`, and apply no customisation.")
    return 0
