"""A file of device settings on the laptop, on its way to a stick or a card."""

from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.files import read_small
from foyer.core.typed_files import as_text
from foyer.device.settings import MAX_BYTES, check_settings


def read_settings_file(file: Path) -> str:
    """Its text, which has no mistake."""
    content = read_small(file.resolve(), MAX_BYTES)
    try:
        check_settings(text := as_text(content))
    except FoyerError as error:
        raise FoyerError(f"{file}: {error}") from error
    return text
