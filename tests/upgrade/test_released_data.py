"""What 0.1.0 stored opens, whole, in today's code. README.md says where the data comes from."""

import json
import os
from pathlib import Path

import pytest

from upgrade import readings, today

FULL = os.environ.get("FOYER_RELEASED_DATA")
STORED = Path(FULL) if FULL else Path(__file__).with_name("stored")
CASES = readings.QUICK + (readings.WITH_MODELS if FULL else ())


def differences(released, now, place=""):
    """Today's code may read more fields than the release did, but it may not lose or change one."""
    if released and isinstance(released, dict) and isinstance(now, dict):
        for name, value in released.items():
            if name in now:
                yield from differences(value, now[name], f"{place}.{name}")
            else:
                yield f"{place}.{name}: was {value!r}, and is lost"
    elif isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        for number, pair in enumerate(zip(released, now, strict=True)):
            yield from differences(*pair, f"{place}[{number}]")
    elif released != now:
        yield f"{place}: was {released!r}, and is {now!r}"


@pytest.mark.parametrize("case", CASES, ids=lambda case: readings.title(*case))
def test_today_reads_what_the_release_read(case, tmp_path):
    reading, *arguments = case
    released = json.loads((STORED / "read" / f"{readings.title(*case)}.json").read_bytes())
    found = list(differences(released, readings.take(reading, today, STORED, tmp_path, *arguments)))
    assert not found, "\n".join(found)


def test_a_lost_field_row_or_value_is_a_difference_and_a_new_field_is_not():
    released = {"turns": [{"id": "a", "at": None}]}
    assert not list(differences(released, {"turns": [{"id": "a", "at": None, "language": "en"}]}))
    assert list(differences(released, {"turns": [{"id": "a"}]})) == [".turns[0].at: was None, and is lost"]
    assert list(differences(released, {"turns": [{"id": "b", "at": None}]})) == [".turns[0].id: was 'a', and is 'b'"]
    assert list(differences(released, {"turns": []}))
