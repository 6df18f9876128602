"""Makes a plan of a picture, or of one page of a PDF."""

import base64
import io
import re
import threading
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from PIL import Image

from foyer.core.errors import FoyerError
from foyer.screen.files import PICTURE_TYPES
from foyer_tools.building.pictures import LONGEST_SIDE_PIXELS, published_picture
from foyer_tools.tables.problems import Place, Problems, quoted
from foyer_tools.venue_reader.files import Files
from foyer_tools.visible.pdf import numbered_pages, open_pdf
from foyer_tools.visible.unreadable import UnreadableError

MAX_PLAN_BYTES = 48 * 2**20
LONGEST_STEM = 60

_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # Windows has no such files
_pdf_lock = threading.Lock()  # PDFium serves one thread at a time


@dataclass(frozen=True)
class Picture:
    """As the kiosk would show it, so with nothing hidden in it."""

    content: bytes
    suffix: str
    pages: int = 1

    @property
    def address(self) -> str:
        return f"data:{PICTURE_TYPES[self.suffix]};base64,{base64.b64encode(self.content).decode()}"


def picture_of(name: str, content: bytes, page: int = 1) -> Picture:
    if b"%PDF-" in content[:1024]:
        try:
            return _pdf_page(content, page)
        except UnreadableError as error:
            raise FoyerError(f"{name}: {error}") from error
    is_svg, problems = name.lower().endswith(".svg"), Problems()
    published = published_picture(content, is_svg, Place(name), problems)
    problems.raise_errors()
    if is_svg:
        return Picture(published, ".svg")
    with Image.open(io.BytesIO(published)) as picture:
        return Picture(published, f".{picture.format}".lower().replace("jpeg", "jpg"))


def _pdf_page(content: bytes, wanted: int) -> Picture:
    with _pdf_lock, open_pdf(content) as pdf, closing(pages := numbered_pages(pdf)):  # type: ignore[type-var]
        for number, page in islice(pages, wanted):
            if number == wanted:
                sheet = page.render(scale=LONGEST_SIDE_PIXELS / max(page.get_size())).to_pil()
                sheet.save(saved := io.BytesIO(), "PNG")
                return Picture(saved.getvalue(), ".png", len(pdf))
    raise UnreadableError(f"has no page {wanted}")


def save_plan(folder: Path, title: str, picture: Picture) -> str:
    """Returns its name in media/, where nothing is written over."""
    stem = "-".join(re.findall(r"[^\W_]+", title.lower()))[:LONGEST_STEM]
    if not stem:
        raise FoyerError("give the plan a name, such as Ground floor")
    name = f"{stem}{'-plan' * bool(_RESERVED.fullmatch(stem))}{picture.suffix}"
    files = Files(folder, Problems())
    if any(files.on_disk(f"media/{Path(name).stem}{suffix}") for suffix in PICTURE_TYPES):
        raise FoyerError(f"media already has a picture called {quoted(title)}; choose another name")
    (folder / "media").mkdir(exist_ok=True)
    with (folder / "media" / name).open("xb") as file:
        file.write(picture.content)
    return name
