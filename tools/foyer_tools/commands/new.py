"""`foyer new`: writes a venue to start from."""

import argparse
from pathlib import Path

from foyer_tools.starter import write_starter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("venue", type=Path, metavar="VENUE", help="a new or empty folder")
    parser.add_argument("--xlsx", action="store_true", help="one workbook with a note on each column, not CSV files")
    parser.add_argument("--blank", action="store_true", help="headings only, not the invented community centre")


def run(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.venue
    write_starter(folder, xlsx=arguments.xlsx, blank=arguments.blank)
    print(f"Wrote {'a blank venue' if arguments.blank else 'an invented community centre'} in {folder}.")
    print(f"Edit {folder / ('venue.xlsx' if arguments.xlsx else 'answers.csv')} and {folder / 'venue.toml'}, then run:")
    print(f"  foyer check {folder}\n  foyer build {folder} -o {folder.resolve().name}.bundle")
    return 0
