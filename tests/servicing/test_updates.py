import itertools
import os
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest

from foyer.core.bundle import MANIFEST
from foyer.core.errors import FoyerError
from foyer.servicing.servicer import TRIAL_S
from foyer.servicing.state import inspect
from support.servicing import FakeKiosk, foyer, heard
from support.waiting import wait_for


def updated(site, *answers):
    kiosk = site.kiosk()
    for answer in answers:
        assert "The update is installed" in kiosk.plug(site.stick("--bundle", site.bundle(answer)))
    return kiosk


def test_an_update_takes_over_says_so_and_stays(site):
    kiosk = updated(site, "one", "two", "three")
    assert kiosk.answer == "three"
    assert kiosk.said[-1] == "Finished. You can pull the stick out."
    assert any("100%" in notice.text for notice in kiosk.notices)
    assert kiosk.restart().answer == "three"
    assert inspect(kiosk.paths)[0] == kiosk.bundle.folder
    assert kiosk.state.knows_as_of is None


def test_files_that_a_slot_already_holds_are_not_written_again_and_others_go(site):
    kiosk = site.kiosk()
    kiosk.plug(site.stick("--bundle", site.bundle("one", files={"media/old": b"x", "media/a/b": b"y"})))
    slot = kiosk.bundle.folder
    os.utime(slot / "models/same.bin", (1, 1))
    kiosk.plug(site.stick("--bundle", site.bundle("two")))
    kiosk.plug(site.stick("--bundle", site.bundle("three", files={"media/old/now-a-folder": b"x", "media/a": b"y"})))
    assert (kiosk.answer, kiosk.bundle.folder) == ("three", slot)
    assert (slot / "models/same.bin").stat().st_mtime == 1


@pytest.mark.parametrize("flaw", ["fails-self-test", "fails-to-load"])
def test_a_bad_update_never_meets_a_visitor(site, flaw):
    kiosk = updated(site, "good")
    assert "not installed" in kiosk.plug(site.stick("--bundle", site.bundle("bad", files={flaw: b""})))
    assert kiosk.answer == kiosk.restart().answer == "good"
    assert "content" not in kiosk.faults


def test_damage_at_boot_brings_back_the_last_good_bundle_and_then_the_flashed_one(site):
    kiosk = updated(site, "one")
    kiosk.plug(stick := site.stick("--bundle", site.bundle("two")))
    for expected in ("one", "flashed"):
        (kiosk.bundle.folder / "models/same.bin").write_bytes(b"rot")
        assert kiosk.restart().answer == expected
        assert "The answers are those of" in kiosk.faults["content"]
        assert kiosk.state.knows_as_of == kiosk.bundle.manifest.built.date()
    kiosk.plug(stick)
    assert kiosk.restart().answer == "two"
    assert "content" not in kiosk.faults


def test_an_update_that_fails_later_is_given_up_between_visitors(site):
    kiosk = updated(site, "one", "two")
    kiosk.servicer.start()
    kiosk.servicer.bundle_failed()
    wait_for(lambda: kiosk.bundle and kiosk.answer == "one")
    assert kiosk.restart().answer == "one"
    assert "content" in kiosk.faults


def crash(kiosk, times, power_cut=False):
    for _ in range(times):
        kiosk.state.log.close()  # and nothing else, as when the process is killed
        if power_cut:
            kiosk.system.power_cycle()
        kiosk.start()
    return kiosk.answer


def test_crashes_count_against_a_new_update_but_power_cuts_and_clean_restarts_do_not(site):
    kiosk = updated(site, "one", "two")
    for _ in range(5):
        kiosk.stop()
        kiosk.start()
    assert crash(kiosk, 5, power_cut=True) == "two"
    assert crash(kiosk, 3) == "one"
    assert crash(kiosk, 10) == "one"


