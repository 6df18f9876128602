"""The image as it is released, with no venue, and with a slip in its settings."""

import pytest
from kiosk import PYTHON, holds

from foyer.audio.files import read_sound
from foyer.language.loading import load


@pytest.fixture(scope="module")
def kiosk(installer):
    with installer.switch_on(installer.flash(None, "volume = loud")) as kiosk:
        kiosk.wait_until_ready()
        yield kiosk


def test_it_says_so_aloud_and_on_screen(kiosk):
    assert kiosk.faults()["bundle"] == "this card has no venue"
    kiosk.shell("sleep 5")  # it says so once by itself, at the start
    assert holds(kiosk.ask(), read_sound(load("en-GB").no_venue_sound))


def test_a_mistake_in_the_settings_is_shown(kiosk):
    assert "volume is 'loud'" in kiosk.faults()["settings"]


def test_the_kiosks_user_can_set_the_system_and_battery_clocks(kiosk):
    system = "from foyer.device.system import *; System(Path('/run/foyer-steward'))"
    assert kiosk.shell(f'setpriv --reuid foyer --regid foyer --clear-groups {PYTHON} -c "{system}.set_time(2e9)"') == ""
    for seconds in kiosk.shell("date +%s; cat /sys/class/rtc/rtc0/since_epoch").split():
        assert abs(int(seconds) - 2e9) < 120
