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
