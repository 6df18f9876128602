"""`foyer new`: writes a venue to start from."""

import argparse
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer_tools.starter import WORKBOOK, write_starter
from foyer_tools.tables.problems import counted
from foyer_tools.venue_reader.language_tags import read_languages


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("venue", type=Path, metavar="VENUE", help="a new or empty folder")
    content = parser.add_mutually_exclusive_group()
    content.add_argument(
        "--from",
        dest="files",
        type=Path,
        action="append",
        metavar="FILE",
        help="your FAQ or list of departments: a saved web page, Word file, PDF, Markdown, text or spreadsheet; "
        "give it once for each file",
    )
    content.add_argument("--blank", action="store_true", help="headings only, not the invented community centre")
    parser.add_argument("--xlsx", action="store_true", help="one workbook with a note on each column, not CSV files")
    parser.add_argument("--languages", metavar="TAGS", help="such as en,ja,sv; the first is the default")


def run(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.venue
    try:
        languages = () if arguments.languages is None else read_languages(arguments.languages)
    except ValueError as cause:
        raise FoyerError(f"--languages {cause}") from None
    if arguments.files:
        _import(folder, arguments.files, languages)
    else:
        write_starter(folder, xlsx=arguments.xlsx, blank=arguments.blank, languages=languages)
        print(f"Wrote {'a blank venue' if arguments.blank else 'an invented community centre'} in {folder}.")
    answers = WORKBOOK if arguments.xlsx or arguments.files else "answers.csv"
    print(f"Edit {folder / answers} and {folder / 'venue.toml'}, then run:")
    print(f"  foyer check {folder}\n  foyer build {folder} -o {folder.resolve().name}.bundle")
    return 0


def _import(folder: Path, files: list[Path], languages: tuple[str, ...]) -> None:
    from foyer_tools.importing import NOTES_FILE, import_venue  # slow to import

    report = import_venue(folder, files, languages)
    names = f" and {counted(report.names, 'lexicon name')}" if report.names else ""
    print(f"Wrote {counted(report.answers, 'answer')}{names} in {folder}.")
    if lines := list(report.brief()):
        print(*lines, f"\nAll of this is kept in full in {folder / NOTES_FILE}.", sep="\n")
