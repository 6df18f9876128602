"""`foyer models`: lists the pretrained models, or saves them for a laptop with no network."""

import argparse
import shutil
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer_models.pretrained.catalogue import catalogue, fetch, licence_list


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all of them")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="download them here, for `foyer build --models`")


def run(arguments: argparse.Namespace) -> int:
    names = arguments.names or list(catalogue())
    if unknown := sorted(set(names) - catalogue().keys()):
        raise FoyerError(f"no model is called {unknown[0]!r}; there are {', '.join(catalogue())}")
    for name in names if arguments.save else ():
        (arguments.save / name).mkdir(parents=True, exist_ok=True)
        for file, path in fetch(name).items():
            shutil.copyfile(path, arguments.save / name / file)
    print(licence_list(names), end="")
    return 0
