"""Chooses one entry of each kind from those that a question names."""

from collections import defaultdict

from foyer.core.venue import Entry
from foyer.understanding.reading import Reading


def fill_slots(reading: Reading, takes: frozenset[str] = frozenset()) -> tuple[dict[str, Entry], set[str]]:
    """Returns the slots, and the kinds for which it had to guess between two entries."""
    subjects: dict[str, list[Entry]] = defaultdict(list)
    landmarks: dict[str, list[Entry]] = defaultdict(list)
    for name in reading.names:
        entries = [entry for entry in name.entries if entry.kind in takes] or list(name.entries)
        entries = [entry for entry in entries if entry.kind not in subjects] or entries
        if sum(entry.kind == entries[0].kind for entry in entries) == 1:  # a shared name is left to be asked about
            (landmarks if name in reading.landmarks else subjects)[entries[0].kind].append(entries[0])
    named = landmarks | subjects
    guessed = {kind for kind, entries in named.items() if len(set(entries)) > 1}
    return {kind: entries[0] for kind, entries in named.items()}, guessed
