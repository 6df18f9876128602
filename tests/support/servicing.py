"""A laptop and kiosks in a temporary folder. Only the hardware, the models and the person are stand-ins."""

import time
from contextlib import contextmanager
from dataclasses import replace

import msgspec

from foyer.core.bundle import MANIFEST, VENUE, Bundle
from foyer.core.errors import FoyerError
from foyer.core.events import Broker, Notice, TurnFinished, VisitorArrived, VisitorLeft
from foyer.core.heard import Heard, Hypothesis
from foyer.core.reply import Reply
from foyer.core.venue import Answer, Kiosk, Settings, Venue
from foyer.device.settings import check_settings
from foyer.device.system import System
from foyer.servicing.paths import KioskPaths
from foyer.servicing.servicer import Servicer
from foyer.servicing.state import KioskState
from foyer_tools.building.writer import write_bundle
from foyer_tools.cli import main
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.store import open_store

NAME = "Harbour Museum"


def small_bundle(folder, answer, name=NAME, files=None, **settings):
    """A real bundle with no models, whose one answer tells it from others."""
    venue = Venue(Settings(name=name, **settings), (Answer("a", answer),), (), kiosks=(Kiosk("Lobby"), Kiosk("Café")))
    with write_bundle(folder) as writer:
        writer.write_json(VENUE, venue)
        for file, content in ({"models/same.bin": b"weights" * 999} | (files or {})).items():
            writer.path(file).write_bytes(content)
    return folder


def edit_manifest(folder, **changes):
    (folder / MANIFEST).write_bytes(msgspec.json.encode(replace(Bundle(folder).manifest, **changes)))


def foyer(*words):
    return main([str(word) for word in words])


class Pi(System):
    """Its clocks move only when told to."""

    def __init__(self, battery=False):
        super().__init__()
        self.keeps_own_time = False
        self.boot_id = "boot"
        self.now, self.running = time.time(), 0.0
        self.has_battery, self.battery = battery, None

    def system_time(self):
        return self.now

    def running_time(self):
        return self.running

    def battery_time(self):
        return self.battery

    def set_time(self, seconds):
        self.now, self.battery = seconds, seconds if self.has_battery else None

    def wait(self, seconds):
        self.now += seconds
        self.running += seconds
        self.battery = self.battery and self.battery + seconds

    def power_cycle(self, off_s=0):
        self.boot_id, self.running = self.boot_id + "+", 0.0
        if self.battery:
            self.now = self.battery = self.battery + off_s


def refuse_marked(folder):
    if (folder / "fails-self-test").exists():
        raise FoyerError("it got its test question 1 wrong")


class FakeKiosk:
    """The host of a real servicer. `answers(notice)` plays the technician: it returns inputs to send."""

    def __init__(self, paths, system=None):
        self.paths, self.system = paths, system or Pi()
        self.settings, self.said, self.notices = {}, [], []
        self.answers = lambda notice: ()
        self.bundle = self.state = self.servicer = None
        self.attended = False
        self.holds_off = {}  # by notice: whether visitors were held off when it was last shown

    def start(self):
        self.broker = Broker()
        self.broker.subscribe(self._watch)
        self.state = KioskState(self.paths, self.broker, self.system)
        self.servicer = Servicer(self.state, self, self.broker, self._self_test)
        self.state.load_best(self.load)
        return self

    def stop(self):
        if self.state:
            self.servicer.close()
            self.state.__exit__()
        self.state = self.servicer = None

    def restart(self, off_s=0):
        self.stop()
        self.system.power_cycle(off_s)
        return self.start()

    def plug(self, stick):
        """Returns what it leaves on the screen."""
        self.servicer.service(stick)
        return self.notices[-1].text

    def visit(self, *questions, sound=None):
        self.broker.publish(VisitorArrived("button"))
        for question in questions:
            heard = Heard("speech", (Hypothesis(question, -1.0), Hypothesis(question + " please", -2.0)), sound=sound)
            reply = Reply("unknown", "Sorry.", "Sorry.", "low-score", heard=question)
            self.broker.publish(TurnFinished(reply, heard, {"reply": 12.0}))
        self.broker.publish(VisitorLeft())
        return self.state.log.flush()

    @property
    def answer(self):
        return self.bundle.venue.answers[0].text

    @property
    def faults(self):
        return {fault.part: fault.cause for fault in self.state.faults()}

    def _watch(self, event):
        if isinstance(event, Notice):
            self.holds_off[event.text] = self.attended
            self.notices.append(event)
            for given in self.answers(event) if event.choices else ():
                assert self.servicer.take(given)

    def _self_test(self, folder):
        assert self.bundle is None, "two bundles' models would not fit the memory limit"
        refuse_marked(folder)

    @property
    def name(self):
        return self.settings.get("name")

    @contextmanager
    def attend(self):
        self.attended = True
        yield
        self.attended = False

    def say(self, text):
        assert self.attended
        self.said.append(text)

    def unload(self):
        assert self.attended
        self.bundle = None

    def load(self, bundle):
        if "fails-to-load" in bundle:
            raise RuntimeError("bad model")
        self.bundle = bundle

    def apply_settings(self, text):
        self.settings |= check_settings(text)

    def health(self):
        return {"temperature_c": 51.5}


class Site:
    """One venue with its key made. Set FOYER_HOME first."""

    def __init__(self, folder, **settings):
        self.folder, self.kiosks, self._made = folder, [], 0
        self.flashed = small_bundle(folder / "flashed", "flashed", **settings)
        assert foyer("key", "make", self.flashed) == 0

    @property
    def key(self):
        return Keyring().find(NAME)

    def new_folder(self, kind):
        self._made += 1
        (folder := self.folder / f"{kind}-{self._made}").mkdir()
        return folder

    def bundle(self, answer, **options):
        return small_bundle(self.new_folder("bundle"), answer, **options)

    def kiosk(self, system=None, keyed=True):
        card = self.new_folder("card")
        assert foyer("key", "public", NAME, card / "boot/venue.pub") == 0
        (card / "sticks").mkdir()
        paths = KioskPaths(self.flashed, card / "data", card / "boot/venue.pub" if keyed else None, card / "sticks")
        self.kiosks.append(FakeKiosk(paths, system).start())
        return self.kiosks[-1]

    def stick(self, *options):
        stick = self.new_folder("stick")
        assert foyer("stick", "prepare", stick, "--venue", NAME, *options) == 0
        return stick

    def on(self, stick):
        return stick / "foyer" / self.key.id

    def store(self):
        return open_store(Keyring(), self.key)

    def collect(self, kiosk):
        """Takes a stick to the kiosk and back, and returns all the turns that the laptop then has."""
        kiosk.plug(stick := self.stick())
        assert foyer("stick", "read", stick) == 0
        with self.store() as store:
            return list(store.turns())

    def close(self):
        for kiosk in self.kiosks:
            kiosk.stop()


@contextmanager
def open_site(folder, monkeypatch, **settings):
    monkeypatch.setenv("FOYER_HOME", str(folder / "laptop"))
    monkeypatch.setattr("foyer.servicing.technician.BUTTON_PAUSE_S", 0)
    monkeypatch.setattr("foyer.servicing.technician.TOUCH_PAUSE_S", 0)
    monkeypatch.setattr("foyer.servicing.servicer.LOOK_EVERY_S", 0.02)
    site = Site(folder, **settings)
    try:
        yield site
    finally:
        site.close()


def heard(turns):
    return [turn.words and turn.words.heard for turn in turns]


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
