import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.core.errors import FoyerError
from foyer_tools.cli import main
from foyer_tools.venue_reader import read_venue
from foyer_tools.venue_reader.layouts import LAYOUTS, MAX_ANSWERS
from support.venues import INPUTS, own_examples, report, write_venue

HEAD = "id,answer,questions"
LEXICON = "kind,name,floor\nplace,Gym,1\nplace,Spa,2\n"

ERRORS = [
    ({"answers": f"{HEAD},child_anwser\na,Yes.,Why?,No."}, "answers.csv, row 1", "did you mean `child_answer`?"),
    ({"answers": f"{HEAD},expires\na,Yes.,Why?,2027-01-01"}, "answers.csv, row 1", "did you mean `until`?"),
    ({"answers": f"{HEAD},Answer\na,Yes.,Why?,No."}, "answers.csv, row 1", "two columns are called `answer`"),
    ({"answers": "a,Yes.,Why?"}, "answers.csv, row 1", "no row of headings"),
    ({"answers": f"{HEAD}\na,Yes.,Why?\n\nA,No.,How?"}, "answers.csv, row 4", "already used in row 2"),
    ({"answers": f"{HEAD}\na,Yes.,Why?\n,No.,How?"}, "answers.csv, row 3", "id is empty"),
    ({"answers": f"{HEAD}\na,,Why?"}, "answers.csv, row 2", "`a` has no answer"),
    ({"answers": "id,answer\na,Yes."}, "answers.csv, row 2", "no example questions"),
    ({"answers": f'{HEAD}\na,Yes.,Why?\nb,"No.,How?\nc,So.,Who?'}, "answers.csv, row 3", "does not end with one"),
    ({"answers": f"{HEAD},topic\na,Yes, we do.,Why?,"}, "answers.csv, row 2", "cut in two before `we do.`"),
    ({"answers": f"{HEAD}\na,Yes.,Why?,stray"}, "answers.csv, row 2", "`stray` is in a column with no heading"),
    ({"answers": f"{HEAD}\na,?!,Why?"}, "answers.csv, row 2", "no words that the voice can say"),
    ({"answers": f"{HEAD}\na,🙂,Why?"}, "answers.csv, row 2", "no words that the voice can say"),
    ({"answers": f"{HEAD}\na,It is {{tiem}}.,Why?"}, "answers.csv, row 2", "did you mean `time`?"),
    ({"answers": f"{HEAD}\na,At {{place.flor}}.,Why?"}, "answers.csv, row 2", "did you mean `floor`?"),
    ({"answers": f"{HEAD}\na,At {{place.__class__}}.,Why?"}, "answers.csv, row 2", "has a fact called `class`"),
    ({"answers": f"{HEAD}\na,The {{place is up.,Why?"}, "answers.csv, row 2", "brace without its partner"),
    ({"answers": f"{HEAD}\na,On {{asked floor}}.,Why?"}, "answers.csv, row 2", "needs `{list KIND by floor}`"),
    ({"answers": f"{HEAD}\na,Yes.,Is {{place.floor}} up?"}, "answers.csv, row 2", "cannot stand in a question"),
    ({"answers": f"{HEAD}\na,{{hours}},Why?"}, "answers.csv, row 2", "no rows in the table hours"),
    ({"answers": f"{HEAD}\na,It is {{time}}.,Why?", "venue": None}, "venue.toml", "add a line such as timezone"),
    ({"answers": f"{HEAD},until\na,Yes.,Why?,2027-01-01", "venue": ""}, "venue.toml", "(answers.csv, row 2)"),
    ({"answers": f"{HEAD},from,until\na,Yes.,Why?,2027-02-01,2027-01-01"}, "answers.csv, row 2", "is before from"),
    ({"answers": f"{HEAD},mood\na,Yes.,Why?,plesed"}, "answers.csv, row 2", "did you mean `pleased`?"),
    ({"answers": f"{HEAD},kiosk\na,Yes.,Why?,Hall"}, "answers.csv, row 2", "no kiosk is called `Hall`"),
    ({"answers": f"{HEAD},show\na,Yes.,Why?,plan.png"}, "answers.csv, row 2", "there is no `plan.png`"),
    ({"answers": f"{HEAD},show\na,Yes.,Why?,../venue.toml"}, "answers.csv, row 2", "outside the venue"),
    ({"answers": f"{HEAD},show\na,Yes.,Why?,C:\\plan.png"}, "answers.csv, row 2", "outside the venue"),
    ({"answers": f"{HEAD}\nfoyer.fier,Run.,Why?"}, "answers.csv, row 2", "did you mean `foyer.fire`?"),
    ({"answers": f"{HEAD}\na,{'word ' * 1000},Why?"}, "answers.csv, row 2", "limit of 4,000 letters"),
    ({"answers": f"{HEAD}\na,The café.,Why?".encode("mac_roman")}, "answers.csv, row 2", "old Mac encoding"),
    ({"answers": (INPUTS / "workbook/venue.xlsx").read_bytes()}, "answers.csv", "cannot be read as text"),
    ({"answers": ""}, "answers.csv", "has no answers yet"),
    ({"questions": "question\nWhy?"}, "questions.csv, row 1", "the column `id` is missing"),
    ({"lexicon": LEXICON + "place,gym,3"}, "lexicon.csv, row 4", "already in row 2"),
    ({"lexicon": "kind,name,also_caled\nplace,Gym,x"}, "lexicon.csv, row 1", "did you mean `also_called`?"),
    ({"lexicon": "kind,name,phone\nplace,Gym,1.63296E+09"}, "lexicon.csv, row 2", "rounded a number"),
    ({"lexicon": "kind,name,phone\nplace,Gym,#REF!"}, "lexicon.csv, row 2", "spreadsheet error"),
    ({"hours": "place,opens,closes\nGymn,9am,5pm"}, "hours.csv, row 2", "did you mean `Gym`?"),
    ({"hours": "days,opens,closes\nMon,9am,"}, "hours.csv, row 2", "both opens and closes"),
    ({"hours": "days,opens,closes\nMon-Fri,9am,5pm\nWed,9am,1pm"}, "hours.csv, row 3", "other hours than row 2"),
    ({"hours": "days,opens,from,until\nMon,closed,2027-12-25,2027-12-25"}, "hours.csv, row 2", "no day between"),
    ({"events": "title,starts,ends\nFair,2027-03-06,2027-03-05"}, "events.csv, row 2", "before the event starts"),
    ({"events": "title,starts\nQuiz,6 March 2027 7:30"}, "events.csv, row 2", "am or pm"),
    ({"events": "title,starts,repeats\nQuiz,2027-03-06,biweekly"}, "events.csv, row 2", "two ways"),
    ({"events": "title,starts,repeats,until\nQuiz,2027-03-06,daily,2199-01-01"}, "events.csv, row 2", "limit"),
    ({"event": "title,starts\nQuiz,2027-03-06"}, "event.csv", "did you mean `events.csv`"),
]
WARNINGS = [
    ({"answers": f"{HEAD}\na,Yes.,Why?\nb,No.,"}, "answers.csv, row 3", "`b` has no example questions"),
    ({"answers": f"{HEAD},Checked by\na,Yes.,Why?,me"}, "answers.csv, row 1", "`Checked by` is not read"),
    ({"answers": f"b,No.,How?\n{HEAD}\na,Yes.,Why?"}, "answers.csv, row 1", "above the headings"),
    ({"answers": f"{HEAD}\na,The cafÃ©.,Why?"}, "answers.csv, row 2", "damaged in saving"),
    (
        {"answers": f"{HEAD}\na,On {{place.floor}}.,Why?", "lexicon": LEXICON + "place,Shop,"},
        "answers.csv, row 2",
        "no `floor` for `Shop`",
    ),
    ({"lexicon": "kind,name\ntime,Morning"}, "lexicon.csv, row 2", "cannot refer to the kind `time`"),
    ({"hours": "place,opens,closes\nLibrary,9am,5pm"}, "hours.csv, row 2", "`Library` is not in lexicon"),
    ({"hours": "opens,from\nclosed,2027-12-25"}, "hours.csv, row 2", "never end"),
    ({"venue": 'timezone = "GMT"'}, "venue.toml, line 1", "no summer time"),
]
CASES = [("error", *case) for case in ERRORS] + [("warning", *case) for case in WARNINGS]


