import base64
import io
import json
import shutil
import time

import pytest
import time_machine

from foyer.visit_log.records import DAY_S
from foyer_tools.servicing.keyring import Keyring
from support.servicing import NAME, all_bytes, foyer, heard


@pytest.fixture
def back_up(site, capsys):
    def back_up():
        file = site.new_folder("safe") / "backup"
        assert foyer("key", "backup", NAME, file) == 0
        return file, capsys.readouterr().out.split()[-1]

    return back_up


@pytest.fixture
def restore(monkeypatch):
    def restore(file, code):
        monkeypatch.setattr("sys.stdin", io.StringIO(code + "\n"))
        return foyer("key", "restore", file)

    return restore


@pytest.fixture
def go_to_laptop(site, monkeypatch):
    return lambda name: monkeypatch.setenv("FOYER_HOME", str(site.folder / name))


def test_a_key_is_private_and_never_overwritten(site, capsys):
    key = site.key
    assert Keyring().folder(key).stat().st_mode & 0o777 == 0o700
    assert (Keyring().folder(key) / "key.json").stat().st_mode & 0o777 == 0o600
    assert foyer("key", "make", "harbour  MUSEUM") == 1
    assert "already has a key" in capsys.readouterr().err
    assert foyer("key", "public", NAME, Keyring().folder(key) / "key.json") == 1
    assert foyer("key", "forget", NAME) == 1
    assert site.key == key
    assert repr(key.seeds[0]) not in repr(key)


def test_a_key_is_made_for_a_venue_folder_and_leaves_nothing_in_it(site):
    venue = site.folder / "venue"
    assert foyer("new", venue) == 0
    before = set(venue.rglob("*"))
    assert foyer("key", "make", venue) == 0
    assert len(Keyring().all()) == 2
    assert set(venue.rglob("*")) == before


def test_a_backup_hands_the_venue_to_another_laptop(site, back_up, restore, go_to_laptop):
    kiosk = site.kiosk()
    kiosk.visit("asked before")
    file, code = back_up()
    assert base64.b64encode(site.key.seeds[0]) not in file.read_bytes()
    go_to_laptop("second")
    assert restore(file, "AAAA-BBBB") == 1
    assert restore(file, code.lower().replace("-", " ").replace("o", "0")) == 0
    kiosk.plug(site.stick("--bundle", site.bundle("from the second laptop")))
    assert kiosk.answer == "from the second laptop"
    assert heard(site.collect(kiosk)) == ["asked before"]


@pytest.mark.parametrize(("days", "words"), [(30, "where is the zebra"), (91, None)])
def test_a_forgotten_keys_turns_are_locked_still_expire_and_return_with_it(site, back_up, restore, days, words):
    kiosk = site.kiosk()
    kiosk.visit("where is the zebra")
    site.collect(kiosk)
    backup, seed = back_up(), site.key.seeds[0]
    assert foyer("key", "forget", NAME, "--yes") == 0
    assert not any(secret in all_bytes(site.folder / "laptop") for secret in (b"zebra", base64.b64encode(seed)))
    with time_machine.travel(time.time() + days * DAY_S):
        foyer("key", "confirm-date")
    assert restore(*backup) == 0
    with site.store() as store:
        assert heard(store.turns()) == [words]


def test_a_card_keyed_by_the_first_release_hands_over_its_log_and_says_what_an_update_needs(site):
    kiosk, stick = site.kiosk(), site.stick("--bundle", site.bundle("one"))
    key = json.loads(kiosk.paths.key.read_bytes())
    del key["stick_secret"]
    kiosk.paths.key.write_text(json.dumps(key))
    shown = kiosk.restart().plug(stick)
    assert "write it again with foyer key public" in shown
    assert "The log and the health report are on the stick" in shown
    assert foyer("key", "public", NAME, kiosk.paths.key) == 0
    assert "The update is installed" in kiosk.restart().plug(stick)


def test_a_replaced_key_stays_replaced_and_old_words_stay_readable(site, back_up, restore, go_to_laptop):
    kiosk = site.kiosk()
    kiosk.visit("under the old key")
    stolen = back_up()
    assert foyer("key", "replace", NAME) == foyer("key", "replace", NAME) == 0
    assert "new key is in use" in kiosk.plug(ours := site.stick())
    kiosk.visit("under the new key")
    assert heard(site.collect(kiosk)) == ["under the old key", "under the new key"]
    assert restore(*stolen) == 0
    assert len(site.key.seeds) == 3

    go_to_laptop("thief")
    restore(*stolen)
    assert foyer("stick", "read", ours) == 1
    sticks = [site.stick("--bundle", site.bundle("stolen"))]
    foyer("key", "replace", NAME)
    sticks.append(site.stick("--bundle", site.bundle("stolen")))
    assert all("not used" in kiosk.plug(stick) for stick in sticks)
    kiosk.stop()
    shutil.rmtree(kiosk.paths.data)
    kiosk.start()
    assert all("not used" in kiosk.plug(stick) for stick in sticks)
    assert "not used" not in kiosk.plug(ours)


def test_keys_replaced_on_two_laptops_are_not_mixed_up(site, back_up, restore, go_to_laptop, capsys):
    shared = back_up()
    foyer("key", "replace", NAME)
    first = back_up()
    go_to_laptop("second")
    restore(*shared)
    foyer("key", "replace", NAME)
    key = site.key
    assert restore(*first) == 1
    assert "replaced both here and" in capsys.readouterr().err
    assert site.key == key


def test_a_lost_key_is_mended_at_the_card_and_costs_only_the_words(site, capsys):
    kiosk = site.kiosk()
    kiosk.plug(old := site.stick("--bundle", site.bundle("one")))
    kiosk.visit("sealed to the lost key")
    assert foyer("key", "forget", NAME, "--yes") == foyer("key", "make", NAME) == 0
    assert "not used" in kiosk.plug(site.stick())
    assert foyer("key", "public", NAME, kiosk.paths.key) == 0
    assert kiosk.restart().answer == "one"
    assert "not used" in kiosk.plug(old)
    kiosk.visit("sealed to the new key")
    assert heard(site.collect(kiosk)) == [None, "sealed to the new key"]
    assert "a key that this laptop lacks" in capsys.readouterr().err


def test_a_renamed_venue_keeps_its_key(site):
    kiosk, stick = site.kiosk(), site.new_folder("stick")
    assert foyer("key", "rename", NAME, "Quay Museum") == 0
    assert foyer("stick", "prepare", stick, "--bundle", site.bundle("renamed", name="Quay Museum")) == 0
    kiosk.plug(stick)
    assert kiosk.answer == "renamed"


def test_a_spoilt_key_file_is_a_fault_and_no_words_are_kept(site):
    kiosk = site.kiosk()
    kiosk.paths.key.write_text("{}")
    assert "key" in kiosk.restart().faults
    assert not kiosk.state.keeps_words
