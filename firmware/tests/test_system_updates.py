"""System updates, on one card that has been in service, with new content, key and settings, and a log."""

import json
import os
from contextlib import ExitStack

import pytest
from card import PARTITIONS, boot_partition, extent, find_on_card, read_bytes
from emulator import wait_for
from kiosk import PYTHON, holds
from releases import Releases

from foyer_tools.servicing.keyring import Keyring

LIGHT = True
VOLUME = 70
CARD_BYTES_A_SECOND = 20 * 2**20
NOT_SIGNED = "it has been altered, or is not signed"
STAGES = (
    "copying",
    "checking",
    "writing-the-root",
    "writing-the-kernel",
    "installed",
    "restarting",
    "self-test",
    "on-trial",
    "keeping",
    "kept",
)


class Site:
    def __init__(self, installer, releases):
        self.installer, self.releases = installer, releases
        card, self.power = installer.flash(installer.old), ExitStack()
        (settings := installer.folder / "change.toml").write_text(f"volume = {VOLUME}")
        installer.foyer("key", "replace", installer.old)
        self._stick = installer.prepare_stick("content", "--bundle", installer.new, "--settings", settings)
        self.kiosk = self.power.enter_context(installer.switch_on(card))

    def put_in_service(self):
        assert "The update is installed" in self.kiosk.serve(self._stick), self.kiosk.journal()
        assert holds(self.kiosk.ask(), self.installer.new_answer), self.kiosk.journal()
        self.identity = identity_of(self.kiosk)
        return self

    def stick_with(self, update, **options):
        stick = self.installer.prepare_stick("stick-" + update.stem.replace(".", "-"), "--system", update, **options)
        update.unlink()
        return stick

    def check_nothing_is_lost(self, kiosk, version, turns):
        kiosk.wait_until_ready()
        assert kiosk.system() == (version, "/dev/vda5" if version == self.releases.flashed else "/dev/vda6")
        assert turns_in(kiosk) >= turns > 0
        assert holds(kiosk.ask(), self.installer.new_answer), kiosk.journal()
        scene = kiosk.scene()
        assert scene["volume"] == VOLUME and identity_of(kiosk) == self.identity
        assert not {"bundle", "content", "data", "key", "log"} & {fault["part"] for fault in scene["faults"]}
        assert "system.raucb" not in kiosk.shell("ls /var/lib/foyer")

    def report_on(self, stick, capsys):
        capsys.readouterr()
        self.installer.read_stick(stick)
        report = capsys.readouterr().out
        assert f"key {Keyring().find(None).public.fingerprint}" in report
        return report


def turns_in(kiosk):
    count = "print(sqlite3.connect('/var/lib/foyer/visits.sqlite').execute('SELECT count(*) FROM turns').fetchone()[0])"
    return int(kiosk.shell(f'{PYTHON} -c "import sqlite3; {count}"'))


def identity_of(kiosk):
    ledger = json.loads(kiosk.shell("cat /var/lib/foyer/ledger.json"))
    return ledger["kiosk_id"], ledger["signing_seed"], ledger["replacements"], ledger["serials"]["content"]


def overwrite(path, start, content):
    with path.open("r+b") as file:
        file.seek(start, os.SEEK_END if start < 0 else os.SEEK_SET)
        file.write(content)
    return path


@pytest.fixture(scope="module")
def releases(installer):
    return Releases(installer.folder)


@pytest.fixture(scope="module")
def site(installer, releases):
    site = Site(installer, releases)
    with site.power:
        yield site.put_in_service()


