"""Lives through a few days of a venue with 0.1.0: a laptop, two kiosks, two changes of key, and their sticks."""

import shutil
from dataclasses import replace
from datetime import timedelta
from unittest import mock

import numpy as np
import release
import time_machine
from foyer.answering.reply import Reply
from foyer.bundle import VENUE
from foyer.events import TurnFailed, TurnFinished, VisitorArrived, VisitorLeft
from foyer.hearing.heard import Heard, Hypothesis
from foyer.upkeep import board
from readings import LAST_BOOT, NOW, USB_CARDS, foyer, laptop_at, paths, plugged_in

from foyer.understanding.meaning import Candidate
from foyer_tools.building.writer import write_bundle
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.store import open_store
from museum import NAME, write_museum
from support.servicing import FakeKiosk, Pi
from support.studio import Client

BEGAN = NOW - timedelta(days=4)
DEVICE_FILE = """version = 1
name = "Lobby"
microphone = "Desk Mic"
speaker = "usb-1-1.2"
volume = 60
button_pin = 5
motion_pin = "none"
lamp_pin = 6
screens = 2
touch = false
"""
UNANSWERED = (
    "Can I get on the net?",
    "Is there a cloakroom?",
    "Où est le café, s'il vous plaît?",
    "Where's the bistro?",
    "What's 2 + 2?",
    "erm the the",
)


