"""A wrong clock, on the laptop or the kiosk, deletes nothing. A sound one still deletes words after 90 days."""

import time
from contextlib import closing

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from foyer.visit_log.database import LogDatabase
from foyer.visit_log.records import DAY_S
from foyer_tools.servicing.laptop_clock import LONGEST_STEP_S, LaptopClock
from foyer_tools.servicing.store_file import FILE
from support.servicing import Pi, all_bytes, foyer, heard

QUESTION = "where is the zebra"


def days_on(days):
    return time_machine.travel(time.time() + days * DAY_S)


def stored(site):
    with site.store() as store:
        return heard(store.turns())


def on_disk(site):
    return b"zebra" in all_bytes(site.folder / "laptop")


def on_card(kiosk):
    kiosk.state.log.flush()
    with closing(LogDatabase(kiosk.state.log.path)) as database:
        return [bool(turn.words) for turn in database.turns()]


@pytest.fixture
def kiosk(site):
    kiosk = site.kiosk(Pi(battery=True))
    kiosk.state.clock.set(time.time())
    kiosk.visit(QUESTION)
    return kiosk


@pytest.mark.parametrize("days", [-3000, -365, -20, 91, 365, 3000])
@pytest.mark.parametrize("read_before", [False, True])
def test_whatever_the_laptop_does_at_a_wrong_date_is_reported_and_loses_nothing(site, kiosk, days, read_before, capsys):
    kiosk.plug(stick := site.stick())
    if read_before:
        foyer("stick", "read", stick)
    with days_on(days):
        for command in (("stick", "read", stick), ("key", "list"), ("stick", "prepare", stick), ("key", "list")):
            assert foyer(*command) == 0
            assert "Foyer last trusted its clock" in capsys.readouterr().err
    foyer("key", "list")
    assert not capsys.readouterr().err
    with days_on(89):
        assert stored(site) == [QUESTION]


def test_nor_does_a_laptop_that_is_a_year_behind_the_first_time_that_it_is_used(site, kiosk, capsys):
    kiosk.plug(stick := site.stick())
    next(site.folder.glob(f"laptop/*/*/{FILE}")).unlink()
    with days_on(-365):
        foyer("stick", "read", stick)
    assert "one of the two clocks is wrong" in capsys.readouterr().err
    assert foyer("key", "confirm-date") == 0
    assert stored(site) == [QUESTION]


def test_turns_dated_by_a_stick_from_a_slow_laptop_are_mended_by_the_next_round(site):
    kiosk = site.kiosk()
    kiosk.visit(QUESTION)
    with days_on(-365):
        stick = site.stick()
    kiosk.plug(stick)
    foyer("stick", "read", stick)
    assert heard(site.collect(kiosk)) == [QUESTION]


def test_a_laptop_used_monthly_deletes_on_time_and_an_old_stick_brings_nothing_back(site, kiosk, capsys):
    kiosk.plug(stick := site.stick())
    foyer("stick", "read", stick)
    for days in (31, 62, 89, 91):
        assert on_disk(site)
        with days_on(days):
            foyer("key", "list")
    with days_on(91):
        foyer("stick", "read", stick)
    assert not on_disk(site)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("proof", ["a week", "a person", "a kiosk"])
def test_after_a_long_gap_words_are_hidden_at_once_and_deleted_when_the_date_is_borne_out(site, kiosk, proof):
    site.collect(kiosk)
    with days_on(100):
        assert (stored(site), on_disk(site)) == ([None], True)
        if proof == "a person":
            foyer("key", "confirm-date")
        elif proof == "a kiosk":
            site.collect(kiosk.restart(100 * DAY_S))
        else:
            with days_on(7):
                foyer("key", "list")
    assert not on_disk(site)


def test_a_kiosk_whose_date_is_ahead_does_not_keep_words_on_the_laptop_any_longer(site, kiosk):
    kiosk.state.clock.set(time.time() + 60 * DAY_S)
    kiosk.visit("asked under the wrong date")
    site.collect(kiosk)
    for days in (30, 61, 91):
        with days_on(days):
            words = heard(site.collect(kiosk))
    assert words == [None, None]


@given(st.lists(st.tuples(st.floats(0, 30), st.sampled_from([0, 0, -365, 70, 365]))))
def test_a_wild_reading_that_is_put_right_by_the_next_use_is_never_believed(uses):
    true = 20_000.0 * DAY_S
    clock = LaptopClock(true, true)
    for days, error in uses:
        true += days * DAY_S
        assert abs(error * DAY_S) > LONGEST_STEP_S or not error
        clock = clock.reading(true + error * DAY_S)
        assert clock.surely <= true
        clock = clock.reading(true)
        assert (clock.surely, clock.doubt()) == (true, None)


@pytest.mark.parametrize("days", [20, 89, 500])
def test_a_kiosk_set_far_ahead_keeps_its_words_says_so_and_can_be_put_right(site, kiosk, days, capsys):
    kiosk.restart(80 * DAY_S).state.log.flush()
    kiosk.state.clock.set(kiosk.system.now + days * DAY_S)
    assert heard(site.collect(kiosk)) == [QUESTION]
    assert f"leapt {days} days ahead" in capsys.readouterr().err
    kiosk.restart(DAY_S).state.log.flush()
    kiosk.state.clock.set(kiosk.system.now - days * DAY_S)
    assert on_card(kiosk) == on_card(kiosk.restart(8 * DAY_S)) == [True]
    assert on_card(kiosk.restart(2 * DAY_S)) == [False]


def test_a_battery_clock_that_leaps_far_is_believed_after_a_week_and_ages_only_what_came_before(kiosk):
    kiosk.restart(200 * DAY_S).visit("since the leap")
    assert on_card(kiosk.restart(6 * DAY_S)) == [True, True]
    assert on_card(kiosk.restart(DAY_S)) == on_card(kiosk.restart(82 * DAY_S)) == [False, True]
    assert on_card(kiosk.restart(2 * DAY_S)) == [False, False]
