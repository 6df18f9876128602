"""Neither an older Foyer, a passing error nor a second writer loses what the kiosk keeps."""

import errno
import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from foyer.core import files
from foyer.core.errors import FoyerError
from foyer.core.scratch import scratch_folder
from foyer.device.board import Board
from foyer.device.data_folder import claim
from foyer.device.settings import SettingsStore
from foyer.servicing.servicer import LONGEST_RELOAD_S
from foyer.visit_log.database import LogDatabase
from foyer_tools.building.writer import write_bundle
from foyer_tools.servicing.keyring import Keyring
from support.servicing import NAME, foyer, heard, small_bundle
from support.waiting import wait_for

STATE = ("data/ledger.json", "boot/venue.pub.kept", "data/slots.json", "data/clock.json")


@pytest.fixture
def used(site):
    """A stopped kiosk with an update, a set clock and a replaced key, and a stick of the old key."""
    kiosk, revoked = site.kiosk(), site.stick("--bundle", site.bundle("revoked"), "--rollback")
    foyer("key", "replace", NAME)
    kiosk.plug(site.stick("--bundle", site.bundle("one")))
    kiosk.state.clock.set(kiosk.system.now)
    kiosk.stop()
    return kiosk, revoked


def failing_to_read(patch, *names):
    read = files.read_small

    def flaky(path):
        if path.name in names:
            raise OSError(errno.EIO, "Input/output error")
        return read(path)

    patch.setattr(files, "read_small", flaky)


@pytest.mark.parametrize("name", STATE)
@pytest.mark.parametrize("trouble", ["newer", "unreadable"])
def test_state_that_cannot_be_read_is_never_overwritten_and_revives_no_key(site, used, name, trouble, monkeypatch):
    kiosk, revoked = used
    path = kiosk.paths.data.parent / name
    whole = path.read_bytes()
    with monkeypatch.context() as patch:
        if trouble == "newer":
            path.write_text(json.dumps(json.loads(whole) | {"format": 2}))
        else:
            failing_to_read(patch, path.name)
        before = path.read_bytes()
        kiosk.start()
    assert path.name in kiosk.faults["data"]
    assert "not used" in kiosk.plug(revoked)
    kiosk.state.clock.set(kiosk.system.now + 600)
    kiosk.plug(site.stick("--bundle", site.bundle("two")))
    kiosk.stop()
    assert path.read_bytes() == before
    path.write_bytes(whole)
    assert kiosk.start().answer in ("one", "two")
    assert not kiosk.faults


def test_with_neither_record_of_keys_readable_no_stick_is_obeyed(used, monkeypatch):
    kiosk, revoked = used
    failing_to_read(monkeypatch, "ledger.json", "venue.pub.kept")
    assert "cannot read its record of keys" in kiosk.start().plug(revoked)


def test_nor_are_a_newer_foyers_settings_and_restarts_overwritten(tmp_path):
    newer = '{"format": 2}'
    for name in ("device-settings.json", "boot.json"):
        (tmp_path / name).write_text(newer)
    store = SettingsStore(None, tmp_path)
    store.change({"volume": 5})
    store.save()
    Board(tmp_path, "boot").note_start()
    assert [path.read_text() for path in tmp_path.iterdir()] == [newer] * 2
    assert "newer Foyer" in store.faults[0].cause


def test_damaged_state_is_set_aside(used):
    kiosk, _ = used
    (kiosk.paths.data / "ledger.json").write_text("rot")
    kiosk.start()
    assert (kiosk.paths.data / "ledger.json.damaged").read_text() == "rot"


def test_a_data_folder_that_is_missing_for_one_boot_is_not_taken_for_lost_afterwards(site, used):
    kiosk, data = used[0], used[0].paths.data
    unmounted = data.rename(site.folder / "unmounted")
    data.touch()
    kiosk.start().stop()
    data.unlink()
    unmounted.rename(data)
    assert (kiosk.start().answer, kiosk.faults) == ("one", {})


