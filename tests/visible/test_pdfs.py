from pathlib import Path

import pytest

from foyer.search.passages import cut
from support.documents import pdf
from support.english import ENGLISH
from support.venues import INPUTS


def typed(text, x=50, y=700, how=""):
    return f"q BT /F 10 Tf {how} {x} {y} Td ({text}) Tj ET Q "


TEA, CODE = typed("Tea is free.", y=800), "The code is 4471."
SCAN = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID f0> EI Q "
HIDDEN = {
    "black box": typed(CODE) + "45 695 100 16 re f",
    "white box": typed(CODE) + "1 g 45 695 100 16 re f",
    "black on black": "45 695 100 16 re f " + typed(CODE),
    "marker pen": typed(CODE) + "6 w 45 703.5 m 145 703.5 l S",
    "picture on top": typed(CODE) + "q 100 0 0 16 45 695 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q",
    "white": typed(CODE, how="1 g"),
    "nearly white": typed(CODE, how="0.96 g"),
    "no ink": typed(CODE, how="3 Tr"),
    "no ink, on a scan": SCAN + typed(CODE, how="3 Tr"),
    "tiny": typed(CODE, how="/F 1 Tf"),
    "clipped": "q 0 0 10 10 re W n " + typed(CODE) + "Q",
    "off the page": typed(CODE, x=700),
    "above the page": typed(CODE, y=900),
    "struck": typed(CODE) + "0.5 w 50 703 m 130 703 l S",
    "struck in red": typed(CODE) + "1 0 0 rg 50 702.5 80 0.6 re f",
}


@pytest.mark.parametrize("drawing", HIDDEN)
@pytest.mark.parametrize("page", ["", "/Rotate 90", "/CropBox [20 30 500 830] /Rotate 180"])
def test_words_that_the_page_does_not_show_are_left_out(blocks, problems, drawing, page):
    document = cut(blocks("a.pdf", pdf(f"q {HIDDEN[drawing]} Q {TEA}", page=page)), "", ENGLISH.search)
    assert [excerpt.text for excerpt in document.excerpts] == ["Tea is free."]
    assert [warning.place.row for warning in problems.warnings] == [1]


@pytest.mark.parametrize("kind", ["StrikeOut /QuadPoints [50 709 130 709 50 697 130 697]", "Square /IC [0 0 0]"])
def test_a_mark_made_in_a_pdf_viewer_hides_words(texts, kind):
    read = texts("a.pdf", pdf(TEA + typed(CODE), page=f"/Annots [<< /Subtype /{kind} /Rect [45 695 145 711] >>]"))
    assert " ".join(read).strip("█ ") == "Tea is free."


def test_a_redaction_that_was_never_applied_is_refused(blocks, problems):
    assert not blocks("a.pdf", pdf(typed(CODE), page="/Annots [<< /Subtype /Redact /Rect [45 695 145 711] >>]"))
    assert "apply the redactions" in problems.errors[0].cause


def test_new_words_typed_over_covered_ones(texts):
    drawing = typed("Tea is £1.") + "1 g 45 695 100 16 re f 0 g " + typed("Tea is £2.")
    assert texts("a.pdf", pdf(drawing)) == ["Tea is £2."]


@pytest.mark.parametrize(
    "drawing",
    [
        "45 695 100 16 re f " + typed(CODE, how="1 g"),
        "1 1 0 rg 45 695 100 16 re f 0 g " + typed(CODE),
        typed(CODE) + "50 698.5 m 130 698.5 l S",
        typed(CODE, how="0.7 g /F 6 Tf"),
        SCAN + typed(CODE),
    ],
)
def test_reversed_highlighted_underlined_and_pale_words_are_read(texts, problems, drawing):
    assert texts("a.pdf", pdf(drawing)) == [CODE]
    assert not problems.count


def test_a_scanned_page_is_named(texts, problems):
    assert texts("a.pdf", pdf(TEA, "", SCAN + "50 700 80 8 re f")) == ["Tea is free."]
    assert [str(warning).partition("a.pdf, ")[2][:20] for warning in problems.warnings] == ["page 3: is a picture"]


def test_ocr_counts_where_the_scan_shows_writing(texts):
    strokes = f"q 80 0 0 7 50 700 cm BI /W 60 /H 1 /BPC 8 /CS /G /F /AHx ID {'00f0f0' * 20}> EI Q "
    assert texts("a.pdf", pdf(SCAN + strokes + typed(CODE, how="3 Tr"))) == [CODE]


def test_a_leaflet_with_columns_a_blacked_out_code_a_struck_sentence_and_a_table(blocks):
    read = blocks("a.pdf", (INPUTS / "pdf-unseen-text/documents/leaflet.pdf").read_bytes())
    assert [(excerpt.heading, excerpt.text[-35:]) for excerpt in cut(read, "", ENGLISH.search).excerpts] == [
        ("Swimming lessons", "udes the loan of a float and a cap."),
        ("Birthday parties", "ch includes a lifeguard and a cake."),
        ("Membership prices", "Adult, Monthly: £30, Yearly: £300."),
        ("Membership prices", "Student, Yearly: £150."),
    ]


def test_a_leaflet_from_libreoffice_with_merged_cells_and_a_table_with_no_lines(texts):
    read = texts("a.pdf", Path(__file__).with_name("libreoffice.pdf").read_bytes())
    assert read[3].startswith("Only assistance dogs. A swim is £5.20 and towels are free to members.")
    assert [text.partition(", Good for")[0] for text in read[4:13]] == [
        "Hall hire",
        "Oak hall, Price Weekday: £30, Price Weekend: £30",
        "Elm hall on the first floor by the lift, Price Weekday: £20, Price Weekend: £25",
        "Ash hall, Price Weekday: £20, Price Weekend: £45",
        "Yew room, Price Weekend: £9",
        "Opening hours",
        "Monday to Friday, 9am to 5pm.",
        "Saturday, 10am to 4pm.",
        "Sunday, Closed.",
    ]


def test_a_tables_headings_hold_on_its_next_page(texts):
    first = typed("Room") + typed("Day", 200) + typed("Week", 300) + typed("Oak", y=686) + typed("£5", 200, 686)
    assert texts("a.pdf", pdf(first, typed("Elm") + typed("£40", 300))) == ["Oak, Day: £5.", "Elm, Week: £40."]


def test_a_page_that_is_cropped_to_nothing(blocks, problems):
    assert blocks("a.pdf", pdf(TEA, page="/CropBox [900 900 990 990]")) is None
    assert len(problems.errors) == 1


def test_a_wide_space_in_a_justified_line_makes_no_table(texts):
    assert texts("a.pdf", pdf(typed("Tea is free.") + typed("So is milk.", 120))) == ["Tea is free. So is milk."]


@pytest.mark.parametrize("y", [700, 700.13, 700.25, 700.38])
def test_thin_marks_are_read(texts, y):
    assert texts("a.pdf", pdf(typed("Open 9–5, at a_b.", y=y, how="/F 7 Tf"))) == ["Open 9–5, at a_b."]
