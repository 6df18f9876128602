"""Makes a venue's image from the base image."""

import gzip
import json
import lzma
import os
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from foyer.core.bundle import MANIFEST, Bundle
from foyer.core.errors import FoyerError
from foyer.core.held_files import move
from foyer.core.keys import CardKey
from foyer.core.scratch import scratch_folder
from foyer.device.settings import Values
from foyer_tools.card_image.boot import CHUNK_BYTES, Content, check_names, is_whole_card, open_boot

BUNDLE, KEY, SETTINGS = "foyer/venue.bundle", "foyer/venue.pub", "foyer/device.toml"
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}


def make_image(base: Path, bundle: Bundle, key: CardKey | None, settings: Values, output: Path) -> None:
    """`output` appears whole or not at all."""
    if output.suffix.lower() != ".img" or (output.exists() and not output.is_file()):
        raise FoyerError(f"{output}: name a file that ends in .img; Raspberry Pi Imager then writes it to the card")
    if output.exists() and output.samefile(base):
        raise FoyerError(f"{output}: that is the base image; choose another name for the venue's copy")
    names = [*bundle.manifest.files, MANIFEST]
    check_names(names)
    files: dict[str, Content] = {f"{BUNDLE}/{name}": bundle.folder / name for name in names}
    if key:
        files[KEY] = msgspec.json.encode(key)

    with scratch_folder(output.parent, f".{output.name}.making-") as scratch:
        draft = scratch / "draft.img"
        _copy(base, draft)
        if not is_whole_card(draft):
            raise FoyerError(f"{base}: it is not a card image, or is cut short; give the .img.gz of a Foyer release")
        with open_boot(draft) as boot:
            if SETTINGS not in boot:
                raise FoyerError(f"{base}: it is not Foyer's image; give the .img.gz of a Foyer release")
            if any(name in boot for name in (BUNDLE, KEY, f"{KEY}.kept")):
                raise FoyerError(f"{base}: it already holds a venue; start from the .img.gz of a Foyer release")
            files[SETTINGS] = _with_values(boot.read(SETTINGS).decode(), settings).encode()
            boot.write(files)
        move(draft, output)


def _copy(base: Path, draft: Path) -> None:
    """Skips zeros, which are most of the image."""
    zeros = bytes(CHUNK_BYTES)
    try:
        with OPENERS.get(base.suffix.lower(), open)(base, "rb") as source, draft.open("wb") as copy:
            while chunk := source.read(CHUNK_BYTES):
                if chunk == zeros:
                    copy.seek(CHUNK_BYTES, os.SEEK_CUR)
                else:
                    copy.write(chunk)
            copy.truncate()
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise FoyerError(f"{base}: it is damaged or cut short; download or copy it again") from error


def _with_values(text: str, settings: Values) -> str:
    """Keeps the comments, for whoever next edits the file on the card."""
    lines = {name: f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in settings.items()}
    text = re.sub(r"(?m)^(\w+) = .*", lambda line: lines.pop(line[1], line[0]), text)
    return text + "".join(f"{line}\n" for line in lines.values())
