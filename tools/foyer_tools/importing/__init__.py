"""Makes a venue from the FAQ and the lists that it already has. Every fact is in the venue's own words."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.venue import Settings, code_of
from foyer.language.loading import language_of
from foyer.language.text import TextRules
from foyer_tools.importing.draft import Draft, distinct_listings, distinct_pairs, draft_of, whole
from foyer_tools.importing.findings import Findings, Listing, Pair
from foyer_tools.importing.report import Report, report_on
from foyer_tools.importing.sources import take_from_file
from foyer_tools.starter import BLANK_SETTINGS, WORKBOOK, refuse_other_files, write_files
from foyer_tools.starter.languages import with_empty_columns
from foyer_tools.starter.workbook import workbook_bytes
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.workbook import sheet_source
from foyer_tools.venue_reader import review_venue
from foyer_tools.venue_reader.folder import SETTINGS_FILE
from foyer_tools.venue_reader.layouts import MAX_ANSWERS, MAX_ENTRIES

NOTES_FILE = "import-notes.txt"  # beside the workbook, since a build publishes only media/ and documents/
MAX_FACTS = 50

_NOTHING_FOUND = (
    "no questions with answers, nor a list of departments, were found; put each question on a line of its own, "
    "over its answer, or give a table headings such as Question and Answer, or Department and Floor"
)


def import_venue(folder: Path, files: Sequence[Path], languages: Sequence[str] = ()) -> Report:
    """Writes nothing unless every file can be read."""
    refuse_other_files(folder)
    if languages and code_of(languages[0]) != "en":
        raise FoyerError("--from reads English alone; put `en` first in --languages, or start from --blank")
    language = language_of(Settings())
    findings, problems = Findings(), Problems()
    for path in dict.fromkeys(files):
        before = len(findings.pairs), len(findings.listings), len(problems.errors)
        take_from_file(path, language.search, findings, problems)
        if (len(findings.pairs), len(findings.listings), len(problems.errors)) == before:
            problems.error(Place(str(path)), _NOTHING_FOUND)
        _refuse_too_much(path, findings)
    problems.raise_errors()
    draft, contents = _passing_check(findings, files, language.text)
    if languages:
        tables, settings = with_empty_columns(draft.tables(), contents[SETTINGS_FILE].decode(), languages)
        contents = {SETTINGS_FILE: settings.encode(), WORKBOOK: workbook_bytes(tables)}
    report = report_on(draft, findings, problems.warnings)
    if report.unplaced or report.doubts or report.furniture:
        contents[NOTES_FILE] = "\n".join([*report.in_full(), ""]).encode("utf-8-sig", errors="replace")
    write_files(folder, contents)
    return report


def _refuse_too_much(path: Path, findings: Findings) -> None:
    columns = {column for listing in findings.listings for column in listing.cells}
    for count, limit, things in (
        (len(findings.pairs) + len(columns), MAX_ANSWERS, "answers"),
        (len(findings.listings), MAX_ENTRIES, "names"),
        (len(columns), MAX_FACTS, "columns of facts"),
    ):
        if count > limit:
            raise FoyerError(f"{path}: brings the {things} to {count:,}, and the limit is {limit:,}; leave some out")


def _passing_check(findings: Findings, files: Sequence[Path], rules: TextRules) -> tuple[Draft, dict[str, bytes]]:
    """Whatever `foyer check` would refuse is left out, with its reason."""
    pairs, listings = distinct_pairs(findings), distinct_listings(findings)
    while (draft := draft_of(pairs, listings, findings.headings, rules)).answers:
        contents = {SETTINGS_FILE: BLANK_SETTINGS.read_bytes(), WORKBOOK: workbook_bytes(draft.tables())}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            write_files(Path(scratch), contents)
            errors = review_venue(Path(scratch))[1].errors
        if not errors:
            return draft, contents
        sheets: dict[str, Sequence[Pair | Listing]] = {"answers": pairs, "lexicon": listings}
        origins = {
            Place(sheet_source(Path(scratch, WORKBOOK), name), row): found
            for name, rows in sheets.items()
            for row, found in enumerate(rows, 2)
        }
        if not (causes := {error.place: error.cause for error in errors if error.place in origins}):
            raise FoyerError(f"{', '.join(map(str, files))}: cannot be made into a venue: {errors[0].cause}")
        for place, cause in causes.items():
            findings.leave_out(origins[place].place, f"cannot be used as it is: {cause}", whole(origins[place]))
        refused = {id(origins[place]) for place in causes}
        pairs = [pair for pair in pairs if id(pair) not in refused]
        listings = [listing for listing in listings if id(listing) not in refused]
    last = f" (it {findings.unplaced[-1].cause})" if findings.unplaced else ""
    raise FoyerError(f"{', '.join(map(str, files))}: nothing that was found can be an answer{last}")
