"""`foyer models`: lists the pretrained models, or saves them for a laptop with no network."""

import argparse
import shutil
import sys
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.language.loading import load, shipped
from foyer_models.pretrained.catalogue import catalogue, fetch, licence_list


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all of them")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="download them here, for `foyer build --models`")


def run(arguments: argparse.Namespace) -> int:
    names = arguments.names or list(catalogue())
    if unknown := sorted(set(names) - catalogue().keys()):
        raise FoyerError(f"no model is called {unknown[0]!r}; there are {', '.join(catalogue())}")
    for name in names if arguments.save else ():
        try:
            _save(name, arguments.save / name)
        except FoyerError as error:
            code = next((code for code in shipped() if load(code).voice == name), None)
            if arguments.names or not code:
                raise
            # Only a venue in that language needs it, and its build says so.
            print(f"Not saved: {name}, which a venue in {code} needs. {error}", file=sys.stderr)
    print(licence_list(names), end="")
    return 0


def _save(name: str, folder: Path) -> None:
    files = fetch(name)
    folder.mkdir(parents=True, exist_ok=True)
    for file, path in files.items():
        shutil.copyfile(path, folder / file)
