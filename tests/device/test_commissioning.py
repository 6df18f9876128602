"""The kiosk's real sound threads, in a stand-in room: sockets that are empty, and microphones that hear speakers."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from foyer.audio import sound_cards
from foyer.audio.sound_cards import CardChooser
from foyer.core import events
from foyer.core.errors import FoyerError
from foyer.core.samples import RATE_HZ
from foyer.device import commissioning
from foyer.device.commissioning import Commissioning
from foyer.device.hardware import Hardware
from foyer.device.listener import Listener
from foyer.device.settings import SettingsStore
from foyer.device.sound_trial import SoundTrial
from foyer.turns.inbox import Cue, Inbox, RealClock
from foyer.turns.output import SpeechOutput
from support.loopback import loopback
from support.mixers import OFF, Mixers
from support.sound_cards import FakeAlsa, FakeCard
from support.waiting import wait_for


def card(name, port="", **more):
    return FakeCard(name, name, port, rate_hz=RATE_HZ, **more)


@pytest.fixture
def room(alsa, tmp_path, monkeypatch):
    """`paths` says how much of each speaker each microphone hears, by their ids. All hear noise of their own."""
    # The margins around the tone stay as they are: with less, a busy machine's pause loses it.
    for name, seconds in {"TONE_S": 0.3, "ANSWER_S": 0, "SPEAKING_S": 0.8}.items():
        monkeypatch.setattr(commissioning, name, seconds)
    room = SimpleNamespace(paths={}, talking_into=None, gain=lambda _: 1.0)
    open_pcm, random = alsa.PCM, np.random.default_rng(0)

    def hear(pcm, read):
        frames, _ = read()
        microphone, starts_at = pcm._card, pcm._position - frames / RATE_HZ
        sound = microphone.level * random.standard_normal(frames)
        if room.talking_into == microphone.id and starts_at % 0.4 < 0.2:
            sound *= 20
        for speaker in list(alsa.cards.values()):
            for at, piece in list(speaker.played):
                first = round((at + 0.02 - starts_at) * RATE_HZ)
                part = piece[max(-first, 0) : max(frames - first, 0)] / 32768
                sound[max(first, 0) :][: len(part)] += room.paths.get((speaker.id, microphone.id), 0) * part
        return frames, np.repeat((room.gain(microphone) * sound).clip(-1, 1) * (2**31 - 1), 2).astype("<i4").tobytes()

    def open_in_room(**options):
        pcm = open_pcm(**options)
        pcm.read = lambda read=pcm.read: hear(pcm, read)
        return pcm

    monkeypatch.setattr(alsa, "PCM", open_in_room)
    return room


@contextmanager
def kiosk_parts(data):
    (data / "device.toml").write_text('button_pin = "none"\nmotion_pin = "none"\nlamp_pin = "none"')
    inbox = Inbox(RealClock())
    with Hardware(SettingsStore(data / "device.toml", data), data, print, print) as hardware:
        hardware.microphone.start(inbox.hear)
        hardware.wait_until_tried()
        yield hardware, Listener(inbox, SpeechOutput(hardware.speaker), gives_way=True), inbox


def chosen(data):
    return [CardChooser(part, "auto", data).choose()[1] for part in ("microphone", "speaker")]


def test_empty_sockets_lose_to_the_pair_that_carries_the_tone_and_never_take_over(room, alsa, tmp_path, monkeypatch):
    mixers = Mixers(tmp_path, alsa, monkeypatch)
    muted = {"Mic Capture Volume": (0, 100, -20, 30), "Mic Capture Switch": OFF}
    alsa.plug(0, card("Adapter", "1-1", level=0.003))  # both its sockets are empty, and one leaks into the other
    mixers.plug(1, card("Mic", "1-2", streams="c", level=0.001), muted)
    alsa.plug(2, card("Headphones", streams="p"))
    room.paths = {("Adapter", "Adapter"): 0.03, ("Headphones", "Mic"): 1.2}

    def gain(microphone):
        if microphone.id != "Mic":
            return 1
        controls = mixers.values(1)
        return controls["Mic Capture Switch"] * 10 ** ((controls["Mic Capture Volume"] - 70) / 40)

    room.gain = gain
    assert chosen(tmp_path) == ["Adapter (usb-1-1)"] * 2
    with kiosk_parts(tmp_path) as (hardware, ears, _):
        finding = Commissioning(hardware, ears, None).run()
        assert (finding.status, finding.detail) == ("ok", "Mic (usb-1-2) goes with Headphones, at a gain of 55%")
        wait_for(lambda: hardware.speaker.description == "Headphones" and not hardware.faults)

    alsa.unplug(1)
    alsa.plug(1, alsa.unplug(0))
    with pytest.raises(FoyerError, match=r"Mic \(usb-1-2\) is not connected"):
        chosen(tmp_path)
    mixers.plug(0, card("Mic", "1-4", streams="c"), muted)
    assert chosen(tmp_path) == ["Mic (usb-1-4)", "Headphones"]
    assert mixers.values(0) == {"Mic Capture Volume": 55, "Mic Capture Switch": 1}


def test_a_kiosk_tries_by_itself_gives_way_to_a_visitor_and_says_when_nothing_is_heard(room, alsa, tmp_path):
    alsa.plug(0, card("Adapter", "1-1", level=0.0003))
    alsa.plug(1, card("Headphones", streams="p"))
    room.paths = {("Adapter", "Adapter"): 0.005}
    jobs = []
    with kiosk_parts(tmp_path) as (hardware, ears, inbox):
        trial = SoundTrial(hardware, ears, jobs.append)

        def run_trial():
            wait_for(lambda: trial.check() is None or jobs)
            jobs.pop()()
            wait_for(lambda: hardware.speaker.chooser.wanted == "auto")

        inbox.post(Cue(events.Pressed(), 0))
        run_trial()
        assert ears.wait(0, events.Pressed)
        run_trial()
        assert "empty socket" in wait_for(trial.check)[0].cause
        assert trial.check() and not jobs
        assert not json.loads((tmp_path / "speaker.json").read_text())["proven"]

        alsa.plug(2, card("Mic", "1-2", streams="c", level=0.001))
        alsa.unplug(1)
        room.paths["Adapter", "Mic"] = 0.3
        run_trial()
        assert trial.check() == trial.check() == [] and not jobs
    assert chosen(tmp_path) == ["Mic (usb-1-2)", "Adapter (usb-1-1)"]


@pytest.mark.parametrize(("talking_into", "speaker"), [("Phone", "Phone (usb-1-1)"), (None, "Headphones")])
def test_a_speakerphone_that_hides_its_echo_is_found_by_ear_and_voice(room, alsa, tmp_path, talking_into, speaker):
    alsa.plug(0, card("Phone", "1-1", level=0.003))
    alsa.plug(1, card("Headphones", streams="p"))
    room.paths = {("Headphones", "Phone"): 0.3}
    with kiosk_parts(tmp_path) as (hardware, ears, inbox):

        def technician(instruction):
            room.talking_into = talking_into if "count" in instruction else None
            if "Press" in instruction:
                inbox.post(Cue(events.Pressed(), 0))

        assert Commissioning(hardware, ears, technician).run().status == "ok"
    assert chosen(tmp_path) == ["Phone (usb-1-1)", speaker]


def test_of_twins_the_one_passed_over_never_stands_in_and_another_model_is_a_guess(alsa, tmp_path):
    alsa.plug(0, FakeCard("Device", "Adapter", "1-1"))
    alsa.plug(1, FakeCard("Device_1", "Adapter", "1-2"))
    chooser = CardChooser("speaker", "auto", tmp_path)
    assert chooser.settle(chooser.candidates()[1], None)
    assert chooser.choose()[1] == "Adapter (usb-1-2)" and not chooser.is_guessing
    assert [len(chooser.candidates(afresh=afresh)) for afresh in (True, False)] == [2, 1]
    proven = alsa.unplug(1)
    assert chooser.is_missing
    alsa.plug(1, FakeCard("Pebble", "Pebble", "1-3"))
    assert chooser.choose()[1] == "Pebble (usb-1-3)" and chooser.is_guessing
    alsa.plug(2, proven)
    assert chosen(tmp_path)[1] == "Adapter (usb-1-2)"


def test_on_real_libasound_the_speaker_in_the_hall_is_found(tmp_path, monkeypatch):
    cards = FakeAlsa(tmp_path / "sys")  # for its folders alone; each card's id is a device of the sound server's
    cards.plug(0, FakeCard("speaker", "Empty socket", "1-1", streams="p"))
    cards.plug(1, FakeCard("hall", "Loudspeaker", "1-2", streams="p"))
    cards.plug(2, FakeCard("hall.monitor", "Mic", "1-3", streams="c"))
    cards.plug(3, FakeCard("vc4hdmi0", streams="p"))
    monkeypatch.setattr(sound_cards, "SYSFS", cards.sysfs)
    monkeypatch.setattr(sound_cards, "_default_is_configured", lambda: False)
    with loopback(record=False) as air:
        (tmp_path / "asoundrc").write_text(
            "pcm.plughw { @args [ CARD DEV ] @args.CARD.type string @args.DEV.type integer\n"
            f'  type pulse server "{air._server}" device $CARD }}\n'
        )
        monkeypatch.setenv("PULSE_COOKIE", air.environment["PULSE_COOKIE"])
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "asoundrc"))
        with kiosk_parts(tmp_path) as (hardware, ears, _):
            assert Commissioning(hardware, ears, None).run().status == "ok"
    assert chosen(tmp_path) == ["Mic (usb-1-3)", "Loudspeaker (usb-1-2)"]
