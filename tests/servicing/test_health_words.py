from foyer_tools.servicing.health import in_words


def test_a_reading_that_a_kiosk_could_not_take_is_said_not_to_be_measured():
    from_0_1_0 = {"temperature_c": 51.5, "under_voltage": None}
    assert in_words(from_0_1_0) == {"Temperature": "52 °C", "Power": "not measured"}
    assert in_words({"under_voltage": False, "fan_rpm": None}) == {"Power": "good", "Fan": "not measured"}
