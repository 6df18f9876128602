from dataclasses import fields
from datetime import time

import pytest

from foyer.core.errors import FoyerError
from foyer.core.venue import Settings
from foyer_tools.venue_reader import read_venue
from support.venues import report, write_venue


@pytest.mark.parametrize(
    "text",
    [
        'name = "Zoë\'s Café"\ntimezone = "America/New_York"\ncolour = "#abc"\nrecord_sound = true\nfacts = ["A: b"]',
        "name = “Zoë's Café”\ntimezone = ‘America/New_York’\ncolour = “#ABC”\nrecord_sound = True\nfacts = [“A: b”]",
        "Name: Zoë's Café\nTime zone = america/new york\nColor = #aabbcc # blue\nrecord-sound = yes\nfacts = A: b",
        '[venue]\r\nname = " Zoë\'s Café "\r\ntimezone = America/New_York\r\ncolour = "aabbcc"\r\nrecord_sound = 1\r\n'
        "facts = [\r\n  “A: b”,\r\n]",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_settings_as_people_type_them(tmp_path, text, encoding):
    assert read_venue(write_venue(tmp_path, venue=text.encode(encoding))).settings == Settings(
        name="Zoë's Café", timezone="America/New_York", colour="#aabbcc", record_sound=True, facts=("A: b",)
    )


@pytest.mark.parametrize("value", ['"9pm to 8am"', '["21:00", "08:00"]', "[21:00:00, 08:00:00]", "21:00-08:00"])
def test_quiet_hours(tmp_path, value):
    assert read_venue(write_venue(tmp_path, venue=f"quiet_hours = {value}")).settings.quiet_hours == (time(21), time(8))


def test_a_staff_code_keeps_its_leading_zero(tmp_path):
    assert read_venue(write_venue(tmp_path, venue="staff_code = 0042")).settings.staff_code == "0042"


@pytest.mark.parametrize("name", [field.name for field in fields(Settings)])
def test_every_setting_refuses_a_value_of_the_wrong_shape(tmp_path, name):
    [line] = report(write_venue(tmp_path, venue=f"\n{name} = [[1]]"))
    assert line.startswith(f"error: venue.toml, line 2: {name}")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('timzone = "UTC"', "line 1: `timzone` is not a setting; did you mean `timezone`?"),
        ('timezone = "London"', "did you mean `Europe/London`?"),
        ('voice = "en_US-ljspeech-medum"', "did you mean `en_US-ljspeech-medium`?"),
        ('recogniser = "whisper"', "choose from moonshine"),
        ('colour = "red; }"', "is not a colour"),
        ('logo = "logo.png"', "there is no `logo.png` in media/"),
        ('name = "A"\nname = "B"\n', "line 2: a setting is given twice"),
        ('name = "A"\nName = "B"', "line 2: `name` is set twice"),
        ('\nname = "Open\n', "line 2: this is not a setting"),
        ('facts = ["..."]', "has no words that the voice can say"),
        pytest.param("facts = " + "[" * 5000, "this is not a setting", id="nested"),
    ],
)
def test_a_wrong_setting(tmp_path, text, said):
    [line] = report(write_venue(tmp_path, venue=text))
    assert line.startswith("error: venue.toml") and said in line


def test_a_newer_format_is_refused_before_anything_else(tmp_path):
    with pytest.raises(FoyerError, match=r"format 2, newer than this Foyer reads \(1\); upgrade Foyer$"):
        read_venue(write_venue(tmp_path, venue="format = 2\nhologram = true"))
