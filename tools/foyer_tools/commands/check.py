"""`foyer check`: lists a venue's problems, with no training."""

import argparse
from pathlib import Path

from foyer.core.venue import is_builtin
from foyer.language.loading import language_of
from foyer_tools.tables.problems import counted
from foyer_tools.venue_reader import review_venue
from foyer_tools.venue_reader.files import HOMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("venue", type=Path, metavar="VENUE", help="the venue's folder")


def run(arguments: argparse.Namespace) -> int:
    venue, problems = review_venue(arguments.venue)
    if any(any((arguments.venue / home).glob("*")) for home in HOMES):
        from foyer_tools.building.documents import check_documents  # slow to import
        from foyer_tools.building.pages import check_pages

        check_documents(arguments.venue, language_of(venue.settings).search, problems)
        check_pages(venue, arguments.venue, problems)
    warnings, errors = problems.warnings, problems.errors
    for problem in (*warnings, *errors):  # errors last, where the eye lands
        print(f"{problem.severity}: {problem}")
    if errors:
        print(f"{counted(len(errors), 'error')} to mend before a build, and {counted(len(warnings), 'warning')}.")
        return 1
    contents = (
        counted(len({answer.id for answer in venue.answers if not is_builtin(answer.id)}), "answer"),
        counted(sum(not is_builtin(example.id or "") for example in venue.examples), "example question"),
        counted(len(venue.lexicon), "lexicon name"),
        counted(len(warnings), "warning"),
    )
    print(f"{arguments.venue} is ready to build: {', '.join(contents)}.")
    return 0
