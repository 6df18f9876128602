"""Documents made into pages at build time."""

import base64
import io

import pytest
from PIL import ExifTags, Image

from foyer.core.errors import FoyerError
from foyer.screen.files import page_name
from foyer_tools.building.pages import add_pages, check_pages
from foyer_tools.building.pictures import published_picture
from foyer_tools.building.writer import BundleWriter
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.venue_reader import read_venue
from support.screen_rig import blank_pdf, write_silent_bundle
from support.venues import INPUTS, write_venue


def page_of(tmp_path, name, content):
    bundle = write_silent_bundle(tmp_path / "bundle", {name: content})
    return bundle, bundle.path(page_name(name)).read_text(encoding="utf-8").partition("<body>")[2]


def test_html_keeps_its_words_style_and_own_pictures_and_nothing_else(tmp_path):
    markup = """<title>Tab</title><meta http-equiv=refresh content="0;url=http://kiosk.example">
        <link rel=preconnect href="http://kiosk.example"><style>p { color: navy }</style><script>run()</script>
        <p onclick="run()">Café <a href="http://kiosk.example">menu</a></p><form><input type=file></form>
        <img src="../media/logo.svg"><img src="//kiosk.example/a.png"><iframe src="http://kiosk.example"></iframe>"""
    _, page = page_of(tmp_path, "documents/menu.html", markup.encode("cp1252"))
    for kept in ["<p>Café menu</p>", "color: navy", 'src="/bundle/media/logo.svg"']:
        assert kept in page
    for dropped in ["kiosk.example", "run()", "input", "Tab"]:
        assert dropped not in page


def test_markup_in_text_is_shown_as_written(tmp_path):
    _, page = page_of(tmp_path, "documents/notes.txt", b"Type <b> for bold")
    assert "Type &lt;b&gt; for bold" in page


def test_a_pdf_becomes_pictures(tmp_path):
    sheet = Image.new("RGB", (200, 100), "red")
    sheet.save(tmp_path / "leaflet.pdf", save_all=True, append_images=[sheet])
    bundle, page = page_of(tmp_path, "media/leaflet.pdf", (tmp_path / "leaflet.pdf").read_bytes())
    assert page.count("<img") == 2
    with Image.open(bundle.path("pages/media/leaflet.pdf.2.webp")) as picture:
        assert picture.size == (1600, 800)


@pytest.mark.parametrize(("pages", "warnings"), [(12, 0), (13, 1)])
def test_the_author_is_told_when_a_pdf_is_too_long_to_show(tmp_path, pages, warnings):
    folder = write_venue(tmp_path, answers="id,answer,questions,show\na,Look.,Where is it?,media/guide.pdf\n")
    BundleWriter(folder).path("media/guide.pdf").write_bytes(blank_pdf(pages))
    check_pages(read_venue(folder), folder, problems := Problems())
    told = "has 13 pages, and the screen shows only the first 12; split it, or show a shorter one"
    assert [warning.cause for warning in problems.warnings] == [told] * warnings


def test_a_broken_pdf_is_named(tmp_path):
    with pytest.raises(FoyerError, match=r"media/leaflet\.pdf: is damaged, or is not a PDF"):
        page_of(tmp_path, "media/leaflet.pdf", b"%PDF-1.4 and no more")


def test_a_phones_photograph_is_scaled_down_and_stood_upright(tmp_path):
    sideways = Image.Exif()
    sideways[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (4000, 3000)).save(tmp_path / "hall.jpg", exif=sideways)
    bundle = write_silent_bundle(tmp_path / "bundle", {"media/hall.JPG": (tmp_path / "hall.jpg").read_bytes()})
    with Image.open(bundle.path("media/hall.JPG")) as picture:
        assert (picture.size, dict(picture.getexif())) == ((1440, 1920), {})


def saved(picture, kind, **options):
    picture.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def captioned(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.ImageDescription] = "SECRET"
    return saved(Image.new("RGB", (40, 30), "red"), kind, exif=exif, comment=b"SECRET", xmp=b"SECRET") + b"SECRET"


