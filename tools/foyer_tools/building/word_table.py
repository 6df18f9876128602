"""Writes the table by which a kiosk with several languages finds which one was typed."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from foyer.language.finding import STEPS_IN_A_NAT, WORD_TABLE, clues_in, keys_of
from foyer.language.text import unaccented
from foyer.understanding.lexicon import names_of
from foyer_models.common_words import common_words
from foyer_models.examples.example_set import ExampleSet
from foyer_tools.building.writer import BundleWriter

UNKNOWN_SHARE = 3e-8  # of all words, for one that no list has
UNKNOWN_LETTER_SHARE = 1e-4
OWN_SHARE = 3e-5  # at least, for a word of the venue's
WITHOUT_ACCENTS = 0.2  # of the times that a word is typed


def add_word_table(example_sets: Sequence[ExampleSet], writer: BundleWriter) -> None:
    if len(example_sets) == 1:
        return
    columns = list(map(_shares, example_sets))
    clues = sorted(set().union(*columns))
    least = np.array([[UNKNOWN_LETTER_SHARE if clue.startswith("-") else UNKNOWN_SHARE] for clue in clues])
    nats = np.log1p(np.array([[column.get(clue, 0.0) for column in columns] for clue in clues]) / least)
    keys, rows = np.unique(keys_of(clues), return_index=True)
    steps = np.round(STEPS_IN_A_NAT * nats).astype(np.uint8)
    np.savez(writer.path(WORD_TABLE), allow_pickle=False, keys=keys, steps=steps[rows])


def _shares(example_set: ExampleSet) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for word, share in common_words(example_set.language.code).items():
        for clue in clues_in(word):
            shares[clue] += share
            if (bare := unaccented(clue)) != clue and not clue.startswith("-"):
                shares[bare] += WITHOUT_ACCENTS * share
    venue = example_set.venue
    written = [example.text for example in venue.examples] + [row.text for row in venue.answers if not row.untranslated]
    # A name that was left untranslated is said in every language, and so tells nothing.
    written += [venue.settings.name, *(name for entry in venue.lexicon for name in names_of(entry))]
    written += [event.title for event in venue.events]
    written += {stop for feed in venue.feeds for line in feed.lines for stop in (line.to, *line.calls)}
    return shares | {clue: max(shares[clue], OWN_SHARE) for clue in clues_in(" ".join(written))}
