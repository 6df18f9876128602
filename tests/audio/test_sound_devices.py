import sys
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest

from foyer.audio import capture, devices, playback, sound_cards
from foyer.audio.capture import AlsaMicrophone
from foyer.audio.playback import AlsaSpeaker
from foyer.audio.sound_cards import CardChooser
from foyer.core.errors import FoyerError
from support.sound_cards import FakeCard
from support.waiting import wait_for


def usb(port="1-1.2", id="Device", name="USB Microphone", **more):
    return FakeCard(id, name, port, **more)


@contextmanager
def opened(kind, data, wanted="auto"):
    device = kind(CardChooser("microphone" if kind is AlsaMicrophone else "speaker", wanted, data))
    device.open()
    try:
        yield device
    finally:
        device.close()


def delivers(microphone):
    periods = []
    microphone.start(periods.append)
    return wait_for(lambda: periods)


@pytest.mark.parametrize("wanted", ["auto", "usb-1-1.2"])
def test_the_same_card_is_chosen_after_numbers_and_ids_swap(alsa, tmp_path, wanted):
    alsa.plug(0, usb("1-1.2", "Device"))
    alsa.plug(1, usb("1-1.4", "Device_1"))
    assert CardChooser("microphone", wanted, tmp_path).choose()[0] == "plughw:CARD=Device,DEV=0"
    alsa.unplug(0), alsa.unplug(1)
    alsa.plug(0, usb("1-1.4", "Device"))
    alsa.plug(1, usb("1-1.2", "Device_1"))
    assert CardChooser("microphone", wanted, tmp_path).choose()[0] == "plughw:CARD=Device_1,DEV=0"


def test_a_lost_speaker_is_named_rather_than_replaced_by_an_empty_socket(alsa, tmp_path):
    alsa.plug(0, FakeCard("Headphones", streams="p"))
    alsa.plug(1, usb(name="Pebble"))
    assert CardChooser("speaker", "auto", tmp_path).choose()[1] == "Pebble (usb-1-1.2)"
    alsa.unplug(1)
    with pytest.raises(FoyerError, match=r"Pebble \(usb-1-1.2\) is not connected"):
        CardChooser("speaker", "auto", tmp_path).choose()
    alsa.plug(1, usb("1-1.3", name="Replacement"))
    assert CardChooser("speaker", "auto", tmp_path).choose()[1] == "Replacement (usb-1-1.3)"


def test_a_monitors_card_that_went_is_a_named_fault(alsa, tmp_path):
    alsa.plug(0, FakeCard("Headphones", streams="p"))
    with opened(AlsaSpeaker, tmp_path, "vc4hdmi0") as speaker:
        assert "vc4hdmi0 is missing" in wait_for(lambda: speaker.fault).cause
        alsa.plug(1, FakeCard("vc4hdmi0", streams="p"))
        wait_for(lambda: speaker.fault is None)


def test_alsas_default_is_used_with_no_card_or_when_someone_has_configured_it(alsa, tmp_path, monkeypatch):
    assert CardChooser("microphone", "auto", tmp_path).choose()[0] == "default"
    alsa.plug(0, usb())
    monkeypatch.undo()
    monkeypatch.setattr(sound_cards, "SYSFS", alsa.sysfs)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "asoundrc"))
    assert CardChooser("microphone", "auto", tmp_path).choose()[0] == "default"


def test_a_pulled_microphone_is_a_fault_and_returns_under_a_new_number(alsa, tmp_path):
    alsa.plug(1, usb())
    with opened(AlsaMicrophone, tmp_path) as microphone:
        delivers(microphone)
        alsa.unplug(1)
        assert "USB Microphone" in wait_for(lambda: microphone.fault).cause
        assert not microphone.needs_restart
        alsa.plug(3, usb())
        wait_for(lambda: microphone.fault is None)
        delivers(microphone)


@pytest.mark.parametrize("kind", [AlsaMicrophone, AlsaSpeaker])
def test_absent_then_busy_then_free(alsa, tmp_path, kind):
    with opened(kind, tmp_path) as device:
        assert "missing" in wait_for(lambda: device.fault).cause
        card = alsa.plug(0, usb(busy=True))
        wait_for(lambda: "in use by another program" in device.fault.cause)
        assert not device.needs_restart
        card.busy = False
        wait_for(lambda: device.fault is None)


