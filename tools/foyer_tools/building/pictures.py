"""Makes a picture fit to publish: only what it shows, and small enough not to stall the kiosk's browser."""

import base64
import io
from urllib.parse import unquote_to_bytes

from PIL import Image, ImageOps, ImageSequence

from foyer_tools.tables.problems import Place, Problems, counted
from foyer_tools.visible.svg import visible_svg
from foyer_tools.visible.unreadable import UnreadableError

LONGEST_SIDE_PIXELS = 1920
MAX_ANIMATION_PIXELS = 100_000_000
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF"]


def published_picture(content: bytes, is_svg: bool, place: Place, problems: Problems) -> bytes:
    """Empty, with an error, if it cannot be read."""
    try:
        if not is_svg:
            return _pixels_alone(content)
        drawing, lost = visible_svg(content, lambda address: published_data_address(address, place, problems))
    except UnreadableError as error:
        problems.error(place, str(error))
        return b""
    if lost:
        problems.warn(place, f"has {counted(lost, 'word')} that cannot be seen, and so will be left out")
    return drawing


def published_data_address(address: str, place: Place, problems: Problems) -> str:
    """A picture that is written into a page or into another picture. One that cannot be read is dropped."""
    head, _, body = address.partition(",")
    try:
        content = base64.b64decode(unquote_to_bytes(body) + b"==") if "base64" in head else unquote_to_bytes(body)
    except ValueError:
        content = b""
    if not (picture := published_picture(content, "svg" in head, place, Problems())):
        problems.warn(place, "holds a picture that is damaged or of an unknown kind, which is left out")
        return ""
    return f"{head.partition(';')[0]};base64,{base64.b64encode(picture).decode()}"


def _pixels_alone(content: bytes) -> bytes:
    """Without its captions, its place on the map, or a preview from before it was cropped."""
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as picture:
            kind = "JPEG" if picture.format == "MPO" else picture.format
            count = 1 if kind == "JPEG" else getattr(picture, "n_frames", 1)
            if count > 1 and count * picture.width * picture.height > MAX_ANIMATION_PIXELS:
                raise UnreadableError("is too long an animation; shorten it, or make it smaller")
            options = {name: picture.info[name] for name in ("loop",) if name in picture.info}
            if picture.mode in {"RGB", "RGBA"}:
                options["icc_profile"] = picture.info.get("icc_profile")
            frames = [_frame(ImageSequence.Iterator(picture)[index]) for index in range(count)]
        if count > 1:
            options |= {"append_images": [frame for frame, _ in frames[1:]], "duration": [wait for _, wait in frames]}
            options |= {"disposal": 2} if kind == "GIF" else {}
        frames[0][0].save(saved := io.BytesIO(), kind, save_all=count > 1, quality=92, **options)
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, Image.DecompressionBombError) as error:
        raise UnreadableError("is damaged, far too large or not a picture; save it again as PNG or JPEG") from error
    return saved.getvalue()


def _frame(source: Image.Image) -> tuple[Image.Image, float]:
    """And how many milliseconds it shows for."""
    frame = ImageOps.exif_transpose(source)
    if frame.mode.startswith("I"):  # 16 bits of grey, which a plain conversion would clip
        frame = frame.point(lambda grey: grey / 256)
    frame = frame.convert("RGBA" if frame.has_transparency_data else "RGB")
    if frame.mode == "RGBA":  # an eraser leaves the colours under what it made clear
        frame.paste(0, mask=frame.getchannel("A").point(lambda alpha: 255 * (alpha == 0)))
    frame.thumbnail((LONGEST_SIDE_PIXELS, LONGEST_SIDE_PIXELS), Image.Resampling.LANCZOS)
    frame.info = {}
    return frame, source.info.get("duration", 100)