class TestBadUpdates:
    """Each leaves the kiosk running its old system, so they share one."""

    @pytest.fixture
    def kiosk(self, site):
        return site.kiosk

    def check_refused(self, kiosk, stick, cause):
        notice = kiosk.serve(stick)
        assert f"The system was not installed: {cause}" in notice and "restart" not in notice, kiosk.journal()
        assert boot_partition(kiosk.card, tryboot=True) == boot_partition(kiosk.card, tryboot=False) == 2
        stick.unlink()

    def check_undone(self, kiosk, site, stick, cause, capsys):
        """The same stick then brings the result home, and must not start a second trial."""
        turns = turns_in(kiosk)
        kiosk.plug_in(stick)
        assert kiosk.follow_restart() == 3
        assert kiosk.follow_restart() == 2
        kiosk.wait_until_ready()
        assert f"was undone: {cause}" in kiosk.faults()["system"]
        assert "has already tried" in kiosk.serve(stick)
        assert f"was undone: {cause}" in site.report_on(stick, capsys)
        site.check_nothing_is_lost(kiosk, site.releases.flashed, turns)

    def test_an_unsigned_one_is_refused(self, kiosk, site, releases):
        update = overwrite(releases.rubbish("90.1"), -60, bytes(50))
        self.check_refused(kiosk, site.stick_with(update), NOT_SIGNED)

    def test_one_that_a_stranger_signed_is_refused(self, kiosk, site, releases):
        update = releases.rubbish("90.2", key=releases.strangers_key())
        self.check_refused(kiosk, site.stick_with(update), NOT_SIGNED)

    def test_one_altered_before_the_venue_allowed_it_is_refused(self, kiosk, site, releases):
        update = overwrite(releases.rubbish("90.3"), 2**20 + 2**19, b"altered")
        self.check_refused(kiosk, site.stick_with(update), NOT_SIGNED)

    def test_one_altered_on_the_stick_is_refused(self, kiosk, site, releases):
        stick = site.stick_with(
            releases.rubbish("90.4"), spoil=lambda folder: overwrite(next(folder.rglob("files/*")), 999, b"altered")
        )
        self.check_refused(kiosk, stick, "the stick is damaged or has been altered")

    def test_an_older_one_is_refused(self, kiosk, site, releases):
        older = releases.flashed.split("+")[0] + "+20200101.0000"
        self.check_refused(kiosk, site.stick_with(releases.rubbish(older)), "it is not newer")

    def test_one_that_does_not_boot_is_undone(self, kiosk, site, releases, capsys):
        stick = site.stick_with(releases.rubbish("91", real_kernel=True))
        self.check_undone(kiosk, site, stick, "it did not start", capsys)

    def test_one_that_boots_and_cannot_answer_is_undone(self, kiosk, site, releases, capsys):
        deaf = {"foyer/audio/files.py": "_read = read_sound\nread_sound = lambda *file: _read(*file) * 0"}
        self.check_undone(kiosk, site, site.stick_with(releases.thin("92", deaf)), "it got its test question", capsys)

    def test_one_whose_foyer_crashes_is_undone(self, kiosk, site, releases, capsys):
        broken = {"foyer/__init__.py": "open('/var/lib/foyer/it-ran', 'w')\nimport a_library_that_was_left_out"}
        self.check_undone(kiosk, site, site.stick_with(releases.thin("93", broken)), "it did not start", capsys)
        assert "it-ran" in kiosk.shell("ls /var/lib/foyer")


@pytest.fixture(scope="module")
def good(site, releases):
    """One update of full size, to its end. Gives its stick, and the card as a cut would leave it at each stage."""
    kiosk, stick, cards = site.kiosk, site.stick_with(releases.whole("95")), {}
    turns = turns_in(kiosk)

    def cut(stage):
        cards[stage] = kiosk.card_if_cut(site.installer.folder / f"cut-{stage}.img"), turns

    def cut_in_the_middle(stage, image, partition):
        image, start = releases.image_of("95", image), extent(kiosk.card, PARTITIONS[partition])[0]
        early = read_bytes(image, 8 * 2**20, 2**16)
        assert any(early)
        wait_for(lambda: read_bytes(kiosk.card, start + 8 * 2**20, 2**16) == early, 0.02)
        cut(stage)
        assert read_bytes(cards[stage][0], start, image.stat().st_size) != image.read_bytes()

    with site.power:
        kiosk.slow_card_to(CARD_BYTES_A_SECOND)
        kiosk.watch_notices()
        kiosk.plug_in(stick)
        for stage, notice in (("copying", "Copying the system: 50%"), ("checking", "Installing the system")):
            kiosk.next_notice(notice)
            cut(stage)
        cut_in_the_middle("writing-the-root", "root.img", "root-b")
        cut_in_the_middle("writing-the-kernel", "boot.img", "boot-b")
        wait_for(lambda: boot_partition(kiosk.card, tryboot=True) == 3, 0.2)
        cut("installed")
        assert kiosk.follow_restart() == 3
        cut("restarting")

        kiosk.wait_until_ready()
        kiosk.wait_for_notice("Testing the new system")
        cut("self-test")
        wait_for(lambda: not kiosk.scene()["notice"], 3)
        assert holds(kiosk.ask(), site.installer.new_answer)
        before, turns = turns, turns_in(kiosk)
        assert turns > before and boot_partition(kiosk.card, tryboot=False) == 2
        cut("on-trial")
        selector = find_on_card(kiosk.card, b"[all]\ntryboot_a_b=1\nboot_partition=2")
        wait_for(lambda: b"partition=2" not in read_bytes(kiosk.card, selector, 64), 0.01)
        cut("keeping")
        wait_for(lambda: "kept" in kiosk.shell("cat /var/lib/foyer/system.json"))
        cut("kept")
        assert "already up to date" in kiosk.serve(stick)
        assert kiosk.shell("grep oom_kill /proc/vmstat") == "oom_kill 0"
    return stick, cards


def test_a_good_one_of_full_size_is_kept(site, good, capsys):
    """The last two power cuts show that it is what starts from then on."""
    assert "It runs system 95. System 95 was kept." in site.report_on(good[0], capsys)


@pytest.mark.parametrize("stage", STAGES)
def test_a_power_cut_loses_nothing(site, good, stage):
    (card, turns), reached = good[1][stage], STAGES.index(stage)
    is_kept, was_tried = reached >= STAGES.index("keeping"), reached >= STAGES.index("restarting")
    with site.installer.switch_on(card) as kiosk:
        site.check_nothing_is_lost(kiosk, "95" if is_kept else site.releases.flashed, turns)
        record = kiosk.shell("cat /var/lib/foyer/system.json")
        assert ('"version":"95"' in record) == was_tried  # or it is an earlier test's, or missing
        assert not was_tried or ('"kept"' if is_kept else '"undone"') in record
    card.unlink()
