from datetime import UTC, datetime

from selectolax.lexbor import LexborHTMLParser

from foyer.core.events import Fault
from support.servicing import foyer
from support.studio import collect

MARKUP = "<script>alert(1)</script> do you sell hats?"


def saved(venue, *options):
    assert foyer("report", venue, "-o", venue.parent / "report.html", *options) == 0
    return LexborHTMLParser((venue.parent / "report.html").read_text(encoding="utf-8"))


def texts(page, selector):
    return [node.text() for node in page.css(selector)]


def test_the_figures_are_right_and_the_file_stands_alone(venue):
    summer = datetime(2020, 7, 1, 23, 30, tzinfo=UTC).timestamp()  # the next day in London
    timings = {"silence": 400, "recognise": 300, "reply": 50, "voice": 150}
    wifi = {"heard": "wifi?", "outcome": "answered", "answer": "wifi", "timings_ms": timings}
    collect([wifi | {"at": summer, "visit": "one"}] * 3 + [{"heard": "", "outcome": "noise", "at": None}])
    fault = Fault("microphone", "<b>it is missing", "Plug it in")
    collect([MARKUP, MARKUP], "Garden", faults=(fault,), health={"temperature_c": 51.5, "free_mb": "<i>"})
    page = saved(venue)
    assert texts(page, ".headlines dd") == ["4", "5", "60%", "0.6 s"]
    assert "Visits from 2 Jul 2020" in page.text()
    assert "00:00: 0 visits" not in texts(page, "svg title")
    assert texts(page, ".ranking span") == ["Is there wifi?", MARKUP]
    assert texts(page, ".warning") == ["Microphone: <b>it is missing. Plug it in."]
    assert "52 °C" in texts(page, ".facts dd")
    assert not page.css("script, link, img, [src], [href]")
    assert texts(saved(venue, "--days", 7), ".headlines dd") == ["3", "2", "0%", "–"]


def test_a_saved_report_quotes_nothing_that_one_visitor_alone_said(start, venue):
    lost = {"heard": "I am Jo and I am lost", "visit": "jo"}
    collect([lost, lost, "Do you sell hats?", "do you sell a hat", "burble", "burble"])
    studio = start(6)
    studio.label("burble", "garbled")
    assert "I am Jo" in studio("report")
    assert texts(saved(venue), ".ranking span") == ["Do you sell hats?"]
    assert "I am Jo" not in studio("report", to_keep=True)


def test_mistakes_are_one_line(venue, capsys):
    assert "No visits" in saved(venue).text()
    assert foyer("report", venue, "-o", venue / "answers.csv") == foyer("report", venue, "--days", 0) == 1
    assert foyer("report", venue / "nowhere") == foyer("studio", venue / "nowhere") == 1
    assert len(capsys.readouterr().err.splitlines()) == 4
