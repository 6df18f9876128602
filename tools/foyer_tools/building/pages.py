"""Makes a page for the screen of each document that an answer shows, with no script and no way out."""

import html
import posixpath
from pathlib import Path
from urllib.parse import unquote

import nh3
import pypdfium2
from markdown_it import MarkdownIt

from foyer.core.errors import FoyerError
from foyer.core.venue import Venue
from foyer.screen.files import address, is_picture, page_name
from foyer_tools.building.pictures import shrink_pictures
from foyer_tools.building.writer import BundleWriter
from foyer_tools.tables.problems import Problems
from foyer_tools.tables.text import read_text

MAX_PDF_PAGES = 12  # nobody reads further at a kiosk, and the browser holds them all as pictures
PDF_SIDE_PIXELS = 1600

TAGS = (nh3.ALLOWED_TAGS | {"style", "section", "main", "address", "tfoot"}) - {"a", "area", "map"}
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "id", "lang", "style"}}
TEMPLATE = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
    '<link rel="stylesheet" href="/document.css"><body>{body}</body></html>'
)


def add_pages(venue: Venue, writer: BundleWriter) -> None:
    """The writer must hold the venue's media/ and documents/ already."""
    shrink_pictures(writer)
    for name in {answer.show for answer in venue.answers if answer.show and not is_picture(answer.show)}:
        page = TEMPLATE.format(title=html.escape(Path(name).stem), body=_body(name, writer))
        writer.path(page_name(name)).write_text(page, encoding="utf-8")


def _body(name: str, writer: BundleWriter) -> str:
    source = writer.folder / name
    match source.suffix.lower():
        case ".pdf":
            return _pdf_pictures(name, writer)
        case ".html" | ".htm":
            return _cleaned(_text(source), name)
        case ".md" | ".markdown":
            return _cleaned(MarkdownIt("js-default").render(_text(source)), name)
        case ".txt":
            return f'<p class="plain">{html.escape(_text(source))}</p>'
    raise FoyerError(f"{name}: the screen cannot show this kind of file; use a picture, PDF, HTML, Markdown or text")


def _text(source: Path) -> str:
    problems = Problems()
    if (text := read_text(source, problems)) is None:
        raise FoyerError(f"{source.name}: {problems.errors[0].cause}")
    return text


def _cleaned(markup: str, name: str) -> str:
    def keep_own_pictures(_tag: str, attribute: str, value: str) -> str | None:
        if attribute != "src" or value.startswith("data:image/"):
            return value
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(value)))
        return address(target) if target.startswith(("media/", "documents/")) and ":" not in target else None

    return nh3.clean(
        markup,
        tags=TAGS,
        attributes=ATTRIBUTES,
        clean_content_tags={"script", "title"},
        attribute_filter=keep_own_pictures,
        url_schemes={"data"},
    )


def _pdf_pictures(name: str, writer: BundleWriter) -> str:
    """A browser's own PDF viewer would offer visitors links, printing and a file chooser."""
    tags = []
    try:
        with pypdfium2.PdfDocument(writer.folder / name) as document:
            for index in range(min(len(document), MAX_PDF_PAGES)):
                page = document[index]
                picture = f"pages/{name}.{index + 1}.webp"
                page.render(scale=PDF_SIDE_PIXELS / max(page.get_size())).to_pil().save(writer.path(picture))
                words = html.escape(page.get_textpage().get_text_bounded())
                tags.append(f'<img class="sheet" src="{address(picture)}" alt="{words}">')
    except pypdfium2.PdfiumError as error:
        raise FoyerError(f"{name}: not a PDF that can be shown ({error}); save it again with no password") from error
    return "".join(tags)
