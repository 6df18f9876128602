import pytest

from support.browser import visit
from support.screen_rig import Rig, write_silent_bundle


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
        page.wait_for_selector("#idea-list button", state="attached")
        yield page