def test_an_update_that_has_run_for_an_hour_is_never_given_up_for_good(site):
    kiosk = updated(site, "one")
    kiosk.servicer.start()
    wait_for(
        lambda: kiosk.system.wait(TRIAL_S) or b'"on_trial":false' in (kiosk.paths.data / "slots.json").read_bytes()
    )
    kiosk.servicer.bundle_failed()
    wait_for(lambda: kiosk.bundle and kiosk.answer == "flashed")
    kiosk.stop()
    assert crash(kiosk.start(), 10) == "one"


def test_with_the_data_folder_destroyed_the_flashed_venue_returns_and_old_sticks_stay_dead(site):
    kiosk = site.kiosk()
    older = site.stick("--bundle", site.bundle("one"))
    kiosk.plug(newest := site.stick("--bundle", site.bundle("two")))
    kiosk.stop()
    shutil.rmtree(kiosk.paths.data)
    assert kiosk.start().answer == "flashed"
    assert "was lost" in kiosk.restart().faults["content"]
    assert kiosk.state.knows_as_of is not None
    assert "already had a newer stick" in kiosk.plug(older)
    kiosk.plug(newest)
    assert (kiosk.answer, kiosk.state.knows_as_of) == ("two", None)
    foyer("stick", "read", newest)
    with site.store() as store:
        assert len(store.kiosks()) == 1


def test_it_answers_with_a_data_folder_that_cannot_even_be_made(site):
    kiosk = site.kiosk()
    kiosk.stop()
    shutil.rmtree(kiosk.paths.data)
    kiosk.paths.data.write_text("in the way")
    assert kiosk.start().answer == "flashed"
    kiosk.visit("hello")
    assert "data" in kiosk.faults
    assert "not installed" in kiosk.plug(site.stick("--bundle", site.bundle("one")))
    assert kiosk.answer == "flashed"


def test_naming_another_bundle_wins_over_the_slots_but_a_damaged_one_does_not(site):
    kiosk = updated(site, "one")
    (site.flashed / MANIFEST).write_text("rot")
    assert kiosk.restart().answer == "one"
    kiosk.paths = replace(kiosk.paths, bundle=site.bundle("named"))
    assert kiosk.restart().answer == "named"


def test_a_kiosk_with_no_bundle_at_all_can_be_given_one(site):
    paths = site.kiosk().paths
    site.close()
    site.kiosks.append(kiosk := FakeKiosk(replace(paths, bundle=site.folder / "absent")))
    with pytest.raises(FoyerError, match="no such bundle"):
        kiosk.start()
    assert "not installed" in kiosk.plug(site.stick("--bundle", site.bundle("bad", files={"fails-self-test": b""})))
    kiosk.plug(site.stick("--bundle", site.bundle("one")))
    assert kiosk.restart().answer == "one"


def test_an_update_that_would_fill_the_card_is_refused(site, monkeypatch):
    kiosk, stick = site.kiosk(), site.stick("--bundle", site.bundle("one"))
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=2**20))
    assert "more megabytes free" in kiosk.plug(stick)
    assert kiosk.answer == "flashed"


class PowerCut(BaseException):
    pass


def test_power_goes_at_each_step_of_an_update(site, monkeypatch):
    kiosk = updated(site, "first", "before")
    kiosk.visit("finished")
    sync, outcomes = os.fsync, set()
    for step in itertools.count():
        old, stick = kiosk.answer, site.stick("--bundle", site.bundle(f"new {step}"))
        syncs = itertools.count()

        def cut(descriptor, step=step, syncs=syncs):
            if next(syncs) >= step:
                raise PowerCut
            sync(descriptor)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(os, "fsync", cut)
                kiosk.plug(stick)
            break
        except PowerCut:
            assert kiosk.restart().answer in (old, f"new {step}")
            assert "content" not in kiosk.faults
            outcomes.add(kiosk.answer == old)
            kiosk.plug(stick)
            assert kiosk.answer == f"new {step}"
    assert outcomes == {True, False}
    assert heard(site.collect(kiosk)) == ["finished"]
