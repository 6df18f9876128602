import errno
import hashlib
import os
import shutil
import time
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import msgspec
import pytest

from foyer.core.bundle import Manifest
from foyer.core.events import Notice, Pressed
from foyer.servicing import log_export, unpacking
from foyer.servicing.orders import Content, Order
from foyer.visit_log.records import DAY_S
from foyer_tools.servicing.packing import write_stick
from support.servicing import NAME, foyer, heard
from support.waiting import wait_for


def settings_file(site, text):
    (file := site.new_folder("settings") / "device.toml").write_text(text, encoding="utf-8")
    return file


def test_a_stick_is_noticed_served_once_and_its_notice_goes_with_it(site):
    kiosk = site.kiosk()
    kiosk.servicer.start()
    plugged = site.stick("--bundle", site.bundle("one")).rename(kiosk.paths.sticks / "sda1")
    wait_for(lambda: kiosk.notices and "installed.\n" in kiosk.notices[-1].text)
    pulled = plugged.rename(site.folder / "pulled")
    wait_for(lambda: kiosk.notices[-1].text == "")
    assert len(list(pulled.rglob("*.sealed"))) == 1
    pulled.rename(plugged)
    wait_for(lambda: "already up to date.\n" in kiosk.notices[-1].text)
    wait_for(lambda: kiosk.system.wait(100) or kiosk.notices[-1].text == "")


def test_visitors_are_taken_again_by_the_time_the_screen_says_it_has_finished(site):
    kiosk = site.kiosk()
    last_notice = kiosk.plug(site.stick("--bundle", site.bundle("one")))
    assert kiosk.holds_off["Copying the update."] and not kiosk.holds_off[last_notice]


def test_reading_a_stick_gives_a_fault_in_sentences(site, capsys):
    kiosk = site.kiosk()
    kiosk.health = lambda: {"faults": [{"part": "button", "cause": "it is stuck", "remedy": "Free it"}]}
    site.collect(kiosk)
    assert "Fault (button): it is stuck. Free it.\n" in capsys.readouterr().out


def test_one_stick_serves_a_round_of_named_kiosks_and_is_read_without_doubles(site, capsys):
    lobby, cafe = site.kiosk(), site.kiosk()
    for kiosk, name in ((lobby, "Lobby"), (cafe, "Café")):
        kiosk.answers = lambda notice, name=name: [Pressed()] if f"called {name}?" in notice.text else []
        kiosk.visit(f"asked in the {name}")
    everywhere, quieter = settings_file(site, "volume = 60\nscreens = 2"), settings_file(site, "volume = 30")
    stick = site.stick(
        "--bundle", site.bundle("one"), "--name-kiosks", "--settings", everywhere, "--settings-for", "café", quieter
    )
    for kiosk in (lobby, cafe, lobby):
        kiosk.plug(stick)
    assert lobby.settings == {"name": "Lobby", "volume": 60, "screens": 2}
    assert cafe.settings == {"name": "Café", "volume": 30, "screens": 2}
    assert foyer("stick", "read", stick) == foyer("stick", "read", stick) == 0
    assert "Kiosk Café" in capsys.readouterr().out
    with site.store() as store:
        assert sorted(heard(store.turns())) == ["asked in the Café", "asked in the Lobby"]
        assert [kiosk.health for kiosk in store.kiosks()] == [{"temperature_c": 51.5}] * 2
    stick = site.stick("--bundle", site.bundle("two"), "--only", "Lobby")
    lobby.plug(stick)
    foyer("stick", "read", stick)
    assert "Not on this stick: Café" in capsys.readouterr().out
    assert "for other kiosks" in cafe.plug(stick)
    assert (lobby.answer, cafe.answer) == ("two", "one")


def test_old_settings_cannot_be_replayed(site):
    kiosk = site.kiosk()
    loud, quiet = (site.stick("--settings", settings_file(site, f"volume = {level}")) for level in (100, 20))
    for stick in (loud, quiet, loud):
        kiosk.plug(stick)
    assert kiosk.settings == {"volume": 20}