@pytest.mark.parametrize(("severity", "files", "place", "cause"), CASES, ids=[case[-1] for case in CASES])
def test_one_mistake_gives_one_line_with_its_place(tmp_path, severity, files, place, cause):
    [line] = report(write_venue(tmp_path, **{"lexicon": LEXICON} | files))
    assert line.startswith(f"{severity}: {place}: ") and cause in line
    assert main(["check", str(tmp_path)]) == (severity == "error")


def test_all_errors_come_at_once(tmp_path):
    write_venue(
        tmp_path,
        answers=f"{HEAD},mood\na,{{x}},Why?,cross",
        hours="days,opens,closes\nFunday,dawn,dusk",
        venue="nmae = 'A'",
    )
    with pytest.raises(FoyerError) as refusal:
        read_venue(tmp_path)
    assert len(str(refusal.value).splitlines()) == 6


def test_a_question_given_to_two_answers_teaches_neither(tmp_path):
    write_venue(tmp_path, answers=f"{HEAD}\na,Yes.,Why?|One\nb,No.,Two", questions="question,id\nwhy,B\nThree,")
    [line] = report(tmp_path)
    assert line.startswith("warning: questions.csv, row 2") and "both `b` and `a` (answers.csv, row 2)" in line
    assert own_examples(read_venue(tmp_path)) == [("One", "a"), ("Two", "b"), ("Three", None)]


