import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from foyer_tools.tables.problems import Problems
from foyer_tools.visible import read_blocks
from foyer_tools.visible.office import MAX_UNPACKED_XML_BYTES

SECRET = "<w:t>SECRET</w:t>"
STYLES = (
    '<w:style {} w:type="character" w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>',
    '<w:style {} w:type="character" w:styleId="Child"><w:basedOn w:val="Gone"/></w:style>',
    '<w:style {} w:type="character" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>',
)


def styled(properties, text=SECRET):
    return f"<w:r><w:rPr>{properties}</w:rPr>{text}</w:r>"


def field(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


def texts(tmp_path, *blocks):
    document = docx.Document()
    for style in STYLES:
        document.styles.element.append(parse_xml(style.format(nsdecls("w"))))
    document.element.body[:0] = parse_xml(f"<w:body {nsdecls('w')}>{''.join(blocks)}</w:body>")
    document.save(tmp_path / "leaflet.docx")
    return [block.text for block in read_blocks(tmp_path / "leaflet.docx", Problems())[1]]


@pytest.mark.parametrize(
    "unseen",
    [
        styled("<w:vanish/>"),
        styled("<w:strike/>"),
        styled('<w:dstrike w:val="true"/>'),
        styled('<w:color w:val="FFFFFF"/>'),
        styled('<w:sz w:val="2"/>'),
        styled('<w:rStyle w:val="Child"/>'),
        styled('<w:highlight w:val="black"/>'),
        styled('<w:color w:val="112233"/><w:shd w:val="clear" w:fill="112233"/>'),
        f"<w:del><w:r>{SECRET}</w:r></w:del>",
        "<w:ins><w:del><w:r><w:delText>SECRET</w:delText></w:r></w:del></w:ins>",
        f"<w:moveFrom><w:r>{SECRET}</w:r></w:moveFrom>",
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:r>{SECRET}</w:r></w:sdtContent></w:sdt>",
        f"{field('begin')}{field('begin')}{field('separate')}<w:r>{SECRET}</w:r>{field('end')}{field('end')}",
    ],
)
def test_what_word_does_not_show_is_not_read(tmp_path, unseen):
    (text,) = texts(tmp_path, f"<w:p><w:r><w:t>Open daily.</w:t></w:r>{unseen}</w:p>")
    assert text.rstrip("█") == "Open daily."


@pytest.mark.parametrize(
    "seen",
    [
        styled('<w:rStyle w:val="Child"/><w:vanish w:val="0"/>', "{}"),
        styled('<w:rStyle w:val="Loop"/>', "{}"),
        styled('<w:shd w:val="clear" w:fill="000000"/>', "{}"),
        styled('<w:color w:val="FFFFFF"/><w:shd w:val="clear" w:fill="003366"/>', "{}"),
        styled("<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>", "{}"),
        "<w:ins><w:hyperlink><w:r>{}</w:r></w:hyperlink></w:ins>",
        f"{field('begin')}<w:r><w:instrText>REF a</w:instrText></w:r>{field('separate')}<w:r>{{}}</w:r>{field('end')}",
        "<w:r><w:pict><w:txbxContent><w:p><w:r>{}</w:r></w:p></w:txbxContent></w:pict></w:r>",
    ],
)
def test_what_it_shows_is_read_as_text(tmp_path, seen):
    assert texts(tmp_path, f"<w:p>{seen.format('<w:t>Under &lt;b&gt; 5s.</w:t>')}</w:p>") == ["Under <b> 5s."]


def test_a_deleted_row_is_not_read_and_a_merged_cell_serves_each_of_its_rows(tmp_path):
    cell = "<w:tc><w:tcPr>{}</w:tcPr><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>"
    rows = [
        cell.format("", "Café") + cell.format('<w:vMerge w:val="restart"/>', "Ground"),
        cell.format("", "Shop") + cell.format("<w:vMerge/>", "SECRET"),
        "<w:trPr><w:del/></w:trPr>" + cell.format("", "SECRET") + cell.format("", "First"),
    ]
    table = "".join(f"<w:tr>{row}</w:tr>" for row in rows)
    assert texts(tmp_path, f"<w:tbl>{table}</w:tbl>") == ["Café, Ground.", "Shop, Ground."]


def test_a_file_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "leaflet.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (MAX_UNPACKED_XML_BYTES + 1))
    problems = Problems()
    assert read_blocks(tmp_path / "leaflet.docx", problems) is None
    assert "passes the limit of 32 MB" in problems.errors[0].cause
