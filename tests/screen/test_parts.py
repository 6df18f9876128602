"""The screen's logic that needs neither a server nor a browser."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.core.events import Speaking
from foyer.core.reply import Reply, Route, Table
from foyer.core.speech import Phoneme
from foyer.core.venue import Entry
from foyer.screen import files, lips, staff, theme
from foyer.screen.caption import Caption, Words
from foyer.screen.codes import route_text, takeaway
from foyer.screen.panels import panels
from support.english import ENGLISH

WORDS = Words(ENGLISH.text)


def timed(symbols):
    return tuple(Phoneme(symbol, n / 10, (n + 1) / 10) for n, symbol in enumerate(symbols))


def counts(caption, text, symbols):
    return [count for _, count in caption.cues(Speaking(text, timed(symbols), 0, 1))]


def test_lips_take_a_stressed_vowel_early_and_do_not_close_between_words():
    assert lips.mouth_shapes(timed("mˈæp tuː.")) == [
        (0, "closed"),
        (100, "wide"),
        (300, "closed"),
        (500, "teeth"),
        (600, "small-round"),
        (800, "rest"),
    ]


@pytest.mark.parametrize("accent", ["en-us", "en-gb-x-rp"])
def test_every_sound_of_english_has_a_shape(accent):
    text = "That quick beige fox jumped in the air over each thin dog. Look out, I shout, for he's foiled you again"
    symbols = set(
        "".join(ENGLISH.speech.phonemes(f"{text}, creating chaos; a better button, a little wanted bird", accent))
    )
    assert {symbol for symbol in symbols if symbol.isalpha()} - {*"ˈˌː"} <= set(lips.SHAPES)


def test_the_page_can_draw_every_shape():
    drawn = re.findall(r'^  "?([a-z-]+)"?: \[', (files.PAGES / "mouth.js").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(lips.SYMBOLS_BY_SHAPE) <= set(drawn)


def test_the_caption_stays_on_a_price_while_it_is_spelt_out():
    caption = Caption("It is £3.50 today. Pay here.", "It is three pounds fifty today. Pay here.", WORDS)
    assert counts(caption, "It is three pounds fifty today.", "a a aa") == [1, 2, 3]
    assert counts(caption, "", "a a a a.") == [3, 3, 4, 4]  # the sentence came in two pieces
    assert counts(caption, "", " ") == []
    assert counts(caption, "Pay here.", "aa.") == [5, 6]  # Piper ran the two words together


@given(st.text("ab £1.", max_size=30), st.text("ab .", max_size=30), st.text("a .", max_size=40))
def test_the_caption_never_goes_back_or_past_the_end(written, spoken, symbols):
    reached = counts(Caption(written, spoken, WORDS), spoken, symbols)
    assert reached == sorted(reached)
    assert all(0 <= count <= len(written.split()) for count in reached)


@given(st.binary(min_size=3, max_size=3))
def test_any_colours_make_a_legible_palette(channels):
    palette = theme.palette(f"#{channels.hex()}", f"#{channels.hex()}")
    deep, bright = (tuple(bytes.fromhex(palette[name][1:])) for name in ("deep", "bright"))
    assert theme._contrast(deep, theme.WHITE) >= 7
    assert theme._contrast(bright, theme.BLACK) >= 9


def test_colours_that_are_legible_already_are_kept():
    assert theme.palette("#14606b", "#f2a541") == {"deep": "#14606b", "bright": "#f2a541", "accent": "#f2a541"}


def test_the_staff_lock_bars_guessing_and_shuts_itself():
    clock = [0.0]
    lock = staff.StaffLock(lambda: clock[0])
    assert not any(lock.unlock(guess, "2468") for guess in ["1", "2", "3", "4", "5", "2468"])
    clock[0] += staff.LOCKOUT_S
    assert lock.unlock("2468", "2468")
    clock[0] += staff.OPEN_S
    assert not lock.is_open


def answer(text="Over there.", **fields):
    return Reply("answered", text, text, "understood", **fields)


def test_a_map_shows_you_are_here_only_where_the_kiosk_stands(silent_bundle):
    kiosk = {
        "map": "ground-floor.svg",
        "x": "1",
        "y": "2",
        "street_map": "streets.svg",
        "street_x": "3",
        "street_y": "4",
    }
    for name, here in [("ground-floor", {"x": 1, "y": 2}), ("streets", {"x": 3, "y": 4}), ("first-floor", None)]:
        place = Entry("place", "Gym", facts={"map": f"{name}.svg", "x": "10", "y": "20"})
        (panel,) = panels(answer(places=(place,), show=f"media/{name}.svg"), silent_bundle, kiosk, WORDS)
        assert (panel["places"], panel["here"]) == ([{"name": "Gym", "x": 10, "y": 20}], here)


@pytest.mark.parametrize("facts", [{}, {"map": "streets.svg"}, {"map": "missing.svg", "x": "1", "y": "1"}])
def test_a_place_that_cannot_be_marked_gets_no_map(silent_bundle, facts):
    assert panels(answer(places=(Entry("place", "Gym", facts=facts),)), silent_bundle, {}, WORDS) == []


@pytest.mark.parametrize(("second_map", "kinds"), [("streets.svg", ["picture"]), ("first-floor.svg", ["table"])])
def test_a_list_gives_way_to_a_map_only_if_that_marks_all_of_it(silent_bundle, second_map, kinds):
    maps = {"Gym": "streets.svg", "Pool": second_map}
    places = tuple(Entry("place", name, facts={"map": file, "x": "1", "y": "1"}) for name, file in maps.items())
    reply = answer(places=places, table=Table("Sport", (("Gym",), ("Pool",))))
    assert [panel["kind"] for panel in panels(reply, silent_bundle, {}, WORDS)] == kinds


def test_a_routes_code_keeps_the_places_link_and_an_emergency_has_none():
    place = Entry("place", "Zoo", facts={"link": "https://example.org/zoo"})
    reply = answer(places=(place,), route=Route("To the Zoo", (), (), "To the Zoo\nTurn left."))
    assert route_text(reply) == "To the Zoo\nTurn left.\nhttps://example.org/zoo"
    assert route_text(replace(reply, urgent=True)) == ""


def test_only_an_answer_worth_keeping_gets_a_code():
    assert takeaway(answer("See https://example.org/a."))["isLink"]
    assert not takeaway(answer("Ring 01632 960100."))["isLink"]
    assert takeaway(answer("Hello!")) is None
    assert takeaway(answer("9 " * 500)) is None
    assert takeaway(replace(answer("Ring 999."), outcome="builtin")) is None
