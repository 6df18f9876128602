import io
import logging
import shutil
import sqlite3
import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from foyer.core.events import TurnFailed, TurnFinished, VisitorArrived, VisitorLeft
from foyer.core.heard import Heard, Hypothesis
from foyer.core.reply import Reply
from foyer.visit_log.database import LogDatabase, Row
from foyer.visit_log.odometer import Odometer
from foyer.visit_log.records import DAY_S, Turn
from support.servicing import Pi, all_bytes, heard, open_site

SOUND = np.sin(np.arange(16_000) / 9).astype(np.float32) / 2


def on_card(kiosk):
    with closing(LogDatabase(kiosk.state.log.path)) as database:
        return list(database.turns())


def row(number, words=None, sound=None):
    return Row(Turn(str(number), "visit", None, "bundle", "unknown", "low-score"), words, sound)


def test_a_turn_comes_home_whole_and_its_words_are_legible_nowhere_on_the_way(site, caplog):
    caplog.set_level(logging.DEBUG)
    kiosk = site.kiosk()
    kiosk.visit("where is the zebra", "and the yak", sound=SOUND)
    kiosk.visit("thanks")
    kiosk.plug(stick := site.stick())
    assert b"zebra" not in all_bytes(kiosk.paths.data) + all_bytes(stick) + caplog.text.encode()
    assert b"temperature" not in all_bytes(stick)
    first, second, third = site.collect(kiosk)
    assert [guess.text for guess in first.words.hypotheses] == ["where is the zebra", "where is the zebra please"]
    assert (first.turn.outcome, first.turn.reason, first.turn.speaker) == ("unknown", "low-score", "adult")
    assert (first.turn.bundle, first.turn.timings_ms) == (kiosk.bundle.version, {"reply": 12.0})
    assert first.turn.visit == second.turn.visit != third.turn.visit
    assert not first.has_sound


def test_with_no_key_turns_are_counted_but_no_words_or_sound_are_kept(tmp_path, monkeypatch):
    with open_site(tmp_path, monkeypatch, record_sound=True) as site:
        kiosk = site.kiosk(keyed=False)
        kiosk.visit("where is the zebra", sound=SOUND)
        assert not kiosk.state.keeps_words
        assert [(turn.words, turn.sound) for turn in on_card(kiosk)] == [(None, None)]
        assert b"zebra" not in all_bytes(kiosk.paths.data)


def test_recordings_are_kept_sealed_when_the_venue_asks(tmp_path, monkeypatch):
    with open_site(tmp_path, monkeypatch, record_sound=True) as site:
        kiosk = site.kiosk()
        kiosk.visit("hello", sound=SOUND)
        assert b"fLaC" not in all_bytes(kiosk.paths.data)
        (turn,) = site.collect(kiosk)
        with site.store() as store:
            assert np.allclose(soundfile.read(io.BytesIO(store.sound(turn.turn.id)))[0], SOUND, atol=1e-4)


def test_an_empty_visit_is_not_counted_and_a_failed_turn_is(site):
    kiosk = site.kiosk()
    for event in (VisitorArrived("motion"), VisitorLeft(), VisitorArrived("button"), TurnFailed("KeyError at x.py:1")):
        kiosk.broker.publish(event)
    assert [turn.turn.reason for turn in site.collect(kiosk)] == ["failed: KeyError at x.py:1"]


def test_each_turn_comes_home_with_its_language_and_a_failed_one_with_its_visits(site):
    kiosk, swedish = site.kiosk(), TurnFinished(Reply("unknown", "", "", "low-score", language="sv-FI"), None)
    for event in (swedish, TurnFailed("KeyError"), VisitorLeft(), TurnFailed("KeyError")):
        kiosk.broker.publish(event)
    assert [turn.turn.language for turn in site.collect(kiosk)] == ["sv-FI", "sv-FI", "en"]


def test_a_turn_that_sent_someone_to_help_comes_home_marked_urgent(site):
    kiosk = site.kiosk()
    kiosk.visit("where is the zebra")
    kiosk.broker.publish(TurnFinished(Reply("builtin", "", "", "danger", heard="help me", urgent=True), None))
    assert [logged.turn.urgent for logged in site.collect(kiosk)] == [False, True]


def test_odd_numbers_do_not_cost_a_turn(site):
    kiosk = site.kiosk()
    reply = Reply("unknown", "", "", "misheard", heard="hm", confidence=np.float32(0.5))
    kiosk.broker.publish(TurnFinished(reply, Heard("speech", (Hypothesis("hm", -np.inf),))))
    (turn,) = site.collect(kiosk)
    assert (turn.words.heard, turn.turn.confidence) == ("hm", 0.5)


