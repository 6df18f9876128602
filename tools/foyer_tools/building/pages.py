"""Makes all that the screen shows of a venue's own: its pictures, and pages with no script and no way out.

No file is copied as it is, and none that the screen would never show goes into a bundle.
"""

import html
import io
import posixpath
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import nh3

from foyer.core.venue import Venue
from foyer.screen.files import address, is_picture, page_name
from foyer_tools.building.pictures import published_data_address, published_picture
from foyer_tools.building.writer import BundleWriter
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.text import read_bytes
from foyer_tools.venue_reader.files import Files
from foyer_tools.visible import PLAIN_TEXT, read_visible_text
from foyer_tools.visible.pdf import numbered_pages, open_pdf, page_text
from foyer_tools.visible.unreadable import UnreadableError

MAX_PDF_PAGES = 12  # nobody reads further at a kiosk, and the browser holds them all as pictures
PDF_SIDE_PIXELS = 1600

TAGS = (nh3.ALLOWED_TAGS | {"style", "section", "main", "address", "tfoot"}) - {"a", "area", "map"}
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "id", "lang", "style"}, "details": {"open"}}
TEMPLATE = (
    '<!doctype html><html lang="{tag}"><meta charset="utf-8"><title>{title}</title>'
    '<link rel="stylesheet" href="/document.css"><body>{body}</body></html>'
)


def check_pages(venue: Venue, folder: Path, problems: Problems) -> None:
    for _ in _screen_files(venue, folder, "", problems):
        pass


def add_pages(venue: Venue, folder: Path, language_tag: str, writer: BundleWriter, problems: Problems) -> None:
    for name, content in _screen_files(venue, folder, language_tag, problems):
        writer.path(name).write_bytes(content)
    problems.raise_errors()


def _screen_files(venue: Venue, folder: Path, language_tag: str, problems: Problems) -> Iterator[tuple[str, bytes]]:
    """Each file's name in a bundle, and its content."""
    files = Files(folder, Problems())
    named = _named_by(venue) & files.names
    pages = _Pages(folder, files, problems)
    for name in sorted(name for name in named if not is_picture(name)):
        body = pages.body(name)
        page = TEMPLATE.format(tag=html.escape(language_tag), title=html.escape(Path(name).stem), body=body)
        yield page_name(name), page.encode()
    yield from pages.sheets.items()
    for name in sorted(filter(is_picture, named | pages.pictures)):
        if (content := read_bytes(folder / name, problems)) is not None:
            yield name, published_picture(content, name.lower().endswith(".svg"), Place(str(folder / name)), problems)


def _named_by(venue: Venue) -> set[str]:
    facts = [entry.facts for entry in venue.lexicon] + [kiosk.facts for kiosk in venue.kiosks]
    pictures = {venue.settings.logo, *(own[name] for own in facts for name in own if name.endswith("map"))}
    pictures |= {point.map for point in venue.points}
    shown = {answer.show for edition in (venue, *venue.editions) for answer in edition.answers if answer.show}
    return {f"media/{name}" for name in pictures if name} | shown


class _Pages:
    def __init__(self, folder: Path, files: Files, problems: Problems) -> None:
        self._folder = folder
        self._files = files
        self._problems = problems
        self.pictures: set[str] = set()  # of the venue's, which the pages show
        self.sheets: dict[str, bytes] = {}  # pictures of PDFs' pages

    def body(self, name: str) -> str:
        path = self._folder / name
        if path.suffix.lower() == ".pdf":
            return "".join(self._pdf_pictures(name))
        text = read_visible_text(path, self._problems) or ""
        if path.suffix.lower() in PLAIN_TEXT:
            return f'<p class="plain">{html.escape(text)}</p>'
        return nh3.clean(
            text,
            tags=TAGS,
            attributes=ATTRIBUTES,
            clean_content_tags={"script", "title"},
            attribute_filter=lambda _, attribute, value: (
                self._own_picture(value, name) if attribute == "src" else value
            ),
            url_schemes={"data"},
        )

    def _own_picture(self, source: str, page: str) -> str | None:
        if source.startswith("data:image/"):
            return published_data_address(source, Place(str(self._folder / page)), self._problems) or None
        name = self._files.on_disk(posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(source))))
        if name:
            self.pictures.add(name)
        return name and address(name)

    def _pdf_pictures(self, name: str) -> Iterator[str]:
        """A browser's own PDF viewer would offer visitors links, printing and a file chooser."""
        if (content := read_bytes(self._folder / name, self._problems)) is None:
            return
        place = Place(str(self._folder / name))
        try:
            with open_pdf(content) as pdf:
                for count, (number, page) in enumerate(islice(numbered_pages(pdf), MAX_PDF_PAGES), 1):
                    sheet = page.render(scale=PDF_SIDE_PIXELS / max(page.get_size())).to_pil()
                    sheet.save(saved := io.BytesIO(), "WEBP")
                    words = html.escape(page_text(page))
                    self.sheets[picture := f"pages/{name}.{number}.webp"] = saved.getvalue()
                    yield f'<img class="sheet" src="{address(picture)}" alt="{words}">'
                    if count == MAX_PDF_PAGES and number < len(pdf):
                        cause = f"has {len(pdf):,} pages, and the screen shows only the first {number}"
                        self._problems.warn(place, f"{cause}; split it, or show a shorter one")
                        # pages/panels.js puts it into the kiosk's language.
                        yield f'<template class="cut" data-shown="{number}" data-pages="{len(pdf)}"></template>'
        except UnreadableError as error:
            self._problems.error(place, str(error))
