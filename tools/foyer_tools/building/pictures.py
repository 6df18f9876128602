"""Scales a bundle's photographs down to the screen. One straight from a phone would stall the kiosk's browser."""

from PIL import Image, ImageOps, UnidentifiedImageError

from foyer.core.errors import FoyerError
from foyer_tools.building.writer import BundleWriter
from foyer_tools.venue_reader.files import HOMES

LONGEST_SIDE_PIXELS = 1920
SUFFIXES = {".jpg", ".jpeg", ".png", ".webp"}


def shrink_pictures(writer: BundleWriter) -> None:
    paths = [path for home in HOMES for path in (writer.folder / home).rglob("*")]
    for path in (path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file()):
        name = path.relative_to(writer.folder).as_posix()
        try:
            with Image.open(path, formats=["JPEG", "PNG", "WEBP"]) as picture:
                if max(picture.size) <= LONGEST_SIDE_PIXELS:
                    continue
                kind = picture.format
                small = ImageOps.exif_transpose(picture.convert("RGBA") if picture.mode in {"1", "P"} else picture)
        except UnidentifiedImageError:
            continue  # the browser knows more formats, and leaves out what it cannot draw
        except (OSError, Image.DecompressionBombError) as error:
            raise FoyerError(f"{name}: the picture is damaged or far too large ({error}); save it again") from error
        small.thumbnail((LONGEST_SIDE_PIXELS, LONGEST_SIDE_PIXELS), Image.Resampling.LANCZOS)
        path.unlink()
        small.save(path, kind, quality=90, icc_profile=small.info.get("icc_profile"))
