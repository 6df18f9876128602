import re
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from foyer.core.errors import FoyerError
from foyer.core.templates import parse
from foyer.core.venue import is_builtin
from foyer_tools.cli import main
from foyer_tools.importing import import_venue, limits
from foyer_tools.venue_reader import read_venue
from foyer_tools.venue_reader.layouts import MAX_ANSWERS


def test_the_command_writes_a_venue_that_passes_check_with_nothing_of_the_starters(samples, tmp_path, capsys):
    folder = tmp_path / "library"
    assert main(["new", str(folder), "--from", str(samples / "library.html"), "--from", str(samples / "pool.txt")]) == 0
    printed = capsys.readouterr().out
    assert "Wrote 8 answers" in printed
    assert "Follow us for news" in printed
    assert main(["check", str(folder)]) == 0
    assert "8 answers, 8 example questions, 0 lexicon names, 0 warnings" in capsys.readouterr().out
    assert {path.name for path in folder.rglob("*.*")} == {"venue.xlsx", "venue.toml", "import-notes.txt"}


def test_nothing_is_overwritten(samples, tmp_path):
    (tmp_path / "venue.xlsx").write_text("mine")
    with pytest.raises(FoyerError, match="nothing is overwritten"):
        import_venue(tmp_path, [samples / "pool.txt"])
    assert (tmp_path / "venue.xlsx").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("faq.doc", "x", "save it as .docx"),
        ("faq.docx", "x", "not really .docx"),
        ("faq.odt", "x", "not really .odt"),
        ("faq.pdf", "x", "not a PDF"),
        ("faq.xlsx", "x", "not really .xlsx"),
        ("faq.txt", "", "no questions with answers"),
        ("faq.html", "<p>We are a library.</p>", "no questions with answers"),
        ("faq.txt", "x\n" * (limits.MAX_BLOCKS + 1), "limit for an import is 30,000"),
        ("faq.html", "<i>" * (limits.MAX_TAGS + 1), "limit for an import is 200,000"),
        ("faq.csv", "Is it free?,Yes.\n" * (MAX_ANSWERS + 1), "limit is 6,000"),
        ("absent.md", None, "no such file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_used_is_named_and_nothing_is_written(samples, tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(FoyerError, match=f"{name}: .*{cause}"):
        import_venue(tmp_path / "venue", [samples / "pool.txt", tmp_path / name])
    assert not (tmp_path / "venue").exists()


def test_braces_and_formulas_stay_text(imported):
    result = imported(csv='Question,Answer\nWhat is {time}?,"Type {place} or }{."\n=1+1?,=SUM(A1) is not run')
    assert [parse(answer) for answer in result.pairs.values()] == [("Type {place} or }{.",), ("=SUM(A1) is not run",)]
    cells = (cell for row in load_workbook(result.folder / "venue.xlsx")["answers"] for cell in row if cell.value)
    assert {cell.data_type for cell in cells} == {"s"}


def test_repeats_are_joined_and_a_second_answer_is_reported(imported):
    desk = "Please ask at the desk on the ground floor."
    rows = [
        "Is it free?,Yes.",
        "is it free,Yes.",
        "Is it free?,It is £2.",
        "A lift?,Yes.",
        f"Keys?,{desk}",
        f"Maps?,{desk}",
    ]
    result = imported(csv="\n".join(rows))
    assert result.pairs == {"Is it free?": "Yes.", "A lift?": "Yes.", "Keys?": desk}
    assert [example.text for example in result.venue.examples if example.id == "keys"] == ["Keys?", "Maps?"]
    assert result.unplaced == ["Is it free?\nIt is £2."]


def test_one_question_under_two_topics_keeps_both_answers(imported):
    result = imported(md="## Pool\n### How much is it?\n£4 a swim.\n## Gym\n### How much is it?\n£6 a visit.")
    assert result.pairs == {"Pool: How much is it?": "£4 a swim.", "Gym: How much is it?": "£6 a visit."}


def test_answers_that_will_not_do_aloud_are_named(imported):
    rows = ["Route?," + "Go on. " * 40, "Forms?,Click here.", "Dogs?,No.", "Fees?,TBC", "Shop?,Use click and collect."]
    assert imported(csv="\n".join(rows)).report.doubts == [
        "answers, row 2: `route` has 80 words, too many to say aloud",
        "answers, row 3: `forms` points to a link or a page, which a listener cannot follow",
        "answers, row 4: `dogs` is only a yes or a no, which will not fit other ways of asking",
        "answers, row 5: `fees` seems unfinished",
    ]


def test_what_check_would_refuse_is_kept_whole_in_the_notes(imported):
    long = "Go on. " * 700 + "Arrive."
    result = imported(csv=f"Route?,{long}\nFees?,#REF!\nDogs?,On a lead.")
    assert result.pairs == {"Dogs?": "On a lead."}
    assert long in (result.folder / "import-notes.txt").read_text(encoding="utf-8")


PIECES = [
    "Where is it?",
    "Can I go",
    "Upstairs.",
    "Parking",
    "Q: ",
    "A: ",
    "1. ",
    "- ",
    "## ",
    "**",
    "\n",
    "\n\n",
    "\t",
]
PIECES += [",", ";", '"', "{", "}", "=", "?", ":", "█", "Ground floor", "Level 2", "Department", "Floor", "Question"]
PIECES += ["Answer", "<h3>", "</h3>", "<p>", "<b>", "</b>", "<br>", "<table>", "<tr>", "<td>", "</table>", "<ul><li>"]
PIECES += ["<details><summary>", "</summary>", "<dt>", "<dd>", "<button>", "</button>", "<div class=faq>", "</div>"]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=60), st.sampled_from(["html", "md", "txt", "csv"]))
def test_any_file_is_refused_or_gives_a_venue_with_no_word_added_to_an_answer(pieces, suffix):
    with tempfile.TemporaryDirectory() as scratch:
        path, folder = Path(scratch, f"faq.{suffix}"), Path(scratch, "venue")
        path.write_text(text := " ".join(pieces), encoding="utf-8")
        with suppress(FoyerError):
            import_venue(folder, [path])
        for answer in read_venue(folder).answers if folder.exists() else ():
            if not is_builtin(answer.id) and len(parse(answer.text)) == 1:
                assert set(re.findall(r"\w+", answer.text)) <= set(re.findall(r"\w+", text))


def test_a_row_with_no_question_is_not_added_to_the_answer_above(imported):
    result = imported(
        csv="Export of 2 May\nIs it free?,It is £2.\n,Upstairs\nCan I park?,You can park:\n,In Mill Lane."
    )
    assert result.pairs == {"Is it free?": "It is £2.", "Can I park?": "You can park: In Mill Lane."}
    assert set(result.topics.values()) == {""}
    assert result.unplaced == ["Upstairs"]
