"""Whose log a stick holds, and how much of it."""

import secrets
import shutil
from dataclasses import replace

import msgspec
import pytest

from foyer.core.keys import signer_of
from foyer.servicing import collection, log_export
from foyer.servicing.log_export import LENGTH, MAGIC, UNSIGNED_MAGIC, write_log_export
from foyer.visit_log.records import SealedTurn, Turn, Words
from foyer_tools.servicing.collecting import _open_log_export
from support.servicing import foyer, heard
from support.waiting import wait_for


def forge(site, report, signed):
    """A stick with one false turn, made with nothing but `venue.pub`."""
    key, seed, stick = site.key.public, secrets.token_bytes(32), site.stick()
    words = key.seal(msgspec.json.encode(Words("forged")))
    turns = [SealedTurn(1, 0, Turn("false", "visit", None, "", "unknown", ""), words, None)]
    logs = site.on(stick) / "logs"
    if signed:
        write_log_export(logs, key, seed, replace(report, signer=signer_of(seed)), turns)
    else:
        boxes = (key.seal(msgspec.json.encode(frame)) for frame in (report, turns, []))
        (logs / "a.sealed").write_bytes(UNSIGNED_MAGIC + b"".join(LENGTH.pack(len(box)) + box for box in boxes))
    return stick


def stored(site):
    with site.store() as store:
        return list(store.turns()), store.kiosks()


@pytest.mark.parametrize("signed", [True, False])
def test_nobody_can_add_turns_in_a_known_kiosks_name_unless_staff_trust_them(site, signed, capsys):
    site.collect(site.kiosk())
    _, (report,) = stored(site)
    stick = forge(site, report, signed)
    assert foyer("stick", "read", stick) == 1
    assert "did not sign it" in capsys.readouterr().err
    assert foyer("stick", "prepare", stick) == 0
    assert stored(site) == ([], [report])
    assert foyer("stick", "read", stick, "--trust", report.kiosk_id) == 0
    assert heard(stored(site)[0]) == ["forged"]


@pytest.mark.parametrize("signed", [True, False])
def test_a_new_kiosk_is_named_as_new_once_and_an_unsigned_log_is_marked(site, signed, capsys):
    site.collect(site.kiosk())
    stick = forge(site, replace(stored(site)[1][0], kiosk_id="stranger"), signed)
    capsys.readouterr()
    for first_time in (True, False):
        foyer("stick", "read", stick)
        printed = capsys.readouterr().out
        assert ("new to this laptop" in printed, "unsigned" in printed) == (first_time, not signed)
    assert [turn.signed for turn in stored(site)[0]] == [signed]


def test_a_kiosk_signs_as_before_when_its_data_folder_is_lost(site):
    site.collect(kiosk := site.kiosk())
    kiosk.stop()
    shutil.rmtree(kiosk.paths.data)
    kiosk.start().visit("afterwards")
    assert [(turn.words.heard, turn.signed) for turn in site.collect(kiosk)] == [("afterwards", True)]


def test_a_turn_cannot_be_cut_out_of_a_signed_export(site, monkeypatch, capsys):
    monkeypatch.setattr(log_export, "BATCH_BYTES", 1)
    kiosk = site.kiosk()
    kiosk.visit("one", "two")
    kiosk.plug(stick := site.stick())
    (export,) = stick.rglob("*.sealed")
    content, ends = export.read_bytes(), [len(MAGIC)]
    for _ in range(2):
        ends.append(ends[-1] + LENGTH.size + LENGTH.unpack_from(content, ends[-1])[0])
    export.write_bytes(content[: ends[1]] + content[ends[2] :])
    assert foyer("stick", "read", stick) == 1
    assert "altered since its kiosk signed it" in capsys.readouterr().err


def test_a_stick_that_is_left_in_gets_every_later_turn_in_few_files_and_says_up_to_when(site, monkeypatch, capsys):
    monkeypatch.setattr(collection, "TURNS_IN_A_TOP_UP", 3)
    kiosk, questions = site.kiosk(), [f"question {number}" for number in range(7)]
    kiosk.state.clock.set(kiosk.system.now)
    kiosk.visit(*questions[:2])
    stick = site.stick().rename(kiosk.paths.sticks / "sda1")
    kiosk.servicer.start()

    def turns_on_stick():
        try:
            exports = [_open_log_export(path, site.key)[1] for path in stick.rglob("*.sealed")]
            return sum(len(msgspec.json.decode(next(frames))) for frames in exports)
        except FileNotFoundError:
            return None

    for count in range(2, 8):
        wait_for(lambda count=count: turns_on_stick() == count)
        kiosk.visit(*questions[count : count + 1])
    kiosk.stop()
    assert len(list(stick.rglob("*.sealed"))) == 3
    assert foyer("stick", "read", stick) == 0
    printed = capsys.readouterr().out
    assert "7 new turns" in printed
    assert printed.count("The stick has its log up to") == 1
    assert heard(stored(site)[0]) == questions
