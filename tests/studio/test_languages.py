"""Review and reports at a venue with several languages."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from foyer_tools.venue_reader import read_venue
from support.servicing import foyer
from support.studio import QUICK_MODELS, SETTINGS, collect, table

HATS = {"heard": "Säljer ni hattar?", "language": "sv-FI"}


@pytest.fixture
def venue(venue):
    (venue / "venue.toml").write_text(f'{SETTINGS}{QUICK_MODELS}languages = ["en", "sv-FI", "es"]\n', encoding="utf-8")
    return venue


def test_a_question_is_reviewed_in_its_language_and_teaches_that_edition(start, venue):
    collect(
        [{"heard": "Vad kostar en biljett för två?", "language": "sv-FI"}, "What is the price of a ticket for two?"]
    )
    studio = start(2)
    groups = {group[0]["language"]: group for group in studio("review")["groups"]}
    assert {code: len(group) for code, group in groups.items()} == {"en": 1, "sv": 1}
    (asked,) = groups["sv"]
    assert studio("advise", text=asked["text"], language="sv")["suggestions"][0]["id"] == "tickets"
    studio("name", seen=asked["seen"], kind="place", name="Shop", also_called="Affären")
    assert studio("advise", text="Var är affären?", language="sv")["slots"] == {"place": "Shop"}
    studio("label", seen=[asked["seen"]], verdict="answer", id="tickets")
    assert [row["language"] for name in ("labels", "names") for row in table(venue, name)] == ["sv-FI"] * 2
    whole = read_venue(venue)
    taught = [[one.text for one in edition.examples if one.from_visitor] for edition in (whole, *whole.editions)]
    assert taught == [[], ["vad kostar en biljett för två"], []]


def test_a_report_counts_visits_and_misses_by_language(venue):
    wifi = {"heard": "wifi?", "outcome": "answered", "answer": "wifi"}
    collect([wifi, HATS, wifi | {"visit": "both", "days_ago": 2}, HATS | {"visit": "both"}, wifi | {"language": "<b>"}])
    assert foyer("report", venue, "-o", venue.parent / "report.html") == 0
    page = LexborHTMLParser((venue.parent / "report.html").read_text(encoding="utf-8"))
    assert [[cell.text() for cell in row.css("th, td")] for row in page.css(".languages tbody tr")] == [
        ["English", "1", "2", "100%", "0"],
        ["Swedish", "2", "2", "0%", "2"],
        ["Spanish", "0", "0", "–", "0"],
        ["Others", "1", "1", "100%", "0"],
    ]
    assert page.css_first(".ranking [lang=sv]").text() == HATS["heard"]