@pytest.mark.parametrize(("text", "complaint"), [("volum = 3", "did you mean volume"), ('name = "A"', "same name")])
def test_bad_settings_are_refused_on_the_laptop(site, capsys, text, complaint):
    assert foyer("stick", "prepare", site.new_folder("stick"), "--settings", settings_file(site, text)) == 1
    assert complaint in capsys.readouterr().err


def test_content_goes_back_only_by_a_signed_rollback_which_cannot_be_replayed(site):
    kiosk, one, two = site.kiosk(), site.bundle("one"), site.bundle("two")
    first, second = site.stick("--bundle", one), site.stick("--bundle", two)
    kiosk.plug(second)
    assert "already had a newer stick" in kiosk.plug(first)
    assert "older than what the kiosk has" in kiosk.plug(site.stick("--bundle", one))
    kiosk.plug(rollback := site.stick("--bundle", one, "--rollback"))
    kiosk.plug(second)
    assert kiosk.answer == "one"
    kiosk.plug(site.stick("--bundle", site.bundle("three")))
    kiosk.restart().plug(rollback)
    assert kiosk.answer == "three"


def test_a_rollback_from_before_a_card_was_flashed_does_nothing_to_it(site):
    rollback = site.stick("--bundle", site.flashed, "--rollback")
    site.flashed = site.bundle("newer")
    assert "not installed" in site.kiosk().plug(rollback)


def test_a_laptop_learns_to_outbid_one_whose_clock_was_years_ahead(site):
    kiosk, wild = site.kiosk(), site.new_folder("stick")
    ahead = time.time() + 3000 * DAY_S
    write_stick(wild, site.key, Order(int(ahead * 1000), ahead, settings={"": "volume = 1"}), None)
    kiosk.plug(wild)
    site.collect(kiosk)
    kiosk.plug(site.stick("--settings", settings_file(site, "volume = 2")))
    assert kiosk.settings == {"volume": 2}


def test_another_venues_bundle_is_refused_by_laptop_and_kiosk_yet_one_stick_can_carry_both(site, capsys):
    kiosk, other, stick = site.kiosk(), site.bundle("other", name="Town Library"), site.new_folder("stick")
    assert foyer("stick", "prepare", stick, "--bundle", other) == 1
    assert foyer("stick", "prepare", stick, "--bundle", other, "--venue", NAME) == 1
    assert "not of 'Harbour Museum'" in capsys.readouterr().err
    foyer("key", "make", other)
    assert foyer("stick", "prepare", stick, "--bundle", other) == 0
    assert "another venue" in kiosk.plug(stick)
    assert not list(stick.rglob("*.sealed"))
    foyer("stick", "prepare", stick, "--bundle", site.bundle("ours"))
    kiosk.plug(stick)
    assert kiosk.answer == "ours"


def test_a_kiosk_with_no_key_does_not_adopt_the_first_stick(site):
    kiosk = site.kiosk(keyed=False)
    assert "no key yet" in kiosk.plug(site.stick("--bundle", site.bundle("one")))
    assert (kiosk.restart().answer, kiosk.state.keeps_words) == ("flashed", False)


def swap_for_pipe(path):
    path.unlink()
    os.mkfifo(path)


def swap_for_link(path):
    path.symlink_to(path.rename(path.with_name("elsewhere")))


@pytest.mark.parametrize(
    "alter",
    [
        lambda path: path.write_bytes(path.read_bytes()[::-1]),
        lambda path: os.truncate(path, 2**40),
        os.remove,
        swap_for_pipe,
        swap_for_link,
    ],
)
def test_an_altered_stick_changes_nothing_not_even_the_spare_slot(site, alter):
    kiosk = site.kiosk()
    for answer in ("one", "two"):
        kiosk.plug(site.stick("--bundle", site.bundle(answer)))
    good = site.stick("--bundle", site.bundle("three"), "--settings", settings_file(site, "volume = 1"))

    def card():
        return {path: path.read_bytes() for path in kiosk.paths.data.glob("slot*/**/*.*")}

    before = card()
    for file in [path for path in good.rglob("*") if path.is_file()]:
        stick = shutil.copytree(good, site.new_folder("stick"), dirs_exist_ok=True)
        alter(stick / file.relative_to(good))
        assert "damaged" in kiosk.plug(stick)
        assert (kiosk.answer, kiosk.settings, card()) == ("two", {}, before)