def test_turns_stay_in_order_when_boots_overlap_and_the_clock_is_set(site):
    kiosk = site.kiosk()
    kiosk.state.clock.set(time.time())
    kiosk.visit("one")
    kiosk.system.now -= 3600
    kiosk.restart().visit("two")
    kiosk.state.clock.set(time.time() - 7200)
    kiosk.visit("three")
    turns = site.collect(kiosk)
    assert heard(turns) == ["one", "two", "three"]
    assert [turn.turn.at is None for turn in turns] == [False, True, False]


def test_words_are_wiped_from_the_card_after_90_days_and_turns_after_400(site):
    kiosk = site.kiosk(Pi(battery=True))
    kiosk.state.clock.set(time.time())
    kiosk.visit("old")
    sealed = on_card(kiosk)[0].words
    kiosk.restart(89 * DAY_S).visit("new")
    assert sealed in all_bytes(kiosk.paths.data)
    kiosk.restart(2 * DAY_S).state.log.flush()
    assert [bool(turn.words) for turn in on_card(kiosk)] == [False, True]
    assert sealed[:32] not in all_bytes(kiosk.paths.data)
    for days in (100, 100, 110):
        kiosk.restart(days * DAY_S).state.log.flush()
    assert [turn.words for turn in on_card(kiosk)] == [None]


def test_words_also_go_when_the_plug_is_pulled_nightly_and_the_clock_is_never_right(site):
    kiosk = site.kiosk()
    kiosk.visit("old")
    days = 0
    while on_card(kiosk)[0].words and days < 100:
        kiosk.system.wait(8 * 3600)
        kiosk.restart().state.log.flush()
        days += 1
    assert 60 < days <= 90


def test_a_night_of_reboots_does_not_age_the_log():
    odometer = Odometer()
    for boot in range(500):
        odometer = odometer.advance(60, f"boot {boot}", up_s=60, now=None)
    assert odometer.seconds < DAY_S


def test_the_size_cap_drops_old_recordings_first_and_then_old_turns(tmp_path):
    with closing(LogDatabase(tmp_path / "log", max_bytes=400_000)) as database:
        for number in range(100):
            database.write([row(number, b"w" * 100, b"s" * 10_000)], Odometer())
        turns = list(database.turns())
        assert len(turns) == 100
        assert (turns[0].sound, len(turns[-1].sound)) == (None, 10_000)
        for number in range(100, 5000, 50):
            database.write([row(number + more, b"w" * 200) for more in range(50)], Odometer())
        ids = [int(turn.turn.id) for turn in database.turns()]
        assert ids == list(range(ids[0], 5000))
        assert ids[0] > 100
    assert (tmp_path / "log").stat().st_size < 450_000


def test_the_log_stops_growing_on_a_nearly_full_card(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=2**20))
    with closing(LogDatabase(tmp_path / "log")) as database:
        for number in range(1500):
            database.write([row(number, b"w" * 3000)], Odometer())
        assert list(database.turns())[-1].turn.id == "1499"
    assert (tmp_path / "log").stat().st_size < 1.1 * 2**20


def test_a_repeating_error_is_journalled_once_and_the_turns_wait_for_the_card(site, monkeypatch, caplog):
    kiosk = site.kiosk()

    def full(*_):
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript("PRAGMA max_page_count = 1; CREATE TABLE too_much (rows)")

    with monkeypatch.context() as patch:
        patch.setattr(LogDatabase, "write", full)
        assert not any(kiosk.visit(f"question {number}") for number in range(20))
    assert "disk is full" in kiosk.faults["log"]
    assert len(caplog.records) == 1
    assert len(site.collect(kiosk)) == 20
    assert "log" not in kiosk.faults


@pytest.mark.parametrize("where", [0.0, 0.5])
def test_a_damaged_log_keeps_what_can_be_read_and_goes_on(site, where):
    kiosk = site.kiosk()
    for _ in range(6):
        kiosk.visit(*["a question"] * 50)
    path = kiosk.state.log.path
    kiosk.stop()
    with path.open("rb+") as file:
        file.seek(int(path.stat().st_size * where) // 4096 * 4096)
        file.write(b"\xff" * 4096)
    kiosk.start().visit("afterwards")
    words = heard(site.collect(kiosk))
    assert words[-1] == "afterwards"
    assert len(words) > (250 if where else 0)
    assert "log" not in kiosk.faults


def test_a_log_from_a_newer_foyer_is_left_alone(site):
    kiosk = site.kiosk()
    kiosk.visit("kept")
    path = kiosk.state.log.path
    kiosk.stop()
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA user_version = 2; PRAGMA application_id = 2")
    before = path.read_bytes()
    assert not kiosk.start().visit("not kept")
    assert "format 2" in kiosk.faults["log"]
    assert "the log cannot be read" in kiosk.plug(site.stick())
    assert path.read_bytes() == before
