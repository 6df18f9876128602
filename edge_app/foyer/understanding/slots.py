"""Chooses one entry of each kind from those that a question names."""

from collections import defaultdict
from collections.abc import Sequence

from foyer.core.venue import Entry
from foyer.english.grammar import DETERMINERS, LANDMARK_CUES
from foyer.understanding.lexicon import Mention


def fill_slots(
    question: Sequence[str], mentions: Sequence[Mention], takes: frozenset[str]
) -> tuple[dict[str, Entry], set[str]]:
    """Returns the slots, and the kinds for which it had to guess between two entries."""
    subjects: dict[str, list[Entry]] = defaultdict(list)
    landmarks: dict[str, list[Entry]] = defaultdict(list)
    for mention in mentions:
        entries = [entry for entry in mention.entries if entry.kind in takes] or list(mention.entries)
        entries = [entry for entry in entries if entry.kind not in subjects] or entries
        if sum(entry.kind == entries[0].kind for entry in entries) == 1:  # a shared name is left to be asked about
            cue = next((word for word in reversed(question[: mention.start]) if word not in DETERMINERS), "")
            (landmarks if cue in LANDMARK_CUES else subjects)[entries[0].kind].append(entries[0])
    named = landmarks | subjects
    guessed = {kind for kind, entries in named.items() if len(set(entries)) > 1}
    return {kind: entries[0] for kind, entries in named.items()}, guessed
