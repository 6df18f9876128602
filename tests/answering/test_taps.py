"""A tap gives the answer on its button, whatever the name and whatever was said before."""

from dataclasses import replace

import pytest

from foyer.core.taps import Offer
from foyer.core.venue import Entry
from foyer.understanding.taps import meaning_of
from support.conversation import BATHS, SATURDAY_MORNING, Stages, bundle_of, moment

AWKWARD = [Entry("place", name, facts={"room": "9"}) for name in ("Fire", "No", "Sunday", "Not the Gym", "Luigi's")]
NAMED = {entry.name: entry for entry in BATHS.lexicon}


@pytest.fixture
def tap(tmp_path):
    stages = Stages(bundle_of(replace(BATHS, lexicon=(*BATHS.lexicon, *AWKWARD)), tmp_path / "bundle"))
    dialogue = stages.dialogue()
    return lambda id, entry: dialogue.respond(
        meaning_of(Offer(entry.name, id, entry), stages.reader), moment(SATURDAY_MORNING)
    )


def test_a_name_that_sounds_like_something_else_is_still_that_place(tap):
    for entry in AWKWARD:
        assert tap("floor", entry).outcome == "clarify"  # so the kiosk is waiting for a reply
        reply = tap("where", entry)
        assert (reply.id, reply.places, reply.reason, reply.heard) == ("where", (entry,), "tapped", entry.name)


def test_hours_and_events_are_those_of_the_place(tap):
    assert tap("open", NAMED["Bar"]).text.startswith("The Bar is closed now.")
    assert {row[2] for row in tap("events", NAMED["Gym"]).table.rows} == {"Gym"}
