import json
import subprocess
import sys

import pytest
import soundfile

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer.core.samples import RATE_HZ
from foyer_tools.cli import main

TESTS = """input,id,slots
Where is the café?,where,place=Café
Where is the café?,where,place=Main Hall
Where is the way out?,where_am_i,
Where am I?,where_am_i,
purple monkey dishwasher,,
"""


@pytest.fixture
def evaluate(starter_bundle, tmp_path, capsys):
    def run(tests, *options):
        (tmp_path / "tests.csv").write_text(tests, encoding="utf-8")
        status = main(["eval", str(starter_bundle), str(tmp_path / "tests.csv"), "--at", "2027-03-01T10:00", *options])
        return status, *capsys.readouterr()

    return run


def test_prints_the_shares_then_each_answer_and_writes_the_page(evaluate, tmp_path):
    status, printed, _ = evaluate(TESTS, "--html", str(tmp_path / "report.html"))
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert status == 0
    assert {"Top answer right 75.0%", "Answered rightly 50.0%", "Answered wrongly 50.0%", "Answered 0.0%"} <= set(lines)
    assert [line.split()[0] for line in lines[-4:]] == ["Answer", "where", "where_am_i", "Weighted"]
    assert "Where is the way out?" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_compares_the_papers_methods(evaluate):
    report = json.loads(evaluate(TESTS, "--json", "--compare")[1])
    assert report["compared"] == {"overlap": 75, "svm": 75, "memory": 75}


def test_sound_is_found_beside_the_file_and_bad_inputs_do_not_stop_the_rest(evaluate, tmp_path, visitor_voice):
    (tmp_path / "clips").mkdir()
    soundfile.write(tmp_path / "clips" / "exit.wav", visitor_voice("Where is the way out?"), RATE_HZ)
    tests = f"input,id\nclips/absent.wav,exit\n{'long ' * 1000},exit\nWhere am I?,nowhere\nclips/exit.wav,exit\n"
    status, printed, complaints = evaluate(tests, "--json")
    report = json.loads(printed)
    assert status == 1
    assert (report["on_topic"]["count"], report["on_topic"]["answered_rightly"]) == (1, 100)
    for row, error in zip((2, 3, 4), report["errors"], strict=True):
        assert f"tests.csv, row {row}: " in error
        assert error in complaints


def test_each_input_is_a_new_visitor(evaluate, starter_bundle):
    visit = Pipeline(Bundle(starter_bundle)).visit()
    visit.answer_text("Tell me about the library")
    assert visit.answer_text("Where is it?").id == "where"
    tests = "input,id\nTell me about the library,about_place\nWhere is it?,where\n"
    assert [mistake["row"] for mistake in json.loads(evaluate(tests, "--json")[1])["mistakes"]] == [3]


def test_each_reply_has_its_language_and_one_that_the_venue_lacks_is_refused_once(evaluate):
    report = json.loads(evaluate(TESTS, "--json", "--language", "EN")[1])
    assert report["languages"] == {"en": 5}
    assert report["replies"][0] == {"row": 2, "language": "en", "judgement": "right", "top": "where"}
    status, _, complaints = evaluate(TESTS, "--language", "sv")
    assert status == 1
    assert complaints.count("has no language 'sv'") == 1


def test_the_page_cannot_overwrite_the_tests(evaluate, tmp_path):
    status, _, complaints = evaluate(TESTS, "--html", str(tmp_path / "tests.csv"))
    assert status == 1
    assert ".html" in complaints
    assert (tmp_path / "tests.csv").read_text(encoding="utf-8") == TESTS


def test_plain_scoring_needs_nothing_from_the_laptops_install():
    program = "import sys, foyer_tools.commands.eval; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "jax", "jinja2", "openpyxl"} & set(loaded)


def test_two_questions_emergencies_and_false_alarms_are_scored(evaluate):
    tests = """input,id,urgent
Where is the café and when does it close?,where+hours,
Where is the café?,where+hours,
My friend has collapsed,,1
Where is the café?,,1
I can smell smoke,,
Is there wifi?,wifi,
"""
    report = json.loads(evaluate(tests, "--json")[1])
    assert (report["danger"]["caught"], report["danger"]["false_alarms"]) == (50, 25)
    assert report["on_topic"]["answered_rightly"] == pytest.approx(200 / 3, abs=0.01)
