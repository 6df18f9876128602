"""The meaning of a tap, which is known without reading the button's words."""

from dataclasses import replace

from foyer.core.taps import Offer
from foyer.understanding.meaning import Meaning
from foyer.understanding.reader import Reader
from foyer.understanding.reading import Reading


def meaning_of(offer: Offer, reader: Reader) -> Meaning:
    if (entry := offer.entry) is None:
        return Meaning(Reading(offer.text), "sure", "tapped", offer.id, confidence=1.0)
    # Only events are found by name. The "Monday" of "Monday Club" is no day.
    events = replace(reader.read(entry.name).events, day=None)
    reading = Reading(offer.text, subjects=frozenset({entry}), events=events)
    return Meaning(reading, "sure", "tapped", offer.id, confidence=1.0, slots={entry.kind: entry})