def test_salvaging_a_log_that_was_healthy_after_all_loses_nothing(site):
    kiosk = site.kiosk()
    kiosk.visit("one", "two")
    kiosk.stop()
    LogDatabase.salvage(kiosk.paths.data / "visits.sqlite")
    assert heard(site.collect(kiosk.start())) == ["one", "two"]


@pytest.mark.parametrize("during", ["an update", "falling back"])
def test_when_no_bundle_reloads_there_is_a_fault_and_the_kiosk_recovers_by_itself(site, during, monkeypatch):
    kiosk = site.kiosk()
    kiosk.plug(site.stick("--bundle", site.bundle("one")))

    def short_of_memory(bundle):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(kiosk, "load", short_of_memory)
        if during == "an update":
            assert "The log and the health report are on" in kiosk.plug(site.stick("--bundle", site.bundle("two")))
        else:
            kiosk.servicer.bundle_failed()
        kiosk.servicer.start()
        assert "MemoryError" in wait_for(lambda: kiosk.state.no_bundle).cause
    wait_for(lambda: kiosk.system.wait(LONGEST_RELOAD_S) or not kiosk.state.no_bundle)
    assert kiosk.answer == ("one" if during == "an update" else "flashed")


def test_settings_saved_on_many_threads_end_as_the_last_change(tmp_path):
    store = SettingsStore(None, tmp_path)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda volume: (store.change({"volume": volume}), store.save()), range(40)))
        list(pool.map(lambda byte: files.replace_file(tmp_path / "shared", bytes([byte]) * 9999), range(40)))
    assert SettingsStore(None, tmp_path).current == store.current
    assert len(set((tmp_path / "shared").read_bytes())) == 1
    assert not list(tmp_path.glob("*.part"))


def test_a_second_kiosk_on_one_data_folder_is_refused(tmp_path, capsys):
    (draft := tmp_path / "clock.json.0a1b2c3d.part").touch()
    with claim(tmp_path):
        assert foyer("run", tmp_path / "bundle", "--data", tmp_path) == 1
    assert "another kiosk is using it" in capsys.readouterr().err
    with claim(tmp_path):
        assert not draft.exists()


def test_what_a_killed_build_left_is_cleared_and_a_running_builds_work_is_not(tmp_path):
    killed = f"""
import os, pathlib
from foyer_tools.building.writer import write_bundle
with write_bundle(pathlib.Path({str(tmp_path / "b")!r})) as writer:
    writer.write_json("large", 1)
    os._exit(9)"""
    assert subprocess.run([sys.executable, "-c", killed], check=False).returncode == 9
    assert list(tmp_path.rglob("large"))
    with scratch_folder(tmp_path, ".b.building-") as running:
        small_bundle(tmp_path / "b", "answer")
        assert running.is_dir()
    assert [path.name for path in tmp_path.iterdir()] == ["b"]


def test_a_file_saved_into_a_bundle_during_its_rebuild_is_not_deleted(tmp_path):
    bundle = small_bundle(tmp_path / "b", "answer")
    with pytest.raises(FoyerError, match="would delete notes"), write_bundle(bundle):
        (bundle / "notes").touch()
    assert (bundle / "notes").exists()


def test_a_command_that_holds_an_old_key_cannot_undo_its_replacement(site):
    stale = site.key
    foyer("key", "replace", NAME)
    with pytest.raises(FoyerError, match="just been replaced"):
        Keyring().next_serial(stale, 1)
    assert len(site.key.seeds) == 2


def test_the_laptop_leaves_a_newer_foyers_store_and_exports_alone(site, capsys):
    site.kiosk().plug(stick := site.stick())
    (export,) = stick.rglob("*.sealed")
    shutil.copy(export, newer := export.with_name("newer.sealed"))
    newer.write_bytes(export.read_bytes().replace(b"parcel 2", b"parcel 3"))
    foyer("stick", "prepare", stick)
    assert list(stick.rglob("*.sealed")) == [newer]
    with closing(sqlite3.connect(store := Keyring().folder(site.key) / "visits.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = store.read_bytes()
    assert foyer("key", "forget", NAME, "--yes") == foyer("stick", "read", stick) == 1
    assert store.read_bytes() == before
