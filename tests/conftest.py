import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def starter_bundle(tmp_path_factory):
    """The starter venue, built with default settings. FOYER_TEST_BUNDLE names one that is built already."""
    if built := os.environ.get("FOYER_TEST_BUNDLE"):
        return Path(built)
    from foyer_tools.cli import main

    folder = tmp_path_factory.mktemp("starter")
    assert main(["new", str(folder / "venue")]) == 0
    assert main(["build", str(folder / "venue"), "-o", str(folder / "bundle")]) == 0
    return folder / "bundle"


@pytest.fixture(scope="session")
def visitor_voice():
    """Speaks a question in a voice that builds do not use."""
    from foyer_models.simulation.visitor import SyntheticVisitor

    return cache(SyntheticVisitor("en_US-john-medium").say)


@pytest.fixture(scope="session")
def starter_pipeline(starter_bundle):
    from foyer.app.pipeline import Pipeline
    from foyer.core.bundle import Bundle

    return Pipeline(Bundle(starter_bundle))


@pytest.fixture(scope="session")
def microphone_file(tmp_path_factory):
    """What the browser's microphone hears, once, from the moment that a page opens it."""
    return tmp_path_factory.mktemp("microphone") / "question.wav"


@pytest.fixture(scope="session")
def browser(microphone_file):
    from support.browser import chromium

    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={microphone_file}%noloop"]
    with chromium(*fake) as browser:
        yield browser


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    from foyer.audio import devices, sound_cards
    from support.sound_cards import FakeAlsa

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


@pytest.fixture
def site(tmp_path, monkeypatch):
    from support.servicing import open_site

    with open_site(tmp_path, monkeypatch) as site:
        yield site
