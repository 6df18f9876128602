import pytest

from support.browser import chromium, visit
from support.screen_rig import Rig, write_silent_bundle


@pytest.fixture(scope="session")
def microphone_file(tmp_path_factory):
    """What the browser's microphone hears, once, from the moment that a page opens it."""
    return tmp_path_factory.mktemp("microphone") / "question.wav"


@pytest.fixture(scope="session")
def browser(microphone_file):
    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={microphone_file}%noloop"]
    with chromium(*fake) as browser:
        yield browser


@pytest.fixture(scope="session")
def silent_bundle(tmp_path_factory):
    return write_silent_bundle(tmp_path_factory.mktemp("screen") / "bundle")


@pytest.fixture
def rig(silent_bundle):
    with Rig(silent_bundle) as rig:
        yield rig


@pytest.fixture
def page(browser, rig):
    with visit(browser, rig.url) as page:
        page.wait_for_selector("#idea-list button")
        yield page
