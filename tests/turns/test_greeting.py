from datetime import UTC, datetime, time

import pytest

from foyer.core.venue import Settings
from foyer.turns import greeting
from support.english import ENGLISH


def test_the_greeter_is_silent_by_default_and_otherwise_rests_between_greetings():
    clock, noon = [0.0], datetime(2027, 3, 1, 12, tzinfo=UTC)
    assert greeting.Greeter(Settings(), ENGLISH.wording).greeting(noon) is None
    greeter = greeting.Greeter(Settings(speak_when_idle=True), ENGLISH.wording, lambda: clock[0])
    first = greeter.greeting(noon)
    assert "Pip" in first
    clock[0] = greeting.GREETING_GAP_S - 1
    assert greeter.greeting(noon) is None
    clock[0] += 1
    assert greeter.greeting(noon) not in {None, first}


@pytest.mark.parametrize(
    ("quiet", "hour_in_tokyo", "speaks"),
    [((22, 8), 23, False), ((22, 8), 7, False), ((22, 8), 8, True), ((13, 15), 14, False), ((13, 15), 15, True)],
)
def test_the_greeter_keeps_quiet_hours_in_the_venues_zone(quiet, hour_in_tokyo, speaks):
    settings = Settings(speak_when_idle=True, timezone="Asia/Tokyo", quiet_hours=tuple(map(time, quiet)))
    assert greeting.Greeter(settings, ENGLISH.wording).greeting(None) is None  # it might be a quiet hour
    now = datetime(2027, 3, 1, (hour_in_tokyo - 9) % 24, tzinfo=UTC)
    assert (greeting.Greeter(settings, ENGLISH.wording).greeting(now) is not None) == speaks
