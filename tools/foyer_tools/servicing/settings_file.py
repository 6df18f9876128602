"""A file of device settings on the laptop, on its way to a stick or a card."""

from pathlib import Path

from foyer.device.settings import MAX_BYTES, check_settings
from foyer.errors import FoyerError
from foyer.typed_files import as_text
from foyer.upkeep.storage import read_small


def read_settings_file(file: Path) -> str:
    """Its text, which has no mistake."""
    content = read_small(file.resolve(), MAX_BYTES)
    try:
        check_settings(text := as_text(content))
    except FoyerError as error:
        raise FoyerError(f"{file}: {error}") from error
    return text
