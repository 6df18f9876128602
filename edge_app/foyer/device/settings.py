"""Device settings: one file that people edit, later changes from a stick or the screen, and the last good values."""

import argparse
import difflib
import re
import threading
import tomllib
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.events import Fault
from foyer.core.files import StateFile
from foyer.core.typed_files import as_text, as_toml
from foyer.device.data_folder import barred_faults

FORMAT_VERSION = 1
DEFAULT_PATH = Path("/boot/firmware/foyer/device.toml")
MAX_BYTES = 64 * 2**10

Pin = Annotated[int, msgspec.Meta(ge=0, le=27)] | Literal["none"]
Name = Annotated[str, msgspec.Meta(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Values = dict[str, Any]

_PINS = ("button_pin", "motion_pin", "lamp_pin", "call_pin")
_WANTED = {
    "name": "text in quotes",
    "microphone": '"auto" or a name in quotes',
    "speaker": '"auto" or a name in quotes',
    "volume": "a whole number from 0 to 100",
    "screens": "0, 1 or 2",
    "touch": "true or false",
} | dict.fromkeys(_PINS, 'a GPIO number from 0 to 27, or "none"')


@dataclass(frozen=True)
class DeviceSettings:
    name: Name = ""
    microphone: Name = "auto"
    speaker: Name = "auto"
    volume: Annotated[int, msgspec.Meta(ge=0, le=100)] = 85
    button_pin: Pin = 17
    motion_pin: Pin = 27
    lamp_pin: Pin = 22
    call_pin: Pin = "none"
    screens: Literal[0, 1, 2] = 1
    touch: bool = True


@dataclass(frozen=True)
class _Kept:
    format: int = 1
    from_file: DeviceSettings = DeviceSettings()  # the last good value of each line
    changes: Values = field(default_factory=dict)  # made since, by a stick or at the screen


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--settings", type=Path, metavar="FILE", help=f"device settings (default: {DEFAULT_PATH})")


def check_settings(text: str) -> Values:
    """The settings that `text` gives. Raises if any is wrong."""
    values, mistakes = _parse(text)
    if mistakes:
        raise FoyerError("; ".join(mistakes.values()))
    return values


class SettingsStore:
    """For each setting the latest change wins, be it in the file or not."""

    def __init__(self, path: Path | None, data: Path) -> None:
        self.path = path or DEFAULT_PATH
        self._file = StateFile(data / "device-settings.json", _Kept)
        self._lock = threading.Lock()
        self._saving = threading.Lock()  # apart from the other, so that no turn waits for the card
        self._kept = self._saved = self._file.found or _Kept()
        mistakes = self._read_file(required=path is not None)
        remedy = f"Correct {self.path}; until then the last good value stays"
        self.faults = tuple(Fault("settings", mistake, remedy) for mistake in mistakes) + barred_faults(self._file)

    @property
    def current(self) -> DeviceSettings:
        return replace(self._kept.from_file, **self._kept.changes)

    def change(self, values: Values) -> None:
        with self._lock:
            if clash := _pin_clash(replace(self.current, **values)):
                raise FoyerError(clash)
            self._kept = replace(self._kept, changes=self._kept.changes | values)

    def save(self) -> None:
        """Does nothing if nothing changed. A full disk is reported by the health check, and tried again."""
        with self._saving, suppress(OSError):
            if (kept := self._kept) != self._saved:
                self._file.write(kept)
                self._saved = kept

    def _read_file(self, required: bool) -> list[str]:
        try:
            if self.path.stat().st_size > MAX_BYTES:
                return [f"the file is larger than {MAX_BYTES // 1024} KB"]
            values, mistakes = _parse(as_text(self.path.read_bytes()))
        except OSError as error:
            absent = isinstance(error, FileNotFoundError) and not required
            return [] if absent else [f"the file cannot be read ({error.strerror})"]
        except FoyerError as error:
            return [str(error)]
        old = asdict(self._kept.from_file)
        from_file = DeviceSettings(**values | {key: old[key] for key in mistakes if key in old})
        changes = {key: value for key, value in self._kept.changes.items() if getattr(from_file, key) == old.get(key)}
        if clash := _pin_clash(replace(from_file, **changes)):
            mistakes["pins"] = clash
            from_file = replace(from_file, **{key: old[key] for key in _PINS})
            changes |= {key: value for key, value in self._kept.changes.items() if key in _PINS}
        self._kept = _Kept(from_file=from_file, changes=changes)
        return list(mistakes.values())


def _parse(text: str) -> tuple[Values, dict[str, str]]:
    """The good values, and the mistakes by the setting that they were meant for."""
    try:
        table = tomllib.loads(as_toml(text.replace("\xa0", " ")))
    except (ValueError, RecursionError) as error:
        raise FoyerError(f'the settings are not lines such as volume = 85 or speaker = "auto": {error}') from error
    if str(version := table.pop("version", FORMAT_VERSION)) != str(FORMAT_VERSION):
        raise FoyerError(f"the settings have version {version!r:.20}, and this Foyer reads version {FORMAT_VERSION}")
    values, mistakes = {}, {}
    for written, value in table.items():
        key = "_".join(written.lower().replace("-", " ").split())
        if key in values:
            mistakes[key] = f"{key} is set twice; keep one"
        elif key not in _WANTED:
            close = difflib.get_close_matches(key, _WANTED, 1)
            hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(_WANTED)}"
            mistakes[close[0] if close and close[0] not in table else key] = f"{key!r:.40} is not a setting; {hint}"
        elif key in ("microphone", "speaker") and re.fullmatch(r"((plug)?hw:(CARD=)?)?\d+(,.*)?", str(value)):
            mistakes[key] = f"{key} names a card by its number, which changes; use a name that `foyer doctor` lists"
        else:
            try:
                values[key] = getattr(msgspec.convert({key: value}, DeviceSettings, strict=False), key)
            except msgspec.ValidationError:
                mistakes[key] = f"{key} is {value!r:.40}, and must be {_WANTED[key]}"
    return values, mistakes


def _pin_clash(settings: DeviceSettings) -> str | None:
    pins = [pin for key in _PINS if (pin := getattr(settings, key)) != "none"]
    shared = [key for key in _PINS if pins.count(getattr(settings, key)) > 1]
    return f"{' and '.join(shared)} are the same pin" if shared else None
