"""A kiosk's health readings, in words for staff."""

from collections.abc import Callable, Mapping

from foyer_tools.tables.problems import counted

SILENT_DB = -90.0  # no working microphone is quieter for a whole minute


def _duration(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600)):
        if seconds >= 2 * length:
            return counted(int(seconds // length), unit)
    return counted(int(seconds // 60), "minute")


_READINGS: dict[str, tuple[str, Callable[[float], str]]] = {
    "temperature_c": ("Temperature", "{:.0f} °C".format),
    "under_voltage": ("Power", lambda low: "has been too low" if low else "good"),
    "fan_rpm": ("Fan", "{:,.0f} rpm".format),
    "free_mb": ("Free on the card", "{:,.0f} MB".format),
    "loudest_peak_db": ("Microphone", lambda level: "hears sound" if level > SILENT_DB else "heard nothing"),
    "running_s": ("Running for", _duration),
    "crashes_since_boot": ("Crashes since switching on", "{:,.0f}".format),
    "failed_turns": ("Questions lost to a fault", "{:,.0f}".format),
}


def in_words(health: Mapping[str, object]) -> dict[str, str]:
    """By caption. A report comes from a stick, so it may hold anything."""
    words = {}
    for name, (caption, word) in _READINGS.items():
        if isinstance(value := health.get(name), int | float) and abs(value) < 1e12:
            words[caption] = word(value)
        elif name in health and value is None:
            words[caption] = "not measured"
    return words
