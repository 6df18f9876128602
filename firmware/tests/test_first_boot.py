"""One newly flashed card, with two unequal monitors, in its first boot."""

import numpy as np
import pytest
from card import fat, run
from emulator import wait_for
from kiosk import PYTHON, holds
from PIL import Image

AGENT_COLOURS = [(0x62, 0xB2, 0x70), (0xF2, 0xA5, 0x41)]  # its leaves and its body
HEADER_COLOUR = (0x14, 0x60, 0x6B)
TYPE_BUTTON = "0.3 0.93"  # shares of the second monitor's width and height
ESCAPES = "ctrl-alt-f3 ctrl-alt-delete alt-sysrq-b alt-f4 ctrl-w ctrl-n ctrl-t ctrl-o ctrl-p alt-left f1 f11 f12"


@pytest.fixture(scope="module")
def kiosk(installer):
    with installer.switch_on(installer.flash(installer.old, "screens = 2"), monitors=2) as kiosk:
        kiosk.wait_until_ready()
        kiosk.wait_until_drawing()
        yield kiosk


def pixels_of(screenshot):
    return np.asarray(Image.open(screenshot).convert("RGB"), int)


def shows_agent(kiosk, path, monitor=0):
    pixels = pixels_of(kiosk.screenshot(path, monitor))
    return all((np.abs(pixels - colour).max(axis=2) < 12).sum() > 300 for colour in AGENT_COLOURS)


def test_the_screen_shows_the_agent(kiosk, installer):
    wait_for(lambda: shows_agent(kiosk, installer.folder / "screen.png"), 5)


def test_the_second_monitor_shows_the_information_from_edge_to_edge(kiosk, installer):
    path = installer.folder / "second.png"
    wait_for(lambda: len(np.unique(pixels_of(kiosk.screenshot(path, monitor=1)))) > 100, 5)  # it has lettering
    assert not shows_agent(kiosk, path, monitor=1)
    assert np.abs(pixels_of(path)[0] - HEADER_COLOUR).max() < 12


def test_a_tap_lands_on_the_second_monitor_where_it_was_made(kiosk, installer):
    """A panel stretched over both would send this tap to the first, or past its lower edge."""
    before = pixels_of(kiosk.screenshot(path := installer.folder / "tapped.png", monitor=1))
    assert kiosk.shell(f"modprobe uinput; {PYTHON} /tmp/touch_panel.py {TYPE_BUTTON}") == ""
    wait_for(lambda: (pixels_of(kiosk.screenshot(path, monitor=1)) != before).any(axis=2).mean() > 0.2, 5)


def test_a_keyboard_gives_no_way_out(kiosk, installer):
    before = kiosk.property("InvocationID", "foyer-browser")
    for chord in ESCAPES.split():
        kiosk.press_keys(chord)
        kiosk.shell("sleep 0.2")
    kiosk.shell("sleep 3")
    assert kiosk.shell("cat /sys/class/tty/tty0/active") == "tty1"
    assert kiosk.property("InvocationID", "foyer-browser") == before
    assert shows_agent(kiosk, installer.folder / "after-keys.png")


def test_a_press_and_a_question_bring_the_answer_in_1_gb(kiosk, installer):
    heard = kiosk.ask()
    assert holds(heard, installer.old_answer) and not holds(heard, installer.new_answer)
    assert kiosk.shell("grep oom_kill /proc/vmstat") == "oom_kill 0"
    assert kiosk.property("NRestarts") == kiosk.property("NRestarts", "foyer-browser") == "0"
    print(kiosk.shell("grep -E 'MemTotal|MemAvailable|AnonPages' /proc/meminfo"))


def test_the_system_is_shut_to_strangers_and_fills_the_card(kiosk):
    assert kiosk.shell("systemctl --failed --no-legend") == ""
    assert "Read-only" in kiosk.shell("touch /usr/new")
    assert kiosk.shell("cut -d: -f2 /etc/shadow | grep -v '^[*!]'") == ""
    assert kiosk.shell("ls /usr/sbin/sshd /usr/sbin/wpa_supplicant 2>/dev/null; pgrep getty") == ""
    assert kiosk.shell("find /usr/lib/modules -name 'brcmfmac*' -o -name 'bluetooth.*'") == ""
    assert int(kiosk.shell("df --output=size -BM /var/lib/foyer | tail -n 1").rstrip("M")) > 3000


def test_an_installer_finds_a_report_on_the_card(kiosk):
    kiosk.shell("while systemctl is-active --quiet foyer-boot-report; do sleep 5; done")
    report = run("mtype", "-i", fat(kiosk.card), "::foyer/boot-report.txt")
    assert "Riverside Baths" in report and "Virtual-2: connected" in report and "swim" not in report
    assert "writable" in report and "could not be read" not in report and "did not answer" not in report
    print(report.strip())