@pytest.mark.parametrize("name", ["../escaped", "{}/escaped", "a/../../escaped", "a\0b", ""])
def test_even_a_signed_bundle_cannot_write_outside_its_slot(site, name):
    kiosk, stick = site.kiosk(), site.new_folder("stick")
    files = {name.format(kiosk.paths.data): hashlib.sha256(b"x").hexdigest()}
    manifest = msgspec.json.encode(Manifest(1, datetime.now(UTC), files))
    content = Content(hashlib.sha256(manifest).hexdigest(), "v", time.time(), 1, len(manifest) + 1)
    write_stick(stick, site.key, Order(1, time.time(), content), None)
    for blob in (b"x", manifest):
        (site.on(stick) / "files" / hashlib.sha256(blob).hexdigest()).write_bytes(blob)
    assert "damaged" in kiosk.plug(stick)
    assert not list(site.folder.rglob("escaped"))


def test_the_laptop_warns_before_writing_a_bundle_that_a_known_kiosk_cannot_read(site, capsys, monkeypatch):
    kiosk, stick, bundle = site.kiosk(), site.new_folder("stick"), site.bundle("one")
    for module in ("stick_service", "collection"):
        monkeypatch.setattr(f"foyer.servicing.{module}.FORMAT_VERSION", 1)
    site.collect(kiosk)
    assert foyer("stick", "prepare", stick, "--bundle", bundle) == 1
    assert "too old to read this bundle" in capsys.readouterr().err
    assert not any(stick.iterdir())
    assert foyer("stick", "prepare", stick, "--bundle", bundle, "--anyway") == 0
    assert "too old for it" in kiosk.plug(stick)


def test_preparing_a_stick_again_saves_its_unread_logs_first(site):
    kiosk = site.kiosk()
    kiosk.visit("unread")
    kiosk.plug(stick := site.stick("--bundle", site.bundle("one")))
    assert foyer("stick", "prepare", stick) == 0
    assert [path.name for path in stick.rglob("*") if path.is_file()] == ["order.json"]
    with site.store() as store:
        assert heard(store.turns()) == ["unread"]


def test_a_forged_report_can_neither_steer_the_terminal_nor_spoil_the_store(site, capsys):
    site.collect(kiosk := site.kiosk())
    keys = (site.key.public, kiosk.state.trust.signing_seed)
    with site.store() as store:
        report = replace(store.kiosks()[0], name="\x1b[2Jgone")
    log_export.write_log_export(site.on(stick := site.stick()) / "logs", *keys, report, [])
    nested = replace(report, health={"a": msgspec.Raw(b"[" * 500 + b"]" * 500)})
    log_export.write_log_export(site.on(stick) / "logs", *keys, nested, [])
    foyer("stick", "read", stick)
    printed = capsys.readouterr()
    assert " [2Jgone" in printed.out
    assert "not one that a kiosk writes" in printed.err


def test_macos_litter_is_ignored(site):
    kiosk, stick = site.kiosk(), site.stick("--bundle", site.bundle("one"))
    for _ in range(2):
        for path in list(stick.rglob("*")):
            path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7")
            path.with_name(".DS_Store").write_bytes(b"\0")
        kiosk.plug(stick)
    assert kiosk.answer == "one"
    assert foyer("stick", "read", stick) == foyer("stick", "prepare", stick) == 0


@pytest.mark.parametrize(("code", "message"), [(errno.ENOSPC, "no room left"), (errno.EROFS, "read-only")])
def test_a_full_or_read_only_stick_still_updates_and_no_visit_is_lost(site, monkeypatch, code, message):
    kiosk, stick = site.kiosk(), site.stick("--bundle", site.bundle("one"))
    kiosk.visit("kept")

    def refuse(file):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(log_export, "sync_file", refuse)
        assert message in kiosk.plug(stick)
    assert kiosk.answer == "one"
    assert not list(stick.rglob("*.part"))
    assert heard(site.collect(kiosk)) == ["kept"]


