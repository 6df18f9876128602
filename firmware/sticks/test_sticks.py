"""Linux's own FAT and exFAT drivers under the real servicing code. `make stick-test` runs these in a guest."""

import errno
import os
import pwd
import random
import re
import threading
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from usb_stick import FORMATTERS, STICKS, Monitor, Stick

from foyer.core.bundle import Bundle
from foyer.core.events import Notice
from foyer.core.files import sync_file
from foyer.servicing import log_export
from support.servicing import foyer, heard, open_site
from support.waiting import wait_for

MODEL = random.Random(0).randbytes(1_200_000)  # more than one block
QUESTIONS = [f"question {number} " + "and so on " * 1000 for number in range(8)]
PHOTO = random.Random(1).randbytes(50_000)
# Space that no file owns, and the mark of a stick that was not ejected, do no harm.
HARM = re.compile(r"Contains a free cluster|share clusters|File size is|ERROR")


class Trip:
    """A kiosk with visits in its log, and a stick that has an update for it and a file of its owner's."""

    def __init__(self, site, stick, capsys):
        self.site, self.stick, self._capsys = site, stick, capsys
        self.kiosk, self.asked_elsewhere = site.kiosk(), []
        self.kiosk.paths = replace(self.kiosk.paths, sticks=STICKS)
        self.kiosk.restart().visit(*QUESTIONS)
        self.update = site.bundle("updated", files={"models/large.bin": MODEL})
        with stick.in_laptop() as folder:
            (folder / "photo.jpg").write_bytes(PHOTO)
            assert foyer("stick", "prepare", folder, "--bundle", self.update) == 0

    def serve(self, locked=False):
        """Takes the stick to the kiosk, which finds it by itself. Returns what is on the screen at the end."""
        kiosk = self.kiosk
        kiosk.said.clear()
        with self.stick.in_kiosk(locked):
            kiosk.servicer.start()
            wait_for(lambda: kiosk.said and not kiosk.attended)
            kiosk.servicer.close()
        screen = kiosk.notices[-1].text
        kiosk.restart()
        return screen

    def call_at_another_kiosk(self):
        other, self.asked_elsewhere = self.site.kiosk(), ["asked elsewhere"]
        other.visit(*self.asked_elsewhere)
        with self.stick.in_kiosk() as folder:
            other.plug(folder)

    def on_laptop(self, *words, locked=False):
        """The exit status of `foyer stick`, and all that it printed."""
        self._capsys.readouterr()
        with self.stick.in_laptop(locked) as folder:
            status = foyer("stick", words[0], folder, *words[1:])
            assert (folder / "photo.jpg").read_bytes() == PHOTO
        return status, "".join(self._capsys.readouterr())

    def collected(self):
        """This kiosk's questions on the laptop. Another's must all be there."""
        with self.site.store() as store:
            questions = heard(store.turns())
        assert [question for question in questions if question not in QUESTIONS] == self.asked_elsewhere
        return [question for question in questions if question in QUESTIONS]

    def assert_kiosk_is_whole(self, answer):
        assert self.kiosk.answer == answer
        Bundle(self.kiosk.bundle.folder)
        assert not {"content", "log", "data"} & self.kiosk.faults.keys()
        with closing(self.kiosk.state.log.open_to_read()) as log:
            assert len(list(log.turns(0))) == len(QUESTIONS)

    def assert_laptop_is_not_misled(self):
        status, printed = self.on_laptop("read")
        turns = self.collected()
        assert turns == QUESTIONS[: len(turns)]
        if turns != QUESTIONS:
            is_named = self.kiosk.state.trust.kiosk_id in printed
            assert (status, "cut short" in printed) == (int(is_named), is_named), printed
            assert printed.count("has its log up to") == len(self.asked_elsewhere), printed

    def assert_next_try_succeeds(self):
        screen = self.serve()
        assert "log and the health report are on the stick" in screen and " not " not in screen
        self.assert_kiosk_is_whole("updated")
        status, printed = self.on_laptop("read")
        assert status == 0, printed
        assert self.collected() == QUESTIONS
        assert self.on_laptop("prepare", "--bundle", self.update)[0] == 0


@pytest.fixture(scope="session")
def monitor():
    return Monitor()


