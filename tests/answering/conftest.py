from dataclasses import replace

import pytest

from support.conversation import BATHS, bundle_of


@pytest.fixture(scope="session")
def baths(tmp_path_factory):
    return bundle_of(BATHS, tmp_path_factory.mktemp("baths") / "bundle")


@pytest.fixture
def baths_with(tmp_path):
    """The baths, with some tables replaced."""
    return lambda **tables: bundle_of(replace(BATHS, **tables), tmp_path / "bundle")
