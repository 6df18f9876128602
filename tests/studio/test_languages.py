"""Review and reports at a venue with several languages."""

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from foyer_tools.venue_reader import read_venue
from support.browser import visit
from support.servicing import foyer
from support.studio import QUICK_MODELS, SETTINGS, assert_accessible, collect, table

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


def test_the_pages_name_and_mark_a_questions_language_and_ask_in_any(browser, start):
    collect([HATS])
    with visit(browser, start(1).url, (1280, 800)) as page:
        page.click("#review-tab")
        expect(page.locator("#words[lang=sv]")).to_have_text(HATS["heard"])
        expect(page.locator("#about")).to_contain_text("Swedish")
        page.click("#try-tab")
        page.select_option("#try-language", label="Spanish")
        page.fill("#question", "¿Cuánto cuesta la entrada?")
        page.keyboard.press("Enter")
        expect(page.locator("#why li").first).to_contain_text("How much is a ticket?")
        assert_accessible(page)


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
