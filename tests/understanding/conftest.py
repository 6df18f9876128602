from pathlib import Path

import pytest

from foyer.app.commands.ask import clock_at
from foyer.app.pipeline import Pipeline
from foyer_tools.evaluation.calibration import understanding_only
from foyer_tools.venue_reader import read_venue


@pytest.fixture(scope="session")
def hospital_venue():
    """Model-written."""
    return read_venue(Path(__file__).with_name("hospital"))


@pytest.fixture(scope="session")
def hospital_bundle(hospital_venue, tmp_path_factory):
    return understanding_only(hospital_venue, tmp_path_factory.mktemp("hospital") / "bundle")


@pytest.fixture(scope="session")
def hospital(hospital_bundle):
    return Pipeline(hospital_bundle, clock_at(hospital_bundle, "2027-01-04T14:10"))