def test_dated_rows_and_kiosks_share_an_id_and_its_topic(tmp_path):
    answers = f"{HEAD},topic,until,kiosk\na,Yes.,Why?,Help,,\na,Not now.,,,2027-03-01,\na,Here.,,,,HALL\n"
    rows = read_venue(write_venue(tmp_path, answers=answers, kiosks="name\nHall")).answers[:3]
    assert [(row.id, row.topic, row.kiosk) for row in rows] == [("a", "Help", None)] * 2 + [("a", "Help", "Hall")]


def test_files_are_named_as_they_are_on_disk(tmp_path):
    (tmp_path / "media").mkdir()
    (tmp_path / "media/Plan.PNG").touch()
    answers, lexicon = f"{HEAD},show\na,Yes.,Why?,media\\plan.png", 'kind,name,map,x,y\nplace,Gym,plan.png,10%,"2,5"'
    venue = read_venue(write_venue(tmp_path, answers=answers, lexicon=lexicon))
    assert venue.answers[0].show == "media/Plan.PNG"
    assert venue.lexicon[0].facts == {"map": "Plan.PNG", "x": "10", "y": "2.5"}


@pytest.mark.parametrize("target", ["private.txt", "."])
def test_a_link_out_of_the_venue_is_refused(tmp_path, target):
    (tmp_path / "private.txt").touch()
    folder = write_venue(tmp_path / "venue")
    (folder / "documents").mkdir()
    (folder / "documents/notes.txt").symlink_to(tmp_path / target)
    [line] = report(folder)
    assert line.startswith("error: documents/notes.txt: is a link")


def test_check_reads_the_documents_too(tmp_path, capsys):
    (write_venue(tmp_path) / "documents").mkdir()
    (tmp_path / "documents/guide.pdf").write_text("not a PDF")
    assert main(["check", str(tmp_path)]) == 1
    assert "guide.pdf" in capsys.readouterr().out


def test_too_many_answers(tmp_path):
    rows = "".join(f"\na{number},Yes.,Why {number}?" for number in range(MAX_ANSWERS + 1))
    assert report(write_venue(tmp_path, answers=HEAD + rows)) == [
        "error: answers.csv, row 6002: passes the limit of 6,000 rows for answers"
    ]


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "no such venue"), ("file", "a folder"), (".", "no answers.csv")]
)
def test_what_is_not_a_venue(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(FoyerError, match=cause):
        read_venue(tmp_path / name)


CELLS = [
    "",
    "a",
    "{a}",
    "{",
    "Gym",
    "9am",
    "5",
    "Mon",
    "2027-03-06",
    "6/3/27 9:00",
    "weekly",
    "-",
    '"',
    "\n",
    "\0",
    "🙂",
]


@given(st.sampled_from(sorted(LAYOUTS)), st.lists(st.lists(st.sampled_from(CELLS), max_size=11), max_size=4))
def test_any_cells_give_a_venue_or_problems_of_one_line(name, rows):
    headings = [column.name for column in LAYOUTS[name].columns]
    with tempfile.TemporaryDirectory() as scratch:
        lines = report(write_venue(Path(scratch), **{name: "\n".join(map(",".join, [headings, *rows]))}))
    assert all(line.isprintable() for line in lines)


def test_check_loads_no_trainer_and_no_voice():
    script = "import sys; from foyer_tools.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, "check", INPUTS / "clean"], text=True).split()
    assert "foyer_tools.venue_reader" in loaded
    assert {"sklearn", "jax", "onnx", "piper", "openpyxl"}.isdisjoint(loaded)