@pytest.mark.parametrize("kind", [AlsaMicrophone, AlsaSpeaker])
def test_a_stall_is_noticed_reopened_and_then_escalated(alsa, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(capture, "STALL_S", 0.05)
    monkeypatch.setattr(playback, "STALL_S", 0.05)
    card = alsa.plug(0, usb())
    with opened(kind, tmp_path) as device:
        wait_for(lambda: device.tried.is_set() and device.fault is None)
        card.stalled = True
        wait_for(lambda: device.needs_restart)
        assert "has stopped" in device.fault.cause
        assert card.opened >= 3
    with opened(kind, tmp_path) as after_the_restart:
        opened_before = card.opened
        wait_for(lambda: card.opened > opened_before + 4)
        assert after_the_restart.fault and not after_the_restart.needs_restart


def test_a_call_that_never_returns_is_escalated(alsa, tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "THREAD_STUCK_S", 0.1)
    release = threading.Event()
    alsa.plug(0, usb())
    with opened(AlsaMicrophone, tmp_path) as microphone:
        microphone.start(lambda _: release.wait())
        wait_for(lambda: microphone.needs_restart and "does not respond" in microphone.fault.cause)
        release.set()


def test_only_zeros_are_noticed_reopened_and_then_a_fault(alsa, tmp_path, monkeypatch):
    monkeypatch.setattr(capture, "FLAT_S", 0.05)
    card = alsa.plug(0, usb(level=0))
    with opened(AlsaMicrophone, tmp_path) as microphone:
        assert "only silence" in wait_for(lambda: microphone.fault).cause
        assert card.opened >= 3
        card.level = 0.01
        wait_for(lambda: microphone.fault is None)


def test_a_microphone_that_keeps_clipping_is_a_fault(alsa, tmp_path, monkeypatch):
    monkeypatch.setattr(capture, "LEVELS_KEPT", 10)
    alsa.plug(0, usb(level=2))
    with opened(AlsaMicrophone, tmp_path) as microphone:
        assert "too loud" in wait_for(lambda: microphone.fault).cause
        assert microphone.levels()["loudest_peak_db"] == 0


def test_a_format_that_cannot_be_read_is_a_fault(alsa, tmp_path):
    alsa.plug(0, usb(format="S24_3LE"))
    with opened(AlsaMicrophone, tmp_path) as microphone:
        assert "S24_3LE" in wait_for(lambda: microphone.fault).cause


def test_a_monitor_that_sleeps_and_lags_plays_a_short_answer_whole(alsa, tmp_path):
    monitor = alsa.plug(0, FakeCard("vc4hdmi0", streams="p", waking_s=1.5, lag_s=0.5))
    answer = np.arange(100, 5100, dtype=np.int16)
    with opened(AlsaSpeaker, tmp_path) as speaker:
        speaker.tried.wait()
        speaker.play(answer, playback.RATE_HZ)  # while it is still waking
        starts_at = speaker.play(answer[:1] * 0, playback.RATE_HZ)
        wait_for(lambda: time.monotonic() > starts_at + 1.2)  # long enough for a silent monitor to sleep
        speaker.play(answer, playback.RATE_HZ)
        wait_for(lambda: len(sounded(monitor)) >= 2 * len(answer))
        assert np.array_equal(sounded(monitor), np.tile(answer, 2))
        assert monitor.opened == 1


def sounded(card):
    samples = np.concatenate([piece for _, piece in list(card.played)])
    return samples[np.abs(samples) > 1]


def test_stopping_drops_what_is_queued_and_the_next_sound_starts_at_once(alsa, tmp_path):
    card = alsa.plug(0, usb())
    with opened(AlsaSpeaker, tmp_path) as speaker:
        speaker.tried.wait()
        speaker.play(np.full(60 * playback.RATE_HZ, 500, np.int16), playback.RATE_HZ)
        wait_for(lambda: len(sounded(card)))
        speaker.stop()
        assert speaker.play(np.full(1000, 900, np.int16), playback.RATE_HZ) <= time.monotonic()
        wait_for(lambda: 900 in sounded(card))
        assert list(sounded(card)[-1000:]) == [900] * 1000


def test_a_card_with_one_rate_and_width_gets_sound_in_those(alsa, tmp_path):
    card = alsa.plug(0, usb(rate_hz=48_000, format="S32_LE"))
    with opened(AlsaSpeaker, tmp_path) as speaker:
        speaker.tried.wait()
        speaker.play(np.full(1600, 1000, np.int16), 16_000)
        wait_for(lambda: np.sum(np.abs(sounded(card) / 65536 - 1000) < 5) == 4800)


def test_without_the_device_extra_the_fault_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "alsaaudio", None)
    devices._alsa.cache_clear()
    with opened(AlsaMicrophone, tmp_path) as microphone:
        assert "[device]" in wait_for(lambda: microphone.fault).remedy
        assert not microphone.needs_restart and not devices.has_sound_card()


def test_with_no_speaker_time_is_still_kept(alsa, tmp_path):
    with opened(AlsaSpeaker, tmp_path) as speaker:
        first = speaker.play(np.zeros(16_000 * 100, np.int16), 16_000)
        assert speaker.play(np.zeros(16_000, np.int16), 16_000) == pytest.approx(first + 100)
