import numpy as np
import pytest

from foyer.core.bundle import Bundle
from support.hall import UnhurriedPipeline
from support.rooms import ECHO_LEVEL, loudness


@pytest.fixture(scope="session")
def pipeline(starter_bundle):
    return UnhurriedPipeline(Bundle(starter_bundle))


@pytest.fixture(scope="session")
def ask(visitor_voice):
    """A question with no silence before it."""
    return lambda text: (sound := visitor_voice(text))[np.argmax(np.abs(sound) > 0.005) :]


@pytest.fixture(scope="session")
def say(ask):
    """A question with no silence round it, about as loud as an answer's echo in a `Room`."""

    def trimmed(text):
        sound = ask(text)
        return sound[: np.flatnonzero(np.abs(sound) > 0.01)[-1]] * np.float32(ECHO_LEVEL / loudness(sound))

    return trimmed
