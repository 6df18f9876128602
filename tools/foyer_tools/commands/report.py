"""`foyer report`: saves a report of visits as one HTML file."""

import argparse
import sys
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer_tools.tables.problems import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("venue", type=Path, metavar="VENUE", help="the venue's folder")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("report.html"), metavar="FILE", help="default: %(default)s"
    )
    parser.add_argument("--days", type=int, metavar="N", help="only the last N days (default: all that was collected)")


def run(arguments: argparse.Namespace) -> int:
    from foyer_tools.servicing.keyring import Keyring, require_name
    from foyer_tools.servicing.store import expire_words, open_store
    from foyer_tools.studio.draft import Draft
    from foyer_tools.studio.history import read_history
    from foyer_tools.studio.label_store import LabelStore
    from foyer_tools.studio.quoting import Quotes
    from foyer_tools.studio.report import MOST_DAYS, as_page
    from foyer_tools.studio.summary import summarise

    if arguments.days is not None and not 0 < arguments.days <= MOST_DAYS:
        raise FoyerError(f"--days: give a number from 1 to {MOST_DAYS:,}")
    if arguments.output.suffix.lower() not in (".html", ".htm") and arguments.output.is_file():
        raise FoyerError(f"{arguments.output}: it exists, and is not a web page; choose a name that ends in .html")
    draft, keyring = Draft(arguments.venue), Keyring()
    if doubt := expire_words(keyring):
        print(f"foyer: warning: {doubt}", file=sys.stderr)
    with open_store(keyring, keyring.find(require_name(draft.venue.settings.name, arguments.venue))) as store:
        history = read_history(store, draft.language)
    label_store = LabelStore(arguments.venue)
    labels = draft.standing(label_store.labels(draft.language))
    quotes = Quotes(history, draft, labels, label_store)
    summary = summarise(history, draft, labels, quotes, arguments.days, to_keep=True)
    arguments.output.write_text(as_page(summary), encoding="utf-8")
    print(f"Wrote {arguments.output}: {counted(summary.visits, 'visit')}.")
    return 0
