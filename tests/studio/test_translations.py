import pytest
from playwright.sync_api import expect

from foyer.core.errors import FoyerError
from foyer_tools.starter import write_starter
from foyer_tools.studio.api import open_studio
from foyer_tools.venue_reader import read_venue
from support.browser import visit
from support.studio import Client, assert_accessible


@pytest.fixture
def venue(venue):
    with (venue / "venue.toml").open("a") as file:
        file.write('languages = ["en", "sv"]\n')
    return venue


def waiting(studio, **shown):
    return {(text["subject"], text["column"]): text for text in studio("translations", shown=shown)["texts"]}


def translate(studio, subject, column, translation, **shown):
    key = waiting(studio, **shown)[subject, column]["key"]
    studio("translate", language=shown.get("language", "sv"), key=key, translation=translation)


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_a_translation_is_saved_beside_its_original_and_can_be_marked_as_still_right(start, venue):
    studio = start()
    translate(studio, "wifi", "answer", "Wifi är gratis.")
    assert read_venue(venue).editions[0].answers[0].text == "Wifi är gratis."
    assert ("wifi", "answer") not in waiting(studio)
    edit(venue / "answers.csv", "The wifi is free.", "Our wifi is free.")
    old = waiting(studio)["wifi", "answer"]
    assert old["state"] == "old"
    studio("still-right", language="sv", key=old["key"])
    assert ("wifi", "answer") not in waiting(start())


def test_what_a_build_would_refuse_is_not_kept(start, venue):
    studio = start()
    with pytest.raises(FoyerError, match=r"lacks `\{place\.floor\}`"):
        translate(studio, "where", "answer", "{place} är här.")
    translate(studio, "Shop", "name", "Butiken")
    with pytest.raises(FoyerError, match="both called"):
        translate(studio, "Café", "name", "Butiken")
    assert [entry.name for entry in read_venue(venue).editions[0].lexicon] == ["Café", "Butiken", "Toilets"]


def test_a_row_that_has_changed_is_not_written_to(start, venue):
    studio = start()
    key = waiting(studio)["wifi", "answer"]["key"]
    edit(venue / "answers.csv", "is free", "costs a pound")
    with pytest.raises(FoyerError, match="has changed meanwhile"):
        studio("translate", language="sv", key=key, translation="Gratis.")


def test_editing_an_answer_of_the_studios_keeps_its_translation_and_makes_it_old(start, venue):
    studio = start()
    studio("write-answer", written={"answer": "No dogs.", "question": "Dogs?"})
    translate(studio, "dogs", "answer", "Inga hundar.")
    studio("edit-answer", number=0, written={"answer": "Yes.", "question": "Dogs?"}, as_of=studio("answers")["as_of"])
    text = waiting(studio)["dogs", "answer"]
    assert (text["translation"], text["state"]) == ("Inga hundar.", "old")


@pytest.mark.parametrize("xlsx", [False, True])
def test_plans_and_calendars_in_the_starter(venue, xlsx):
    write_starter(folder := venue.with_name("starter"), xlsx=xlsx, languages=["sv", "en"])
    before = read_venue(folder).editions[0].lexicon[0]
    with open_studio(folder) as server:
        studio = Client(server.url)
        studio("move-mark", name="Receptionen", to={"map": "ground-floor.svg", "x": 60, "y": 70})
        translate(studio, "Knitting Circle", "title", "Knitters", language="en")
    (edition,) = read_venue(folder).editions
    assert (edition.lexicon[0].name, edition.lexicon[0].facts) == (before.name, before.facts | {"x": "60", "y": "70"})
    assert edition.events[-1].title == "Knitters"


def test_the_tab(start, venue, browser):
    with visit(browser, start().url, (1280, 800)) as page:
        page.get_by_role("tab", name="Translations").click()
        expect(page.locator("#translations-note")).to_have_text("6 texts to do in Swedish")
        page.get_by_label("tickets: answer, in Swedish").fill("Fem pund.")
        page.get_by_label("wifi: answer, in Swedish").fill("<b>Gratis</b>")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#translations-note")).to_have_text("5 texts to do in Swedish")
        expect(page.get_by_label("tickets: answer, in Swedish")).to_have_value("Fem pund.")
        expect(page.get_by_label("tickets: answer, in Swedish")).to_be_focused()
        edit(venue / "answers.csv", "is free", "costs nothing")
        page.get_by_role("button", name="Keep as it is: Café").click()
        expect(page.get_by_label("wifi: answer, in Swedish")).to_have_value("<b>Gratis</b>")
        assert_accessible(page)
        page.get_by_role("button", name="Still right: wifi").click()
        expect(page.locator("#translations-note")).to_have_text("4 texts to do in Swedish")
