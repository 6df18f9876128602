"""Reads venue.toml into Settings."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from datetime import time
from pathlib import Path
from typing import Any, get_args
from zoneinfo import available_timezones

from foyer.core.errors import FoyerError
from foyer.core.venue import Classifier, Settings, code_of
from foyer_models.pretrained.catalogue import voices
from foyer_models.recognisers import BUILDERS
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.tables.text import tidy
from foyer_tools.venue_reader import typed_dates
from foyer_tools.venue_reader.files import Files
from foyer_tools.venue_reader.language_tags import read_languages, unlisted
from foyer_tools.venue_reader.layouts import MAX_ANSWER_LETTERS
from foyer_tools.venue_reader.public_holidays import holidays_in
from foyer_tools.venue_reader.toml_file import read_toml
from foyer_tools.venue_reader.typed_words import in_plain_figures

FORMAT_VERSION = 1
TRANSLATED = ("name", "agent_name", "help_place", "facts")

_NAMES = [field.name for field in fields(Settings)]
_OTHER_SPELLINGS = {"color": "colour", "accentcolor": "accent_colour", "recognizer": "recogniser"}
_OTHER_SPELLINGS |= {"language": "languages"}
_BY_LETTERS = {name.replace("_", ""): name for name in (*_NAMES, "format")} | _OTHER_SPELLINGS
_ZONES_WITHOUT_SUMMER_TIME = ("GMT", "EST", "MST")


@dataclass(frozen=True)
class SettingsFile:
    settings: Settings
    places: dict[str, Place]  # the line of each one that was given, rightly or not; a translation is as "name:ja"
    translations: dict[str, dict[str, Any]]  # by language, then setting
    languages: tuple[str, ...] | None  # None if that setting could not be read

    def in_language(self, tag: str) -> Settings:
        """Names stay as they are. Words of the default language are left out, since they are said within sentences."""
        languages = (tag, *(other for other in self.settings.languages if other != tag))
        bare = replace(self.settings, languages=languages, help_place="", facts=())
        return replace(bare, **self.translations.get(code_of(tag), {}))


def read_settings(path: Path | None, files: Files, problems: Problems) -> SettingsFile:
    values: dict[str, Any] = {}
    places: dict[str, Place] = {}
    tagged: list[tuple[Place, str, str, object]] = []
    for place, key, value in read_toml(path, problems) if path else ():
        plain_key, _, tag = key.partition(":")
        name = _BY_LETTERS.get(_letters(plain_key))
        if name is None:
            advice = suggestion(key, _NAMES, f"the settings are {', '.join(_NAMES)}")
            problems.error(place, f"{quoted(key)} is not a setting{advice}")
        elif tag:
            tagged.append((place, name, tag.replace("_", "-"), value))
        elif name in places:
            problems.error(place, f"`{name}` is set twice; keep one")
        elif value != "":
            places[name] = place
            try:
                values[name] = _READERS[name](value)
            except ValueError as cause:
                problems.error(place, f"{name} {quoted(str(value))} {cause}")
    if (version := values.pop("format", FORMAT_VERSION)) > FORMAT_VERSION:
        raise FoyerError(
            f"{places['format']}: the venue has format {version}, newer than this Foyer reads "
            f"({FORMAT_VERSION}); upgrade Foyer"
        )
    if "logo" in values:
        values["logo"] = files.picture(values["logo"], places["logo"])
    if values.get("timezone") in _ZONES_WITHOUT_SUMMER_TIME:
        problems.warn(places["timezone"], "this zone has no summer time; if yours does, name a city, as Europe/London")
    settings, is_refused = Settings(**values), "languages" in places and "languages" not in values
    read = SettingsFile(settings, places, {}, None if is_refused else settings.languages)
    for place, name, tag, value in tagged if read.languages else ():
        _add_translation(read, place, name, tag, value, problems)
    return read


def _add_translation(read: SettingsFile, place: Place, name: str, tag: str, value: object, problems: Problems) -> None:
    key = f"{name}:{code_of(tag)}"
    if name not in TRANSLATED:
        problems.error(place, f"`{name}` is the same in every language; only {', '.join(TRANSLATED)} are translated")
    elif unlisted(name, tag, read.settings.languages, place, problems):
        return
    elif key in read.places:
        problems.error(place, f"`{key}` is set twice; keep one")
    elif value != "":
        read.places[key] = place
        try:
            read.translations.setdefault(code_of(tag), {})[name] = _READERS[name](value)
        except ValueError as cause:
            problems.error(place, f"{key} {quoted(str(value))} {cause}")


def read_choice(value: object, choices: Iterable[str]) -> str:
    """One of `choices`, whatever its letter case and spacing."""
    text, choices = _text(value), list(choices)
    for choice in choices:
        if _letters(choice) == _letters(text):
            return choice
    raise ValueError("is not known" + suggestion(text, choices, f"choose from {', '.join(choices)}"))


def _letters(text: str) -> str:
    return re.sub(r"[\s._-]", "", text.lower())


def _text(value: object) -> str:
    if isinstance(value, list | dict | bool):
        raise ValueError('should be one piece of text, between " marks')
    if len(str(value)) > MAX_ANSWER_LETTERS:
        raise ValueError(f"is longer than the limit of {MAX_ANSWER_LETTERS:,} letters")
    return " ".join(tidy(str(value)).split())


def _texts(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(_text, value if isinstance(value, list) else str(value).splitlines())))


def _timezone(value: object) -> str:
    text = _text(value).replace(" ", "_").replace("\\", "/").lower()
    zones = sorted(available_timezones() - {"localtime"})
    cities = {zone.rpartition("/")[2].lower(): zone for zone in zones}
    if zone := {zone.lower(): zone for zone in zones}.get(text):
        return zone
    advice = suggestion(
        cities.get(text, text), zones, "name your nearest big city, as Europe/London or America/Chicago"
    )
    raise ValueError(f"is not a time zone{advice}")


def _colour(value: object) -> str:
    digits = _text(value).lower().removeprefix("#")
    if not re.fullmatch("([0-9a-f]{3}){1,2}", digits):
        raise ValueError('is not a colour; write it as "#14606b"')
    return "#" + "".join(digit * (6 // len(digits)) for digit in digits)


def _flag(value: object) -> bool:
    if (word := str(value).strip().lower()) not in typed_dates.YES | typed_dates.NO:
        raise ValueError("should be true or false")
    return word in typed_dates.YES


def _quiet_hours(value: object) -> tuple[time, time]:
    ends = _texts(value) if isinstance(value, list) else typed_dates.split_range(in_plain_figures(_text(value)))
    if len(ends) != 2:
        raise ValueError('should be two times, as "21:00-08:00"')
    start, end = map(typed_dates.read_time, ends)
    if not start.certain:
        raise ValueError("could start in the morning or the evening; add am or pm")
    return start.time, end.time


def _staff_code(value: object) -> str:
    if not re.fullmatch("[0-9]{4,8}", code := _text(value)):
        raise ValueError("should be 4 to 8 digits")
    return code


def _holidays(value: object) -> str:
    holidays_in(region := _text(value).upper())
    return region


def _format(value: object) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", version := _text(value)):
        raise ValueError(f"should be {FORMAT_VERSION}")
    return int(version)


_READERS: dict[str, Callable[[object], object]] = {
    "format": _format,
    "name": _text,
    "timezone": _timezone,
    "voice": lambda value: read_choice(value, voices()),
    "recogniser": lambda value: read_choice(value, tuple(BUILDERS)),
    "classifier": lambda value: read_choice(value, get_args(Classifier)),
    "date_order": lambda value: read_choice(value, ("day-first", "month-first")),
    "agent_name": _text,
    "colour": _colour,
    "accent_colour": _colour,
    "logo": _text,
    "facts": _texts,
    "speak_when_idle": _flag,
    "quiet_hours": _quiet_hours,
    "record_sound": _flag,
    "emergency_number": _text,
    "help_place": _text,
    "staff_code": _staff_code,
    "stops": _texts,
    "holidays": _holidays,
    "languages": lambda value: read_languages(" ".join(_texts(value))),
}