def test_a_bundle_holds_only_what_the_screen_shows(tmp_path):
    photo = base64.b64encode(captioned("JPEG")).decode()
    files = {
        "documents/rules.html": (INPUTS / "html-hidden-and-spans/documents/rules.html").read_bytes(),
        "documents/leaflet.pdf": (INPUTS / "pdf-unseen-text/documents/leaflet.pdf").read_bytes(),
        "documents/menu.md": b"<!-- SECRET ![](../media/old.jpg) -->\n\n~~SECRET~~ ![](../media/Used.jpg)\n\n"
        + f"![](data:image/jpeg;base64,{photo})".encode(),
    }
    rows = "".join(f"a{number},Look.,Where is {number}?,{name}\n" for number, name in enumerate(files))
    folder = write_venue(tmp_path / "venue", answers=f"id,answer,questions,show\n{rows}")
    spare = {"media/used.jpg": captioned("JPEG"), "media/old.jpg": captioned("JPEG"), "media/codes.txt": b"SECRET"}
    for name, content in (files | spare).items():
        BundleWriter(folder).path(name).write_bytes(content)
    add_pages(read_venue(folder), folder, "cy", BundleWriter(tmp_path / "bundle"), Problems())

    written = {path.name: path.read_bytes() for path in (tmp_path / "bundle").rglob("*.*")}
    assert set(written) == {"rules.html.html", "leaflet.pdf.html", "leaflet.pdf.1.webp", "menu.md.html", "used.jpg"}
    embedded = base64.b64decode(written["menu.md.html"].split(b"base64,")[1].split(b'"')[0])
    everything = b"".join([*written.values(), embedded])
    for secret in [b"SECRET", b"9012", b"5582", b"diving board", b"creche is free", b"1.00"]:
        assert secret not in everything
    for kept in [b"No running", b"Birthday parties", b'<html lang="cy">']:
        assert kept in everything


def published(content, is_svg=False):
    problems = Problems()
    content = published_picture(content, is_svg, Place("picture"), problems)
    problems.raise_errors()
    return content


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF", "AVIF"])
def test_a_picture_loses_its_captions(kind):
    content = published(captioned(kind))
    assert b"SECRET" not in content
    with Image.open(io.BytesIO(content)) as picture:
        assert (picture.format, picture.size) == (kind, (40, 30))
        assert picture.convert("RGB").getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=4)


def test_what_was_erased_from_a_picture_is_gone():
    with Image.open(io.BytesIO(published(saved(Image.new("RGBA", (4, 4), (9, 9, 9, 0)), "PNG")))) as picture:
        assert picture.getpixel((1, 1)) == (0, 0, 0, 0)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_still_moves(kind):
    first, second = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))
    content = published(saved(first, kind, save_all=True, append_images=[second], duration=200, loop=0))
    with Image.open(io.BytesIO(content)) as picture:
        picture.seek(1)
        assert picture.convert("RGB").getpixel((4, 4)) == pytest.approx((0, 0, 255), abs=4)
        assert picture.info["duration"] == 200


@pytest.mark.parametrize("is_svg", [False, True])
def test_what_is_not_a_picture_is_refused(is_svg):
    with pytest.raises(FoyerError, match="picture: is damaged"):
        published(b"Door code 4471", is_svg)


def svg(drawing):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:ink="urn:example:editor"'
    return f'<svg {names} viewBox="0 0 400 300"><text x="20" y="30">Main Hall</text>{drawing}</svg>'.encode()


@pytest.mark.parametrize(
    "drawing",
    [
        "<!-- SECRET --><?note SECRET?><metadata>SECRET</metadata><desc>SECRET</desc><style>/* SECRET */</style>",
        '<g ink:label="SECRET" data-name="SECRET" content="SECRET"/><ink:page name="SECRET"/>',
        '<image href="C:/SECRET/plan.png"/>',
        '<g style="display:none"><path id="SECRET" d="M0 0h9v9z"/></g>',
        '<style>.off { opacity: 0 }</style><g class="off"><path id="SECRET" d="M0 0h9v9z"/></g>',
        '<text x="20" y="90" visibility="hidden">SECRET</text>',
        '<text x="20" y="90" fill="#fff">SECRET</text>',
        '<text x="20" y="90" fill="none">SECRET</text>',
        '<text x="420" y="90">SECRET</text>',
        "<defs><text>SECRET</text></defs>",
        '<clipPath id="c"><rect width="5" height="5"/></clipPath><text y="90" clip-path="url(#c)">SECRET</text>',
        '<text x="20" y="90">The SECRET</text><rect x="49" y="70" width="90" height="30"/>',
    ],
)
def test_an_svg_loses_what_it_does_not_draw(drawing):
    content = published(svg(drawing), is_svg=True)
    assert b"SECRET" not in content
    assert b">Main Hall<" in content


@pytest.mark.parametrize(
    "drawing",
    [
        '<rect y="70" width="200" height="30"/><text x="20" y="90" fill="#fff">KEPT 地図</text>',
        '<text x="20" y="90" opacity=".5" font-family="Nowhere" font-weight="bold" font-size="5">KEPT</text>',
        '<g display="none"><text id="t" x="20" y="90">KEPT</text></g><use href="#t"/>',
        '<text x="20" y="90" fill="none" stroke="red" transform="rotate(5)">A <tspan>big</tspan> KEPT</text>',
        '<style>text { fill: navy }</style><text x="20" y="90">KEPT</text><path d="M0 85h200" stroke="red"/>',
    ],
)
def test_an_svg_keeps_what_it_draws(drawing):
    content = published(svg(drawing), is_svg=True)
    assert b"KEPT" in content
    assert b"hidden" not in content
