"""One card through its troubles. Each test carries on from the last, since a boot takes a minute or more."""

import re
from contextlib import ExitStack

import pytest
from card import PARTITIONS, extent, run
from emulator import wait_for
from kiosk import holds

from foyer.core.bundle import Bundle

NEW_TURNS = r": [1-9] new turn"


class Life:
    def __init__(self, installer):
        self.installer, self.card, self.power = installer, installer.flash(installer.old), ExitStack()
        self.switch_on()

    def switch_on(self):
        self.kiosk = self.power.enter_context(self.installer.switch_on(self.card))


@pytest.fixture(scope="module")
def life(installer):
    life = Life(installer)
    with life.power:
        yield life


def test_a_frozen_kiosk_is_restarted_by_its_watchdog(life, installer):
    kiosk = life.kiosk
    kiosk.wait_until_ready()
    kiosk.shell("systemctl kill --signal STOP foyer")
    wait_for(lambda: kiosk.property("NRestarts") == "1", 5)
    assert "Watchdog timeout" in kiosk.journal()
    assert holds(kiosk.ask(), installer.old_answer)


def test_a_tampered_stick_changes_nothing(life, installer):
    def spoil(folder):
        largest = max(filter(lambda path: path.is_file(), folder.rglob("*")), key=lambda path: path.stat().st_size)
        with largest.open("r+b") as file:
            file.write(b"tampered")

    state = "cat /var/lib/foyer/slots.json /var/lib/foyer/ledger.json; ls -d /var/lib/foyer/slot-*"
    before = life.kiosk.shell(state)
    life.kiosk.serve(installer.prepare_stick("tampered", "--bundle", installer.new, spoil=spoil))
    assert "The update was not installed" in life.kiosk.journal()
    assert life.kiosk.shell(state) == before


def test_a_signed_stick_updates_it_replaces_its_key_and_collects_its_log(life, installer, capsys):
    life.kiosk.ask()
    installer.prepare_stick("old-key", "--bundle", installer.new)
    installer.foyer("key", "replace", installer.old)
    life.kiosk.serve(stick := installer.prepare_stick("signed", "--bundle", installer.new))
    capsys.readouterr()
    installer.read_stick(stick)
    report = capsys.readouterr().out
    assert "The update is installed" in report and "new key is in use" in report and re.search(NEW_TURNS, report)


def test_a_frozen_system_is_reset_by_the_hardware(life, installer):
    life.kiosk.freeze()
    assert "WATCHDOG" in life.kiosk.events
    assert holds(life.kiosk.ask(), installer.new_answer)


def test_with_its_data_destroyed_it_has_the_flashed_venue_and_the_new_key(life, installer):
    life.power.close()
    start, length = extent(life.card, PARTITIONS["data"])
    run("fallocate", "--punch-hole", "--offset", start, "--length", length, life.card)
    with life.card.open("r+b") as card:
        card.seek(start)
        card.write(b"rubbish " * 2**20)
    life.switch_on()

    life.kiosk.wait_until_ready()
    assert "was lost" in life.kiosk.faults()["content"]
    assert life.kiosk.scene()["knowsAsOf"] == Bundle(installer.old).manifest.built.date().isoformat()
    assert "This stick was not used" in life.kiosk.serve(installer.folder / "old-key.img")
    assert holds(life.kiosk.ask(), installer.old_answer)


def test_reflashing_costs_neither_log_nor_content(life, installer, capsys):
    life.kiosk.serve(stick := installer.prepare_stick("collecting"))
    life.power.close()
    capsys.readouterr()
    installer.read_stick(stick)
    assert re.search(NEW_TURNS, capsys.readouterr().out)

    # Imager writes only as much as the image holds, and leaves the rest of the card as it was.
    used = life.card.rename(life.card.with_name("used.img"))
    length = installer.image.stat().st_size
    fresh = installer.flash(installer.new)
    run(
        "dd",
        f"if={fresh}",
        f"of={used}",
        "bs=4M",
        f"count={length}",
        "iflag=count_bytes",
        "conv=notrunc",
        "status=none",
    )
    used.replace(life.card)
    life.switch_on()
    assert holds(life.kiosk.ask(), installer.new_answer)
    assert "content" not in life.kiosk.faults()