class Site:
    def __init__(self, stored):
        self.stored, self.now, self.kiosks = stored, BEGAN, []

    def live(self):
        stored = self.stored
        write_museum(stored / "venues/csv")
        models = {"classifier": "svm", "recogniser": "sphinx", "voice": "en_US-john-medium"}
        write_museum(stored / "venues/xlsx", xlsx=True, **models)
        self.bundle("flashed")
        foyer("key", "make", NAME)
        self.back_up("first.backup")
        lobby, cafe = self.kiosk("lobby", battery=True), self.kiosk("cafe", battery=False)
        self.visit(lobby, "Is the clock set?")

        first = self.stick("first", "--bundle", self.bundle("second"), "--clock", "--name-kiosks")
        lobby.plug(first)
        self.visit(lobby, *UNANSWERED)
        self.stick("revoked", "--bundle", stored / "bundles/flashed", "--rollback", *self.settings("volume = 1"))

        foyer("key", "replace", NAME)
        old_changes = ("--rollback", "--clock", *self.settings("volume = 2"))
        self.stick("stale", "--bundle", stored / "bundles/flashed", *old_changes)
        second = self.stick("second", "--bundle", self.bundle("third"), "--clock", *self.settings("volume = 40"))
        lobby.plug(second)
        self.misfortunes(cafe, second)
        foyer("stick", "read", second)
        self.teach()

        self.visit(lobby, "Do you sell stamps?")
        self.visit(cafe, "Is there cake?")
        returned = self.stick("returned")
        for kiosk in self.kiosks:
            kiosk.plug(returned)
        self.visit(lobby, "Is this still only on the kiosk?")

        foyer("key", "replace", NAME)
        changes = (*self.settings("volume = 70"), "--settings-for", "Lobby", self.settings("screens = 0")[1])
        self.stick("update", "--bundle", self.bundle("fourth"), "--clock", "--name-kiosks", *changes)
        self.stick("rollback", "--bundle", stored / "bundles/flashed", "--rollback")
        self.stick("for-another", "--bundle", stored / "bundles/fourth", "--only", "Café")
        self.back_up("latest.backup")

        self.device_state(lobby)
        lobby.upkeep.log.close()  # with no clean stop, so its update's trial counts a crash
        cafe.stop()
        for spent in (first, second, stored / "settings", *(stored / "bundles" / name for name in ("second", "third"))):
            shutil.rmtree(spent)

    def wait(self):
        """An hour passes everywhere."""
        self.now += timedelta(hours=1)
        self.traveller.move_to(self.now.timestamp())
        for kiosk in self.kiosks:
            kiosk.machine.wait(3600)

    def bundle(self, name):
        """With no models, so that it is small enough to commit."""
        self.wait()
        venue = release.read_venue(self.stored / "venues/csv")
        own = {table: getattr(venue, table) for table in ("answers", "examples")}
        own = {table: [row for row in rows if not (row.id or "").startswith("foyer.")] for table, rows in own.items()}
        with write_bundle(folder := self.stored / "bundles" / name) as writer:
            writer.write_json(VENUE, replace(venue, **own))
            writer.path("edition.txt").write_text(name)
        return folder

    def back_up(self, name):
        (file := self.stored / "backups" / name).parent.mkdir(exist_ok=True)
        file.with_suffix(".code").write_text(foyer("key", "backup", NAME, file).split()[-1] + "\n")

    def settings(self, text):
        (folder := self.stored / "settings").mkdir(exist_ok=True)
        (file := folder / f"{len(list(folder.iterdir()))}.toml").write_text(text)
        return "--settings", file

    def stick(self, name, *options):
        self.wait()
        (folder := self.stored / "sticks" / name).mkdir(parents=True)
        foyer("stick", "prepare", folder, *options)
        return folder

    def kiosk(self, card, battery):
        places, pi = paths(release, self.stored, card), Pi(battery)
        pi.boot_id = LAST_BOOT
        foyer("key", "public", NAME, places.key)
        self.kiosks.append(kiosk := FakeKiosk(places, pi).start())
        kiosk.answers = lambda notice: [release.Chose(notice.choices[0])]
        return kiosk

    def visit(self, kiosk, *unanswered):
        """A spoken turn that fills every field, typed ones, and one that failed."""
        self.wait()
        said, rivals = "where is the shop", (Candidate("where", 0.875), Candidate("hours", 0.125))
        sound = np.sin(np.arange(400, dtype=np.float32)) / 2
        readings = (Hypothesis(said, -1.5), Hypothesis("where is the ship", -4.0))
        heard = Heard("speech", readings, 0.9, "child", sound, {"hearing": 80.0})
        found = {"id": "where", "topic": "Finding", "slots": {"place": "Shop"}, "candidates": rivals}
        reply = Reply("answered", "Floor 2.", "Floor two.", "confident", said, confidence=0.875, **found)
        typed = (TurnFinished(Reply("unknown", "Sorry.", "Sorry.", "low-score", text), None) for text in unanswered)
        turns = (TurnFinished(reply, heard, {"reply": 12.0}), *typed, TurnFailed("KeyError"))
        for event in (VisitorArrived("button"), *turns, VisitorLeft()):
            kiosk.broker.publish(event)
        assert kiosk.upkeep.log.flush()

    def misfortunes(self, kiosk, stick):
        """It gives an update up, and its clock goes back."""
        kiosk.plug(stick)
        for _ in range(3):
            kiosk.upkeep.log.close()
            kiosk.start()
        kiosk.machine.now -= 7200
        kiosk.upkeep.clock.record()
        kiosk.machine.now += 7200
        assert set(kiosk.faults) == {"content", "clock"}, kiosk.faults

    def teach(self):
        with open_store(Keyring(), Keyring().find(None)) as store:
            turns = len(list(store.turns()))
        net, cloakroom, french, bistro, sums, garbled = UNANSWERED
        with release.open_studio(self.stored / "venues/csv") as server:
            call = Client(server.url).settle(turns)
            call.label(net, id="wifi", corrected="Can I get on the web?")
            call.label(cloakroom, new={"answer": "Coats go by the door.", "question": "Any lockers?", "topic": "Visit"})
            call("name", seen=call.seen(bistro), kind="place", name="Café", also_called="bistro")
            call.label(sums, "off topic")
            call("label", seen=[call.seen(french), call.seen(garbled)], verdict="garbled")

    def device_state(self, kiosk):
        data, file = kiosk.places.data, kiosk.places.key.with_name("device.toml")
        file.write_text(DEVICE_FILE)
        settings = release.SettingsStore(file, data)
        settings.change(kiosk.settings)
        settings.save()
        with plugged_in(release, self.stored / "sys", USB_CARDS[1:]):
            for part in ("microphone", "speaker"):
                release.sound_cards.CardChooser(part, "auto", data).choose()
        (sensor := self.stored / "sys/hwmon/0").mkdir(parents=True)
        (sensor / "name").write_text("rpi_volt")
        (sensor / "in0_lcrit_alarm").write_text("1")
        with mock.patch.object(board, "SYSFS", self.stored / "sys"):
            boot = board.Board(data, LAST_BOOT)
            for note in (boot.note_start, boot.note_ready, boot.check, boot.note_start, boot.note_start):
                note()
        shutil.rmtree(self.stored / "sys")


def live_through_rounds(stored):
    site = Site(stored)
    with laptop_at(stored / "laptop", BEGAN), time_machine.travel(BEGAN.timestamp(), tick=False) as site.traveller:
        site.live()
