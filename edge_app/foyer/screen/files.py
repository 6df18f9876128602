"""What the server hands out: its own pages, and a bundle's pictures and prepared pages. Nothing else has an address."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import msgspec

from foyer.core.bundle import Bundle
from foyer.language.language import Language

PAGES = Path(__file__).with_name("pages")
LAYOUTS = {"/": "index.html", "/agent": "index.html", "/information": "index.html", "/both": "both.html"}
BUNDLE_PREFIX = "/bundle/"
DATA_PREFIX = "/data/"
LANGUAGE_SCRIPT = "/language.js"

# Not `mimetypes`, which on Windows believes whatever the registry says about .js.
PICTURE_TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
CONTENT_TYPES = PICTURE_TYPES | {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".woff2": "font/woff2",
}

OWN_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
    "require-trusted-types-for 'script'"
)
VENUE_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; img-src 'self' data:; font-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)

_OWN_FILES = {layout: PAGES / name for layout, name in LAYOUTS.items()} | {
    f"/{path.relative_to(PAGES).as_posix()}": path for path in PAGES.rglob("*") if path.suffix in CONTENT_TYPES
}


@dataclass(frozen=True)
class File:
    path: Path
    policy: str

    @property
    def content_type(self) -> str:
        return CONTENT_TYPES[self.path.suffix.lower()]


def is_picture(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in PICTURE_TYPES


def page_name(document: str) -> str:
    """Where a bundle keeps the page that its build made of a document."""
    return f"pages/{document}.html"


def address(name: str) -> str:
    return BUNDLE_PREFIX + quote(name)


def language_script(language: Language) -> bytes:
    """The module that pages/words.js imports."""
    return b"export default %b;\n" % msgspec.json.encode(for_pages(language))


def for_pages(language: Language) -> dict[str, object]:
    return {"tag": language.tag, "words": language.screen}


def find(path: str, bundle: Bundle | None) -> File | None:
    """Looks a request's path up in lists, so that it never reaches the file system as it came."""
    if path in _OWN_FILES:
        return File(_OWN_FILES[path], OWN_POLICY)
    name = path.removeprefix(BUNDLE_PREFIX)
    is_page = name.startswith("pages/") and name.endswith(".html")
    if bundle and name in bundle and (is_page or is_picture(name)):
        return File(bundle.path(name), VENUE_POLICY)
    return None
