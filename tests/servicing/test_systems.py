"""System updates, from the laptop to the image's own scripts. `make image-test` has RAUC, systemd and real boots."""

import json
import random
import shutil
import sys

import pytest

from foyer.core.errors import FoyerError
from foyer.servicing.system_trial import SPELL_S, SystemTrial
from foyer.servicing.technician import Technician
from foyer_tools.servicing.system_file import describe_system
from support.servicing import NAME, foyer, heard
from support.system_slots import FLASHED, PiWithSlots, system_file
from support.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("dpkg"), reason="needs Debian's tools")

NEWER = "1.0+20270301.0900"


def kiosk_on(site, **options):
    kiosk = site.kiosk(PiWithSlots(site.new_folder("root"), **options))
    kiosk.system.data = kiosk.paths.data
    return kiosk


def stick_with(site, version=NEWER, *options, **file_options):
    return site.stick("--system", system_file(site.folder, version, **file_options), *options)


def on_trial(site, kiosk=None, version=NEWER):
    kiosk = kiosk or kiosk_on(site)
    assert "The system is installed" in kiosk.plug(stick_with(site, version))
    assert kiosk.restart().state.system_slots.on_trial
    return kiosk


def run_trial(kiosk, self_test=lambda folder: None, answers_fail=False):
    trial = SystemTrial(kiosk.state, kiosk, Technician(kiosk, kiosk.broker, is_present=False), self_test)
    for wait_s in (0, SPELL_S - 1, 1):
        assert kiosk.state.system_slots.on_trial
        kiosk.system.wait(wait_s)
        trial.step(answers_fail)


def report_of(site, kiosk, capsys):
    capsys.readouterr()
    site.collect(kiosk)
    return capsys.readouterr().out


def test_a_good_system_is_kept_and_the_next_goes_in_the_other_slot(site, capsys):
    kiosk = kiosk_on(site)
    kiosk.plug(site.stick("--bundle", site.bundle("one")))
    kiosk.visit("before")
    for version, partition in ((NEWER, 3), ("1.1+20270201.0900", 2)):
        run_trial(on_trial(site, kiosk, version))
        assert not kiosk.system.is_restarting
        assert (kiosk.restart().system.partition, kiosk.answer) == (partition, "one")
        assert f"It runs system {version}. System {version} was kept." in report_of(site, kiosk, capsys)
    assert heard(site.collect(kiosk)) == ["before"] and "system" not in kiosk.faults
    assert not (kiosk.paths.data / "system.raucb").exists()


def fail_self_test(folder):
    raise FoyerError("it got its test question 1 wrong")


@pytest.mark.parametrize(
    ("trial", "health", "cause"),
    [
        ({"self_test": fail_self_test}, {}, "it got its test question 1 wrong"),
        ({"self_test": lambda folder: 1 / 0}, {}, "ZeroDivisionError"),
        ({"answers_fail": True}, {}, "questions kept failing"),
        ({}, {"faults": [{"part": "microphone", "cause": "none", "remedy": ""}]}, "(microphone)"),
        ({}, {"screen_undrawn_s": None}, "its screen showed nothing"),
    ],
)
def test_a_system_that_does_worse_is_undone_and_the_report_says_why(site, capsys, trial, health, cause):
    kiosk = kiosk_on(site)
    kiosk.health = lambda: {"screen_undrawn_s": 1.0}
    on_trial(site, kiosk).visit("on trial")
    kiosk.health = lambda: {"screen_undrawn_s": 1.0} | health
    run_trial(kiosk, **trial)
    assert kiosk.system.is_restarting
    assert kiosk.restart().state.system_slots.version == FLASHED and cause in kiosk.faults["system"]
    assert "system" not in kiosk.restart().faults and cause in report_of(site, kiosk, capsys)
    assert heard(site.collect(kiosk)) == ["on trial"]


def test_visitors_are_taken_again_by_the_time_the_notice_of_its_test_goes(site):
    run_trial(kiosk := on_trial(site))
    assert kiosk.holds_off["Testing the new system. This can take a few minutes."] and not kiosk.holds_off[""]


def test_a_fault_that_the_old_system_had_too_is_not_held_against_the_new(site):
    kiosk = kiosk_on(site)
    kiosk.health = lambda: {"faults": [{"part": "button", "cause": "stuck", "remedy": ""}]}
    run_trial(on_trial(site, kiosk))
    assert kiosk.restart().state.system_slots.version == NEWER


def test_a_system_that_cannot_load_the_content_is_undone_and_the_content_stays(site):
    kiosk = kiosk_on(site)
    kiosk.plug(stick_with(site, NEWER, "--bundle", site.bundle("one")))
    load = kiosk.load
    kiosk.load = lambda bundle: load(bundle) if bundle.folder == site.flashed else 1 / 0
    slots = (kiosk.paths.data / "slots.json").read_bytes()
    run_trial(kiosk.restart())
    assert json.loads(slots)["good"] == json.loads((kiosk.paths.data / "slots.json").read_bytes())["good"]
    kiosk.load = load
    assert kiosk.restart().answer == "one" and "could not load the kiosk's content" in kiosk.faults["system"]


def test_a_stick_gives_one_trial_even_if_the_data_folder_is_lost(site):
    kiosk, stick = kiosk_on(site), stick_with(site)
    kiosk.plug(stick)
    assert "the power was cut" in kiosk.restart().restart().faults["system"]
    assert "has already tried" in kiosk.plug(stick)
    kiosk.stop()
    shutil.rmtree(kiosk.paths.data)
    assert "has already tried" in kiosk.start().plug(stick) and not kiosk.system.is_restarting
    on_trial(site, kiosk)


