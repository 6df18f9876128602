import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from foyer.core.events import Chose, Pressed
from foyer.device.clock import Clock
from foyer.device.system import System
from foyer.visit_log.records import DAY_S
from support.servicing import Pi, open_site
from support.waiting import wait_for


def set_clock(folder, pi):
    clock = Clock(folder, pi)
    clock.set(time.time())
    return clock


def test_an_ordinary_computer_is_trusted_and_a_pi_or_a_kiosk_unit_is_not(tmp_path):
    assert abs(Clock(tmp_path, System(root=tmp_path))().timestamp() - time.time()) < 60
    assert Clock(tmp_path, System(root_helpers=tmp_path, root=tmp_path))() is None
    (tmp_path / "proc/device-tree").mkdir(parents=True)
    (tmp_path / "proc/device-tree/model").write_text("Raspberry Pi 5 Model B\0")
    assert Clock(tmp_path, System(root=tmp_path))() is None


def test_a_battery_clock_that_nobody_set_is_not_trusted(tmp_path):
    pi = Pi(battery=True)
    pi.battery = pi.now
    assert Clock(tmp_path, pi)() is None
    assert "nobody has set it" in Clock(tmp_path, pi).fault().cause


@pytest.mark.parametrize("battery", [True, False])
def test_a_set_time_outlasts_a_restart_and_with_a_battery_a_night(tmp_path, battery):
    set_clock(tmp_path, pi := Pi(battery))
    assert Clock(tmp_path, pi)().timestamp() == pytest.approx(pi.now)
    pi.power_cycle(DAY_S / 2)
    assert (Clock(tmp_path, pi)() is not None) == battery


def test_a_pi_5_with_no_battery_is_not_believed_when_the_system_makes_up_a_recent_time(tmp_path):
    set_clock(tmp_path, pi := Pi(battery=True))
    pi.power_cycle()
    pi.battery = 9
    assert "battery clock has lost it" in Clock(tmp_path, pi).fault().cause


def test_a_clock_three_months_behind_is_flagged_even_after_it_catches_up(tmp_path):
    set_clock(tmp_path, pi := Pi(battery=True))
    pi.power_cycle(-90 * DAY_S)
    clock = Clock(tmp_path, pi)
    assert clock() is None
    assert clock.fault().part == "clock"
    clock.record()
    pi.power_cycle(100 * DAY_S)
    assert Clock(tmp_path, pi)() is None
    assert set_clock(tmp_path, pi)() is not None


def test_the_clock_may_not_be_earlier_than_the_last_visit(site):
    kiosk = site.kiosk(Pi(battery=True))
    kiosk.state.clock.set(time.time())
    kiosk.system.wait(5 * DAY_S)
    kiosk.visit("hello")
    assert kiosk.restart(-DAY_S).state.clock() is None


def test_a_stick_from_the_future_shows_that_the_clock_is_behind(site):
    kiosk = site.kiosk(Pi(battery=True))
    kiosk.state.clock.set(time.time() - 90 * DAY_S)
    assert kiosk.state.clock()
    kiosk.plug(site.stick())
    assert "clock" in kiosk.faults


def test_a_stick_alone_never_sets_the_clock(site):
    kiosk = site.kiosk()
    for now in (kiosk.system.now, 1000.0):
        kiosk.system.now = now
        assert "no time was confirmed" in kiosk.plug(site.stick("--clock"))
        assert (kiosk.system.now, kiosk.state.clock()) == (now, None)


@pytest.mark.parametrize("presses", [1, 2, 4, 30])
def test_a_visitor_who_presses_to_ask_something_does_not_vouch_for_the_time(site, presses):
    kiosk = site.kiosk()
    kiosk.answers = lambda notice: [Pressed()] * presses * ("Yes" in notice.choices)
    assert "no time was confirmed" in kiosk.plug(site.stick("--clock"))
    assert kiosk.state.clock() is None


@pytest.mark.parametrize("mounted_late", [False, True])
def test_a_stick_that_was_left_in_asks_nobody_the_time_until_it_is_plugged_in_again(site, mounted_late):
    kiosk, stick = site.kiosk(), site.stick("--clock")
    kiosk.answers = lambda notice: [Chose("Yes")]
    if mounted_late:
        kiosk.servicer.start()
    else:
        kiosk.system.wait(600)  # as when only Foyer restarts
    plugged = stick.rename(kiosk.paths.sticks / "sda1")
    if not mounted_late:
        kiosk.servicer.start()
    wait_for(lambda: kiosk.notices and "plug it in again.\n" in kiosk.notices[-1].text)
    assert kiosk.state.clock() is None
    assert not any(notice.choices for notice in kiosk.notices)
    plugged.rename(stick)
    wait_for(lambda: kiosk.notices[-1].text == "")
    kiosk.system.wait(600)
    stick.rename(plugged)
    wait_for(kiosk.state.clock)


