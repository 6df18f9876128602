"""`foyer check`: lists a venue's problems, with no training."""

import argparse
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.venue import Venue, code_of, is_builtin
from foyer.language.loading import language_of
from foyer_tools.tables.problems import counted, quoted
from foyer_tools.venue_reader import Reading, read_folder
from foyer_tools.venue_reader.editions.progress import review_translations
from foyer_tools.venue_reader.files import HOMES
from foyer_tools.venue_reader.language_tags import english_name

MOST_NEEDS_LISTED = 8
MOST_TRANSLATIONS_LISTED = 5  # in each language


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("venue", type=Path, metavar="VENUE", help="the venue's folder")
    parser.add_argument(
        "--needs", action="store_true", help="list every unanswered need, and what each answer inherits"
    )
    parser.add_argument("--translations", action="store_true", help="list all that is untranslated or out of date")


def run(arguments: argparse.Namespace) -> int:
    reading = read_folder(arguments.venue)
    venue, problems = reading.venue, reading.problems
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
    _list_needs(venue, arguments.needs)
    _list_translations(reading, arguments.translations)
    contents = (
        counted(len({answer.id for answer in venue.answers if not is_builtin(answer.id)}), "answer"),
        counted(sum(not is_builtin(example.id or "") for example in venue.examples), "example question"),
        counted(len(venue.lexicon), "lexicon name"),
        counted(len(warnings), "warning"),
    )
    print(f"{arguments.venue} is ready to build: {', '.join(contents)}.")
    return 0


def _list_translations(reading: Reading, in_full: bool) -> None:
    for tag, texts in review_translations(reading).items():
        waiting = [text for text in texts if text.state in ("old", "missing")]
        if not waiting:
            print(f"{english_name(tag)}: everything is translated.")
            continue
        old = sum(text.state == "old" for text in waiting)
        print(f"{english_name(tag)}: {len(waiting) - old:,} untranslated, and {old:,} older than the original.")
        for text in (listed := waiting if in_full else waiting[:MOST_TRANSLATIONS_LISTED]):
            fault = "is older than" if text.state == "old" else "is missing for"
            priority = f" ({text.priority})" if text.priority else ""
            print(f"  {text.place}{priority}: {text.column}:{code_of(tag)} {fault} {quoted(text.original)}")
        if len(listed) < len(waiting):
            print(f"  and {len(waiting) - len(listed):,} more, which --translations lists")
        if old:
            print("  An older one counts as untranslated, so the kiosk does not say it.")
            print("  Change it, or press Still right under Translations in `foyer studio`.")


def _list_needs(venue: Venue, in_full: bool) -> None:
    try:
        from foyer_tools.needs import plainest_question, review_needs

        review = review_needs(venue)
    except (FoyerError, ModuleNotFoundError) as error:  # a venue can be checked with no network, and with no [train]
        print(f"Visitors' common needs were not looked at: {error}")
        return
    for answer_id, inherited in sorted(review.inherited.items()) if in_full else ():
        print(f"{answer_id} is also given for:")
        for one in inherited:
            print(f"  {plainest_question(one.need)} ({one.need.id}){', a weak match' if one.is_weak else ''}")
    if unmet := review.unmet if in_full else review.unmet[:MOST_NEEDS_LISTED]:
        print("Visitors often ask these, and no answer covers them:")
        print(*(f"  {plainest_question(need)} ({need.id})" for need in unmet), sep="\n")
    if len(unmet) < len(review.unmet):
        print(f"  and {len(review.unmet) - len(unmet)} more, which --needs lists")
