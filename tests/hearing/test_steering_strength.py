"""How hard a build steers the recogniser, and when it must listen to find out."""

from itertools import product

import pytest

from foyer_models.examples.example_set import ExampleSet
from foyer_models.recognisers.moonshine import calibrate
from foyer_models.recognisers.moonshine.calibrate import STRENGTHS, choose_strength
from foyer_tools.starter import write_starter
from foyer_tools.venue_reader import read_venue
from support.english import ENGLISH
from support.venues import write_venue

ORDERS = [
    " ".join(parts)
    for parts in product(
        ["can I have", "give me", "I would like", "get me"],
        ["a small", "a medium", "a large"],
        ["latte", "mocha", "coffee"],
        ["with milk", "with sugar", "with cream"],
    )
]


class Listened(Exception):
    pass


def forbid_listening(monkeypatch):
    def hear_sample(*_):
        raise Listened

    monkeypatch.setattr(calibrate, "hear_sample", hear_sample)


def strength_of(folder):
    return choose_strength(ExampleSet(read_venue(folder), ENGLISH), "moonshine")


def counter(folder, orders, **files):
    questions = "question,id\n" + "".join(f"{order},order\n" for order in orders)
    return write_venue(folder, answers="id,answer\norder,Coming up.\n", questions=questions, **files)


def test_free_questions_get_the_loosest_without_listening(tmp_path, monkeypatch):
    forbid_listening(monkeypatch)
    write_starter(tmp_path / "venue")
    assert strength_of(tmp_path / "venue") == STRENGTHS[0]


def test_set_phrases_get_the_firmest_and_are_heard_again_only_after_much_has_changed(tmp_path, monkeypatch):
    assert strength_of(counter(tmp_path / "first", ORDERS)) == STRENGTHS[-1]
    forbid_listening(monkeypatch)
    assert strength_of(counter(tmp_path / "one more", [*ORDERS, "one latte please"])) == STRENGTHS[-1]
    with pytest.raises(Listened):
        strength_of(counter(tmp_path / "tea", [order.replace("mocha", "tea") for order in ORDERS]))
    with pytest.raises(Listened):
        strength_of(counter(tmp_path / "voice", ORDERS, venue='timezone = "UTC"\nvoice = "en_US-john-medium"\n'))
