"""On real libasound's mixer, with controls named and scaled as cards' are."""

import pytest

from foyer.audio.sound_cards import CardChooser
from support.mixers import OFF, ON, Mixers
from support.sound_cards import FakeCard

ADAPTER = {
    "Speaker Playback Volume": (17, 37, -37, 0),
    "Speaker Playback Switch": OFF,
    "Mic Playback Volume": (16, 31, -23, 8),
    "Mic Playback Switch": ON,
    "Mic Capture Volume": (0, 40, -12, 28),
    "Mic Capture Switch": OFF,
    "Auto Gain Control": ON,
    "Bass Playback Volume": (5, 24, -12, 12),
}
AS_PLUGGED_IN = {name: control[0] for name, control in ADAPTER.items()}


@pytest.fixture
def mixers(tmp_path, alsa, monkeypatch):
    return Mixers(tmp_path, alsa, monkeypatch)


@pytest.mark.parametrize("wanted", ["auto", "usb-1-1", "plughw:CARD=Device,DEV=0"])
@pytest.mark.parametrize(
    ("part", "changes"),
    [
        ("speaker", {"Speaker Playback Volume": 37, "Speaker Playback Switch": 1, "Mic Playback Switch": 0}),
        ("microphone", {"Mic Capture Volume": 28, "Mic Capture Switch": 1}),
    ],
)
def test_a_card_is_opened_up_and_again_when_replugged(mixers, alsa, tmp_path, wanted, part, changes):
    chooser = CardChooser(part, wanted, tmp_path)
    for number in (1, 3):
        mixers.plug(number, FakeCard("Device", "Adapter", "1-1"), ADAPTER)
        chooser.choose()
        assert mixers.values(number) == AS_PLUGGED_IN | changes
        alsa.unplug(number)


@pytest.mark.parametrize(
    ("part", "name", "control", "expected"),
    [
        ("speaker", "PCM Playback Volume", (0, 106, -102, 4), 102),
        ("speaker", "Digital Playback Volume", (0, 127, -103, 24), 103),
        ("speaker", "PCM Playback Volume", (0, 50, -60, -10), 50),
        ("speaker", "PCM Playback Volume", (0, 100, 0, 1), 100),
        ("speaker", "Master Playback Volume", (3, 30, 0, 0), 30),
        ("speaker", "Pebble V3 Playback Volume", (3, 30, -30, 0), 30),
        ("microphone", "Capture Volume", (0, 100, 0, 0), 70),
        ("microphone", "Headset Capture Volume", (0, 100, -100, 0), 100),
        ("microphone", "Yeti Capture Volume", (0, 20, 0, 20), 14),
    ],
)
def test_levels_suit_the_controls_scale(mixers, tmp_path, part, name, control, expected):
    mixers.plug(0, FakeCard("Device", "Card", "1-1"), {name: control})
    CardChooser(part, "auto", tmp_path).choose()
    assert mixers.values(0) == {name: expected}


def test_a_card_whose_mixer_is_empty_or_gone_is_still_chosen(mixers, tmp_path):
    mixers.plug(0, FakeCard("Device", "Card", "1-1"), {})
    chooser = CardChooser("microphone", "auto", tmp_path)
    assert chooser.choose()[1] == "Card (usb-1-1)" and chooser.try_gain(50) is None
    (tmp_path / "mixers/0").rmdir()
    assert chooser.choose()[1] == "Card (usb-1-1)"
