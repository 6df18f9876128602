import pytest

from foyer.device import board, boot_report, gpio_chip
from foyer_tools.cli import main
from support.sound_cards import FakeCard

PI_5 = {
    "proc/device-tree/model": "Raspberry Pi 5 Model B Rev 1.1\0",
    "proc/device-tree/system/linux,revision": "\0\x0b\x41\x71",
    "proc/device-tree/soc@107c000000/pinctrl@7d504100/compatible": "brcm,bcm2712d0-pinctrl\0",
    "proc/device-tree/chosen/bootloader/partition": "\0\0\0\3",
    "proc/device-tree/chosen/bootloader/tryboot": "\0\0\0\1",
    "proc/cmdline": "quiet foyer.system=1.0+20270101.0900 root=/dev/mmcblk0p5",
    "sys/class/drm/card1-HDMI-A-1/status": "connected\n",
    "sys/class/drm/card1-HDMI-A-1/modes": "1920x1080\n1280x720\n",
    "sys/class/drm/card1-HDMI-A-2/status": "disconnected\n",
    "chips/gpiochip0/of_node/compatible": "brcm,brcmstb-gpio\0",
    "chips/gpiochip2/of_node/compatible": "raspberrypi,rp1-gpio\0",
    "bin/systemctl": "#!/bin/sh\ncase $1 in show) echo NRestarts=4;; *) echo 'seatd.service  loaded failed';; esac",
    "bin/journalctl": """#!/bin/sh
case "$*" in
*_PID=1*foyer.service*) echo "foyer.service: Failed with result 'oom-kill'.";;
*=foyer.service*) echo 'KeyError: my husband is missing'; echo 'fault: speaker: it is missing.';;
*_UNIT=foyer-browser*) echo '[1:1:INFO:CONSOLE(1)] my husband'; echo '00:00:00.031 [backend/drm] Found 0 GPUs';;
esac""",
}


@pytest.fixture
def report(tmp_path, alsa, monkeypatch):
    monkeypatch.setattr(boot_report, "ROOT", tmp_path)
    monkeypatch.setattr(board, "SYSFS", tmp_path / "sys/class")
    monkeypatch.setattr(gpio_chip, "GPIO_CHIPS", tmp_path / "chips")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    (tmp_path / "boot").mkdir()

    def write(*bundle):
        path = tmp_path / "boot/report.txt"
        assert main(["doctor", *map(str, bundle), "--boot-report", str(path), "--data", str(tmp_path / "data")]) == 0
        content = path.read_bytes()
        assert content.count(b"\n") == content.count(b"\r\n") < 100 and b"\0" not in content
        assert list(path.parent.iterdir()) == [path]
        return content.decode("utf-8-sig")

    return write


def test_with_nothing_at_all_it_is_still_written_and_makes_no_other_file(report, tmp_path):
    (tmp_path / "boot/report.txt.0a1b2c3d.part").touch()
    text = report(tmp_path / "absent")
    for words in ("no display driver", "speaker: none", "chip was not found", "power: not measured", "no venue"):
        assert words in text
    assert "could not be read" not in text and not (tmp_path / "data").exists()


def test_it_tells_of_the_board_and_the_kiosks_troubles_and_quotes_no_visitor(report, tmp_path, alsa, starter_bundle):
    mounts = {"proc/self/mounts": f"/dev/mmcblk0p7 {tmp_path}/data ext4 ro,noatime 0 0", "data/boot.json": "damaged"}
    for name, content in (PI_5 | mounts).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
        (tmp_path / name).chmod(0o755)
    card = alsa.plug(0, FakeCard("Device", "Jabra Café", "1-1"))
    text = report(starter_bundle)
    for words in (
        "Raspberry Pi 5 Model B",
        "stepping: D0",
        "system: 1.0+20270101.0900, booted from partition 3, on trial",
        "HDMI-A-1: connected, 1920x1080",
        "microphone: Jabra Café (usb-1-1)",
        "gpiochip2: raspberrypi,rp1-gpio, the header",
        "READ-ONLY",
        f"from {starter_bundle}",
        "seatd.service loaded failed",
        "oom-kill",
        "fault: speaker",
        "Found 0 GPUs",
    ):
        assert words in text
    assert "husband" not in text and "could not be read" not in text
    assert not card.opened and len(list((tmp_path / "data").iterdir())) == 1


def test_a_damaged_venue_or_a_section_that_raises_leaves_the_rest(report, tmp_path, monkeypatch):
    monkeypatch.setattr(boot_report, "_monitors", lambda: int("secret"))
    (tmp_path / "bundle").mkdir()
    text = report(tmp_path / "bundle")
    assert "could not be read (ValueError" in text and "secret" not in text and "the venue does not load" in text
