import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.core.errors import FoyerError
from foyer.device.settings import DeviceSettings, SettingsStore, check_settings


@pytest.fixture
def boot(tmp_path):
    def start_with(content):
        path = tmp_path / "device.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        store = SettingsStore(path, tmp_path)
        store.save()
        return store

    return start_with


def test_the_commented_file_gives_every_setting_at_its_default():
    text = (Path(__file__).parents[2] / "firmware/device.toml").read_text()
    assert check_settings(text) == asdict(DeviceSettings())
    assert tomllib.loads(text)["version"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("volume = 400", "volume is 400, and must be a whole number from 0 to 100"),
        ('volume = "loud"', "must be a whole number"),
        ("volum = 10", "did you mean volume?"),
        ("volume 10", "line 1"),
        ("version = 2\nvolume = 10", "version 2"),
        (b"PK\3\4\0\0\0\0", "UTF-8"),
        ("volume = 10\nVolume = 20", "volume is set twice"),
        ("#" * 100_000, "larger than"),
        ("volume = " + "[" * 5000, "not lines such as"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_mistake_is_a_fault_and_the_last_good_value_stays(boot, content, cause):
    boot("volume = 40")
    for _ in range(2):
        store = boot(content)
        assert store.current.volume == 40
        assert cause in store.faults[0].cause
        assert "device.toml" in store.faults[0].remedy


def test_the_good_lines_beside_a_mistake_are_used(boot):
    store = boot('name = "East door"\nmicrophone = "hw:1,0"\nlamp_pin = "none"')
    assert store.current == DeviceSettings(name="East door", lamp_pin="none")
    assert "by its number" in store.faults[0].cause


def test_two_parts_on_one_pin_keep_the_last_good_pins(boot):
    boot("button_pin = 5")
    store = boot("button_pin = 22")
    assert (store.current.button_pin, store.current.lamp_pin) == (5, 22)
    assert store.faults[0].cause == "button_pin and lamp_pin are the same pin"
    with pytest.raises(FoyerError, match="same pin"):
        store.change({"motion_pin": 5})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ['version = "1"\nname = “Le\xa0Café”\r\nvolume = "60"\r\n', "Name: Le Café\rVOLUME = 60"]
)
def test_a_file_as_people_type_and_save_it_reads_like_a_clean_one(boot, text, encoding):
    store = boot(text.encode(encoding))
    assert (store.current, store.faults) == (DeviceSettings(name="Le Café", volume=60), ())


def test_the_latest_change_wins_wherever_it_was_made(boot):
    store = boot("volume = 40")
    store.change({"volume": 70})
    store.save()
    assert boot("volume = 40").current.volume == 70
    assert boot("volume = 50").current.volume == 50


def test_only_a_file_that_was_asked_for_must_exist(tmp_path, monkeypatch):
    monkeypatch.setattr("foyer.device.settings.DEFAULT_PATH", tmp_path / "absent.toml")
    assert SettingsStore(None, tmp_path).faults == ()
    assert "cannot be read" in SettingsStore(tmp_path / "absent.toml", tmp_path).faults[0].cause


@given(st.sampled_from([*asdict(DeviceSettings()), "version"]), st.text('0123456789.-"[]{}=truenoi \n', max_size=12))
def test_any_line_is_used_or_refused_in_one_line(key, value):
    try:
        DeviceSettings(**check_settings(f"{key} = {value}"))
    except FoyerError as error:
        assert "\n" not in str(error)


def test_the_call_pin_is_checked_like_the_others(boot):
    assert "lamp_pin and call_pin are the same pin" in boot("call_pin = 22").faults[0].cause
    assert "from 0 to 27" in boot("call_pin = 40").faults[0].cause
    assert boot("call_pin = 25").current.call_pin == 25
