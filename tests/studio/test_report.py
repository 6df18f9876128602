import re
from datetime import UTC, datetime

from selectolax.lexbor import LexborHTMLParser

from foyer.core.events import Fault
from foyer.core.reply import Candidate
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


def test_what_staff_take_out_is_quoted_nowhere(start, venue):
    asked = ["I am Jo Smith of Mill Lane, can I get online?", "I'm Jo Smith of Mill Lane, can I get online please?"]
    unlabelled = "Sam Okoro here, is there a creche?"
    collect([*asked, "Has Smith left a parcel?", unlabelled, "Do you sell hats?"] * 2)
    studio = start(10)
    studio("label", seen=list(map(studio.seen, asked)), verdict="answer", id="wifi", corrected="Can I get online?")
    studio("correct", seen=[studio.seen(unlabelled)], text="Is there a creche?")
    assert texts(saved(venue), ".ranking span") == ["can i get online taught since", "Do you sell hats?"]
    files = "".join(path.read_text() for path in venue.rglob("*") if path.is_file())
    for place in (files, studio("report"), studio("report", to_keep=True)):
        assert not re.search("smith|mill lane|okoro", place, re.IGNORECASE)
    studio("undo", step=1)
    assert texts(saved(venue), ".ranking span") == ["Do you sell hats?"]


def test_urgent_turns_are_counted_and_never_quoted_or_offered(start, venue):
    said = "My husband hits me"
    released = {"outcome": "builtin", "reason": "understood", "candidates": (Candidate("foyer.injury", 0.9),)}
    urgent = [{"heard": said, "urgent": True, "visit": "a"}] * 2 + [{"heard": "My husband is hurt"} | released]
    collect([*urgent, said, said, {"heard": "My husband is outside", "visit": "a"}, "Do you sell hats?"])
    studio, page = start(7), saved(venue)
    assert texts(page, ".headlines div")[-1] == "Sent to help3"
    assert "in 2 of the visits" in page.text()
    assert "husband" not in page.text() + studio("report") + str(studio("review"))
    assert studio("state")["unlabelled"] == 1


def test_reports_and_sticks_use_words_for_staff(start, venue):
    health = {"quiet_peak_db": -120.0, "loudest_peak_db": -120.0, "under_voltage": True, "running_s": 3 * 86400}
    turn = {"heard": "where is the shop", "outcome": "answered", "answer": "where"}
    collect([turn], faults=(Fault("clock", "it is not set", "Run `foyer stick prepare --clock`"),), health=health)
    page = saved(venue)
    assert texts(page, ".ranking span") == ["Where is the [place]?"]
    assert texts(page, ".warning") == ["Clock: it is not set. Run “foyer stick prepare --clock”."]
    assert {"heard nothing", "has been too low", "3 days"} <= set(texts(page, ".facts dd"))
    studio = start(1)
    answer = next(one for one in studio("choices")["answers"] if one["id"] == "where")
    assert answer["text"] == "The [place] is on floor [its floor]."
    assert "{" not in "".join(one["text"] for one in studio("advise", text="where is the shop")["nearest"])