def test_the_laptop_leaves_a_full_stick_as_it_was(site, monkeypatch, capsys):
    stick, two = site.stick("--bundle", site.bundle("one")), site.bundle("two")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=100))
        assert foyer("stick", "prepare", stick, "--bundle", two) == 1
    assert "the stick is full" in capsys.readouterr().err
    assert "is installed" in site.kiosk().plug(stick)


def test_a_stick_pulled_during_the_copy_can_be_plugged_in_again(site, monkeypatch):
    kiosk, stick = site.kiosk(), site.stick("--bundle", site.bundle("one"))
    with monkeypatch.context() as patch:
        patch.setattr(unpacking, "sync_file", lambda file: stick.rename(site.folder / "pulled"))
        assert "pulled out" in kiosk.plug(stick)
    assert kiosk.restart().answer == "flashed"
    kiosk.plug(site.folder / "pulled")
    assert kiosk.answer == "one"


def pull_at(kiosk, words, stick, away):
    def pull(event):
        if event == Notice(words) and not away.exists():
            stick.rename(away)

    kiosk.broker.subscribe(pull)


@pytest.mark.parametrize("moment", ["Copying the update.", "Copying the log to the stick."])
def test_a_stick_pulled_early_is_not_called_altered_or_finished_and_its_notice_stays(site, moment):
    kiosk = site.kiosk()
    plugged = site.stick("--bundle", site.bundle("one")).rename(kiosk.paths.sticks / "sda1")
    pull_at(kiosk, moment, plugged, site.folder / "pulled")
    kiosk.servicer.start()
    wait_for(lambda: kiosk.notices and "\nPlug the stick in again" in kiosk.notices[-1].text)
    time.sleep(0.1)  # several looks
    assert kiosk.notices[-1].text.endswith("pulled out, or has failed.\nPlug the stick in again to finish.")
    assert not any(word in " ".join(kiosk.said) for word in ("altered", "Finished"))
    wait_for(lambda: kiosk.system.wait(100) or kiosk.notices[-1].text == "")


def test_a_stick_pushed_back_while_the_kiosk_still_speaks_is_served_again(site):
    kiosk, pulled = site.kiosk(), site.folder / "pulled"
    plugged = site.stick("--bundle", site.bundle("one")).rename(kiosk.paths.sticks / "sda1")
    pull_at(kiosk, "Copying the update.", plugged, pulled)
    kiosk.say = lambda text: "not installed" in text and shutil.copytree(pulled, plugged)
    kiosk.servicer.start()
    wait_for(lambda: kiosk.notices and "is installed.\n" in kiosk.notices[-1].text)
    assert kiosk.answer == "one"


@pytest.mark.parametrize("size", [0, 2000])
def test_an_unfinished_log_export_is_a_problem_only_until_its_kiosk_writes_a_whole_one(site, size):
    kiosk, stick = site.kiosk(), site.stick()
    kiosk.plug(stick)
    earlier = set(stick.rglob("*.sealed"))
    kiosk.visit("one " * 1000)
    kiosk.plug(stick)
    (later,) = set(stick.rglob("*.sealed")) - earlier
    os.truncate(later.rename(later.with_suffix(".part")), size)
    site.kiosk().plug(stick)
    assert foyer("stick", "read", stick) == 1
    kiosk.plug(stick)
    assert foyer("stick", "read", stick) == 0


def test_a_log_export_that_was_cut_short_gives_what_it_has_and_says_so(site, monkeypatch, capsys):
    monkeypatch.setattr(log_export, "BATCH_BYTES", 1)
    kiosk = site.kiosk()
    kiosk.visit("one", "two", "three")
    kiosk.plug(stick := site.stick())
    (sealed,) = stick.rglob("*.sealed")
    os.truncate(sealed, sealed.stat().st_size - 200)
    assert foyer("stick", "read", stick) == 1
    printed = capsys.readouterr()
    assert "2 new turns" in printed.out
    assert "cut short" in printed.err
    assert "only part of its log" in printed.out
    assert "log up to" not in printed.out
    assert heard(site.collect(kiosk)) == ["one", "two", "three"]
