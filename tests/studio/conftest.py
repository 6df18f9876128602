from contextlib import ExitStack

import pytest

from foyer_tools.studio.api import open_studio
from support.studio import Client, museum


@pytest.fixture
def venue(tmp_path, monkeypatch):
    monkeypatch.setenv("FOYER_HOME", str(tmp_path / "laptop"))
    monkeypatch.setattr("foyer_tools.studio.builds.cache_folder", lambda: tmp_path / "cache")
    return museum(tmp_path / "venue")


@pytest.fixture
def start(venue):
    """Opens the studio, closing any earlier one, and waits until it has read that many turns."""
    with ExitStack() as stack:

        def start(turns=0, **options):
            stack.close()
            return Client(stack.enter_context(open_studio(venue, **options)).url).settle(turns)

        yield start
