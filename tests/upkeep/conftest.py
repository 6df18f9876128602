import pytest

from support.servicing import open_site


@pytest.fixture
def site(tmp_path, monkeypatch):
    with open_site(tmp_path, monkeypatch) as site:
        yield site