@pytest.fixture(params=FORMATTERS)
def trip(request, monitor, tmp_path, monkeypatch, capsys):
    with open_site(tmp_path, monkeypatch) as site:
        monkeypatch.setattr("foyer.servicing.servicer.LOOK_EVERY_S", 1.0)
        monkeypatch.setattr(log_export, "BATCH_BYTES", 50_000)
        yield Trip(site, Stick(monitor, request.param), capsys)


def fill(path):
    with pytest.raises(OSError) as refusal, path.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**20))
    assert refusal.value.errno == errno.ENOSPC


def assert_told_of_the_pull(trip, screen):
    assert "pulled out" in screen and "Plug the stick in again" in screen
    for untrue in ("altered", "read-only", "can pull", "Finished"):
        assert untrue not in " ".join([screen, *trip.kiosk.said])


def test_an_ordinary_round(trip):
    trip.assert_next_try_succeeds()
    with trip.stick.in_kiosk() as folder:
        status = (folder / "photo.jpg").stat()
    assert (status.st_uid, status.st_mode & 0o777) == (pwd.getpwnam("foyer").pw_uid, 0o600)


def test_a_full_stick(trip):
    with trip.stick.in_laptop() as folder:
        fill(film := folder / "film.mp4")
        os.truncate(film, film.stat().st_size - 100_000)  # so that the log starts, and does not fit
    status, printed = trip.on_laptop("prepare", "--bundle", trip.site.bundle("another"))
    assert status == 1 and "the stick is full" in printed
    assert "no room left" in trip.serve()
    trip.assert_kiosk_is_whole("updated")
    trip.assert_laptop_is_not_misled()
    with trip.stick.in_laptop() as folder:
        (folder / "film.mp4").unlink()
    trip.assert_next_try_succeeds()


def test_a_write_protected_stick(trip):
    status, printed = trip.on_laptop("prepare", "--bundle", trip.site.bundle("another"), locked=True)
    assert status == 1 and "the stick is read-only" in printed
    assert "read-only" in trip.serve(locked=True)
    trip.assert_kiosk_is_whole("updated")
    trip.assert_laptop_is_not_misled()
    trip.assert_next_try_succeeds()


@pytest.mark.parametrize(
    ("moment", "unmounted"),
    [("Copying the update.", False), ("Copying the update: 0%", True)],
    ids=["checking", "copying"],
)
def test_pulled_out_during_an_update(trip, moment, unmounted):
    def pull(event):
        if event == Notice(moment):
            trip.stick.pull_out()
            if unmounted:
                trip.stick.stop_unit()

    trip.kiosk.broker.subscribe(pull)
    assert_told_of_the_pull(trip, trip.serve())
    trip.assert_kiosk_is_whole("flashed")
    trip.assert_laptop_is_not_misled()
    trip.assert_next_try_succeeds()


def pull_in_mid_write(stick, file):
    def pull():
        wait_for(lambda: stick.bytes_written() > 100_000)
        stick.pull_out()

    stick.slow_down(200_000)
    (puller := threading.Thread(target=pull)).start()
    try:
        sync_file(file)
    finally:
        puller.join()


def pull_with_half_on_the_stick(stick, file):
    """As when a long log has taken long enough for the kernel to write some of it unasked."""
    file.truncate(file.tell() // 2)
    os.sync()
    stick.pull_out()


def pull_once_renamed(stick, file):
    if not str(file.name).endswith(".part"):
        stick.pull_out()
    sync_file(file)


@pytest.mark.parametrize("sync", [pull_in_mid_write, pull_with_half_on_the_stick, pull_once_renamed])
def test_pulled_out_during_log_collection(trip, monkeypatch, sync):
    trip.call_at_another_kiosk()
    with monkeypatch.context() as patch:
        patch.setattr(log_export, "sync_file", partial(sync, trip.stick))
        assert_told_of_the_pull(trip, trip.serve())
    trip.assert_kiosk_is_whole("updated")
    trip.assert_laptop_is_not_misled()
    trip.assert_next_try_succeeds()


def test_a_pull_after_any_write_leaves_no_file_in_space_that_is_marked_free(trip, tmp_path):
    with trip.stick.in_kiosk(recorded=True) as folder:
        assert "are on the stick" in trip.kiosk.plug(folder)
    reports = list(trip.stick.checks_after_each_write(tmp_path / "copy.img"))
    assert len(reports) > 3 and all(re.search(r"\d+ files|files \d+", report) for report in reports), reports
    assert [report for report in reports if HARM.search(report)] == []