def test_three_presses_confirm_a_clock_that_is_right_but_only_if_the_stick_permits(site):
    kiosk = site.kiosk()
    kiosk.answers = lambda notice: [Pressed()] * 3
    kiosk.plug(site.stick())
    assert kiosk.state.clock() is None
    assert "The clock is set" in kiosk.plug(site.stick("--clock"))
    assert kiosk.state.clock() is not None
    assert not kiosk.servicer.take(Pressed())


@pytest.mark.parametrize("battery", [True, False])
def test_setting_the_clock_warns_when_no_battery_will_keep_it(site, battery):
    kiosk = site.kiosk(Pi(battery))
    kiosk.answers = lambda notice: [Chose("Yes")]
    assert ("hours and events will be limited" in kiosk.plug(site.stick("--clock"))) != battery


def technician_who_wants(target, touch=False):
    """Works the dials from what the screen shows."""
    target = target.replace(tzinfo=None)
    parts = {
        "the day": lambda at: at.date(),
        "the hour": lambda at: at.hour,
        "the tens": lambda at: at.minute // 10,
        "the minute": lambda at: at.minute,
    }

    def answers(notice):
        if "Yes" in notice.choices:
            if notice.text.startswith("Set the clock"):
                return [Chose("Yes")] if touch else [Pressed()] * 3
            return [Chose("No")] if touch else []
        shown = datetime.strptime(notice.text.splitlines()[1].replace(" UTC", ""), "%H:%M on %A %d %B %Y")
        part = next(part for name, part in parts.items() if notice.text.startswith(f"Set {name}"))
        if touch:
            return [
                Chose("Next" if part(shown) == part(target) else "Later" if part(shown) < part(target) else "Earlier")
            ]
        return [] if part(shown) == part(target) else [Pressed()]

    return answers


@pytest.mark.parametrize("touch", [False, True])
def test_the_technician_gives_the_venues_time_with_a_stick_that_is_days_old(tmp_path, monkeypatch, touch):
    with open_site(tmp_path, monkeypatch, timezone="Pacific/Auckland") as site:
        kiosk = site.kiosk()
        kiosk.system.now = 1000.0
        target = datetime.fromtimestamp(time.time() + 4 * DAY_S, ZoneInfo("Pacific/Auckland"))
        target = target.replace(hour=9, minute=47, second=0, microsecond=0)
        kiosk.answers = technician_who_wants(target, touch)
        assert "The clock is set to 09:47" in kiosk.plug(site.stick("--clock"))
        assert kiosk.state.clock() == target


def test_an_old_stick_cannot_wind_the_clock_back_but_a_signed_rollback_can_once(site):
    kiosk = site.kiosk(Pi(battery=True))
    ahead = time.time() + 30 * DAY_S
    kiosk.state.clock.set(ahead)
    target = datetime.fromtimestamp(time.time() + DAY_S, UTC).replace(second=0, microsecond=0)
    kiosk.answers = technician_who_wants(target, touch=True)
    assert "not set" in kiosk.plug(site.stick("--clock"))
    assert kiosk.system.now == ahead
    assert "The clock is set" in kiosk.plug(rollback := site.stick("--clock", "--rollback"))
    assert kiosk.restart().state.clock() == target
    kiosk.system.wait(10 * DAY_S)
    assert "not set" in kiosk.plug(rollback)


def test_a_new_stick_can_put_right_a_clock_that_runs_fast(site):
    kiosk = site.kiosk(Pi(battery=True))
    target = datetime.fromtimestamp(time.time(), UTC).replace(second=0, microsecond=0)
    kiosk.state.clock.set(target.timestamp() + 300)
    kiosk.answers = technician_who_wants(target)
    kiosk.plug(site.stick("--clock"))
    assert kiosk.state.clock() == target


def test_a_found_stick_cannot_send_the_clock_far_ahead(site):
    kiosk = site.kiosk()
    kiosk.answers = technician_who_wants(datetime.fromtimestamp(time.time() + 120 * DAY_S, UTC))
    assert "not set" in kiosk.plug(site.stick("--clock"))
    assert any("This stick allows only" in text for text in kiosk.said)