def test_the_stick_that_brought_a_system_shows_the_result_although_the_kiosk_has_no_clock(site, capsys):
    kiosk, stick = kiosk_on(site), stick_with(site)
    kiosk.say = lambda text: kiosk.system.wait(60)  # the first call is the longer
    kiosk.plug(stick)
    kiosk.restart().restart().plug(stick)
    assert foyer("stick", "read", stick) == 0
    assert f"System {NEWER} was undone" in capsys.readouterr().out


def test_a_cut_between_keeping_and_recording_it_is_still_reported_as_kept(site):
    kiosk = on_trial(site)
    kiosk.system.ask_updater("keep")
    assert kiosk.restart().state.system_slots.result == f"System {NEWER} was kept."


def test_a_stick_waits_for_the_trial_to_end(site):
    kiosk = on_trial(site)
    shutil.move(site.stick("--bundle", site.bundle("one")), kiosk.paths.sticks)
    kiosk.servicer.start()
    wait_for(lambda: any("on trial" in notice.text for notice in kiosk.notices))
    assert kiosk.answer == "flashed"
    kiosk.system.wait(SPELL_S)
    wait_for(lambda: "The update is installed." in kiosk.said)
    assert not kiosk.state.system_slots.on_trial


@pytest.mark.parametrize(
    ("board", "version", "signature", "cause"),
    [
        ({}, "1.0+20261231.2359", b"", "it is not newer"),
        ({}, "0.9+20280101.0000", b"", "it is not newer"),
        ({}, NEWER, b"forged", "it has been altered, or is not signed"),
        ({"kernel": "debian"}, NEWER, b"", "this card has Debian's kernel"),
        ({"bootloader_built": 1_650_000_000}, NEWER, b"", "this Pi's bootloader is too old"),
    ],
)
def test_it_is_refused_with_the_cause_and_the_log_is_still_collected(site, board, version, signature, cause):
    kiosk = kiosk_on(site, **board)
    notice = kiosk.plug(stick_with(site, version, signature=signature))
    assert f"The system was not installed: {cause}" in notice and "The log and the health report" in notice
    assert not kiosk.system.is_restarting and not (kiosk.paths.data / "system.raucb").exists()


@pytest.mark.parametrize("spoil", [lambda file: file.unlink(), lambda file: file.write_bytes(file.read_bytes()[::-1])])
def test_root_never_sees_a_file_that_the_venue_did_not_allow(site, spoil):
    kiosk, stick = kiosk_on(site), stick_with(site)
    spoil(next((site.on(stick) / "files").iterdir()))
    assert "the stick is damaged or has been altered" in kiosk.plug(stick)
    assert not (kiosk.system.root / "manifest.raucm").exists() and not (kiosk.paths.data / "system.raucb").exists()


def test_a_kiosk_on_a_stock_system_says_so_and_the_laptop_then_warns(site, capsys):
    site.collect(kiosk := site.kiosk())
    assert "was not flashed with Foyer's image" in kiosk.plug(stick_with(site))
    assert "takes no system from a stick" in capsys.readouterr().err


def test_a_newer_systems_records_are_left_as_they_are(site):
    kiosk = kiosk_on(site)
    kiosk.stop()
    (record := kiosk.paths.data / "system.json").write_text('{"format": 2}')
    ledger = json.loads((kiosk.paths.data / "ledger.json").read_text())
    ledger |= {"serials": {"a later duty": 5}, "serials_of": site.key.public.fingerprint, "revision": 9}
    (kiosk.paths.data / "ledger.json").write_text(json.dumps(ledger))
    assert "written by a newer Foyer" in kiosk.start().plug(stick_with(site))
    assert record.read_text() == '{"format": 2}' and kiosk.state.trust.serial("a later duty") == 5


def test_nothing_writes_over_the_way_back_during_a_trial(site):
    pi = on_trial(site).system
    selector = (pi.root / "boot/firmware/autoboot.txt").read_text()
    assert b"still on trial" in pi.ask_updater("install")
    assert pi.run("foyer-tryboot", "set-state", "A", "bad").returncode
    assert (pi.root / "boot/firmware/autoboot.txt").read_text() == selector


def test_the_trials_own_unit_restarts_a_system_whose_kiosk_crashes_and_no_other(site):
    pi = kiosk_on(site).system
    pi.write("restarts", b"1\n")
    assert pi.run("foyer-trial").returncode == 0 and not pi.is_restarting
    pi = on_trial(site).system
    pi.write("restarts", b"1\n")
    assert pi.run("foyer-trial").returncode == 0 and pi.is_restarting


def test_the_selector_is_rewritten_in_place_and_mended_if_it_was_edited(tmp_path):
    pi, selector = PiWithSlots(tmp_path), tmp_path / "boot/firmware/autoboot.txt"
    flashed, before = selector.read_bytes(), selector.stat()
    pi.run("foyer-tryboot", "set-primary", "B")
    assert (selector.stat().st_ino, selector.stat().st_size) == (before.st_ino, before.st_size)
    selector.write_bytes(flashed.replace(b"\n", b"\r\n") + b"boot_partition=3\n")
    pi.run("foyer-tryboot", "keep")
    assert selector.read_bytes() == flashed


def test_the_laptop_takes_no_file_that_is_cut_short(site, capsys):
    whole, chance = system_file(site.folder, NEWER).read_bytes(), random.Random(1)
    for length in (0, 4, len(whole) - 1, *(chance.randrange(len(whole)) for _ in range(30))):
        (path := site.folder / "short.raucb").write_bytes(whole[:length])
        with pytest.raises(FoyerError, match="not a signed system update"):
            describe_system(path)
    stick = site.new_folder("stick")
    assert foyer("stick", "prepare", stick, "--venue", NAME, "--system", path) == 1 and not any(stick.iterdir())
