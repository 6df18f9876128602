"""`foyer eval`: scores a bundle on a file of test questions."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import msgspec

from foyer.app.commands.ask import add_effort, add_language, answer_input, clock_at
from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer_models.progress import progress
from foyer_tools.evaluation.cases import read_tests
from foyer_tools.evaluation.scoring import Methods, Result, score
from foyer_tools.evaluation.tables import as_text
from foyer_tools.tables.problems import Problems


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", metavar="BUNDLE", type=Path)
    parser.add_argument(
        "tests", metavar="TESTS.csv", type=Path, help="with the columns input, id, and perhaps slots and urgent"
    )
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")
    parser.add_argument("--html", metavar="FILE", type=Path, help="also write a page with confusions and each mistake")
    parser.add_argument("--compare", action="store_true", help="add the papers' methods, trained on the same examples")
    parser.add_argument("--at", metavar="TIME", help="the venue's local time, such as 2027-03-01T10:00")
    add_effort(parser)
    add_language(parser)


def run(arguments: argparse.Namespace) -> int:
    bundle, problems = Bundle(arguments.bundle), Problems()
    editions = tuple(bundle.edition(tag).venue for tag in bundle.venue.settings.languages[1:])
    cases = read_tests(arguments.tests, replace(bundle.venue, editions=editions), problems)
    if arguments.html:
        _check_destination(arguments.html)
    pipeline = Pipeline(bundle, clock_at(bundle, arguments.at), effort=arguments.effort)
    pipeline.answerer.start_routes_at_first_kiosk()
    if arguments.language:
        pipeline.edition(arguments.language)  # refuses a wrong tag once, and not for each row
    methods: Methods = {}
    if arguments.compare:
        from foyer_tools.evaluation.compare import papers_methods  # needs the laptop's install

        methods = papers_methods(bundle.venue)

    results = []
    for case in progress(cases, "Testing"):
        try:
            visit = pipeline.visit(arguments.language)
            results.append(Result(case, answer_input(visit, case.input, arguments.tests.parent)))
        except FoyerError as error:
            problems.error(case.place, str(error))
    report = score(results, bundle.venue, methods, [str(problem) for problem in problems.errors])

    if arguments.html:
        from foyer_tools.evaluation.page import as_page  # needs the laptop's install

        title = bundle.venue.settings.name or arguments.bundle.resolve().name
        page = as_page(report, results, title, f"Build {bundle.version}, tested on {arguments.tests.name}")
        arguments.html.write_text(page, encoding="utf-8", errors="replace")
    print(msgspec.json.encode(report).decode() if arguments.json else as_text(report), flush=True)
    for problem in [*problems.warnings, *problems.errors]:
        print(f"foyer: {problem}", file=sys.stderr)
    return 1 if report.errors else 0


def _check_destination(page: Path) -> None:
    """Before the tests, which may take minutes. The name must be a page's, or a slip could overwrite the tests."""
    if page.suffix.lower() not in (".html", ".htm"):
        raise FoyerError(f"{page}: --html needs a name that ends in .html")
    if not page.parent.is_dir():
        raise FoyerError(f"{page}: there is no folder {page.parent}")
