"""Documents made into pages at build time."""

import pytest
from PIL import ExifTags, Image

from foyer.core.errors import FoyerError
from foyer.screen.files import page_name
from support.screen_rig import write_silent_bundle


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


@pytest.mark.parametrize("name", ["documents/notes.md", "documents/notes.txt"])
def test_markup_in_markdown_or_text_is_shown_as_written(tmp_path, name):
    _, page = page_of(tmp_path, name, b"Type <b> for bold")
    assert "Type &lt;b&gt; for bold" in page


def test_a_pdf_becomes_pictures(tmp_path):
    sheet = Image.new("RGB", (200, 100), "red")
    sheet.save(tmp_path / "leaflet.pdf", save_all=True, append_images=[sheet])
    bundle, page = page_of(tmp_path, "media/leaflet.pdf", (tmp_path / "leaflet.pdf").read_bytes())
    assert page.count("<img") == 2
    with Image.open(bundle.path("pages/media/leaflet.pdf.2.webp")) as picture:
        assert picture.size == (1600, 800)


def test_a_broken_pdf_is_named(tmp_path):
    with pytest.raises(FoyerError, match=r"media/leaflet\.pdf: not a PDF"):
        page_of(tmp_path, "media/leaflet.pdf", b"%PDF-1.4 and no more")


def test_a_phones_photograph_is_scaled_down_and_stood_upright(tmp_path):
    sideways = Image.Exif()
    sideways[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (4000, 3000)).save(tmp_path / "hall.jpg", exif=sideways)
    bundle = write_silent_bundle(tmp_path / "bundle", {"media/hall.JPG": (tmp_path / "hall.jpg").read_bytes()})
    with Image.open(bundle.path("media/hall.JPG")) as picture:
        assert (picture.size, dict(picture.getexif())) == ((1440, 1920), {})
