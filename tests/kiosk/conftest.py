import pytest

from foyer.audio import devices, sound_cards
from support.sound_cards import FakeAlsa


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    fake = FakeAlsa(tmp_path / "sys")
    monkeypatch.setattr(devices, "_alsa", lambda: fake)
    monkeypatch.setattr(devices, "RETRY_S", 0.02)
    monkeypatch.setattr(sound_cards, "SYSFS", fake.sysfs)
    monkeypatch.setattr(sound_cards, "_default_is_configured", lambda: False)
    return fake


@pytest.fixture
def pins(monkeypatch):
    from gpiozero import Device
    from gpiozero.pins.mock import MockFactory

    factory = MockFactory()
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory
    factory.close()
