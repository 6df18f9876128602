"""A small venue in English, Japanese, Swedish and German, of which the last is not translated."""

import pytest
from playwright.sync_api import expect

from foyer.core import events
from foyer.core.reply import Reply
from foyer.core.speech import Phoneme
from foyer.core.taps import ChooseLanguage
from foyer.language.loading import load
from foyer.screen.caption import Caption, Words
from foyer.screen.codes import WEB_ADDRESS
from foyer.screen.scene import Scene
from screen.test_browser import assert_accessible
from support.english import ENGLISH
from support.screen_rig import MORNING, SilentPipeline, write_translated_bundle
from support.venues import write_venue

ANSWERS = """id,answer,questions,topic,answer:ja,answer:sv
where,{place}: floor {place.floor}.,Where is {place}?,,{place}は{place.floor}階です。,{place}: plan {place.floor}.
wifi,The wifi is free.,Is there wifi?,,無線は無料です。,Vårt wifi är gratis.
dogs,Dogs are welcome.,Can I bring a dog?,,,
"""
LEXICON = """kind,name,floor,name:ja,say_as:ja,name:sv
place,Library,2,図書室,,Bibliotek
place,Gym,1,ジム,,Övningssal
place,Hall,1,東雲,あかつき,Aula
place,Office,3,受付,,Ordersal
"""


def bundle_in(folder, *tags):
    venue = write_venue(folder / "venue", venue=f"languages = {list(tags)}", answers=ANSWERS, lexicon=LEXICON)
    return write_translated_bundle(venue, folder / "bundle")


@pytest.fixture(scope="module")
def silent_bundle(tmp_path_factory):
    return bundle_in(tmp_path_factory.mktemp("languages"), "en", "ja", "sv", "de")


@pytest.fixture
def scene(silent_bundle):
    return Scene(SilentPipeline(silent_bundle, lambda: MORNING), ENGLISH, browser_sound=False)


def reply_in(rig, tag, *asked):
    rig.speaking = tag
    return rig.reply("", *asked)


def chosen(tag):
    return events.Replied(Reply("builtin", "Yes.", "Yes.", "language-chosen", language=tag))


def test_the_scene_follows_the_reply_and_returns_to_the_default(rig, scene):
    assert [one["name"] for one in scene.whole["languages"]] == ["English", "日本語", "Svenska", "Deutsch"]
    scene.follow(events.Replied(reply_in(rig, "sv", "where", "Gym")))
    assert scene.whole["visitorLanguage"]["words"] == load("sv").screen
    assert scene.offer("place", "Gym", "").entry.name == "Övningssal"
    assert scene.whole["topics"] == [("", ("Vårt wifi är gratis.",))]
    assert scene.opened_by("Vårt wifi är gratis.").id == "wifi"
    scene.follow(events.VisitorLeft())
    assert (scene.whole["visitorLanguage"], scene.whole["openings"]) == (None, [])


def test_choosing_a_language_keeps_an_answer_or_an_emergency_but_not_an_apology(rig, scene):
    urgent = Reply("builtin", "Leave now.", "", "", urgent=True)
    for reply, is_kept in [(rig.reply("", "wifi"), True), (urgent, True), (Reply("unknown", "Sorry.", "", ""), False)]:
        scene.follow(events.Replied(reply))
        scene.follow(chosen("ja"))
        shown = scene.whole["reply"]
        assert (shown and (shown["text"], shown["language"])) == ((reply.text, "en-GB") if is_kept else None)
        assert scene.whole["visitorLanguage"]["tag"] == "ja"


def test_a_venue_in_japanese_alone_has_no_language_buttons(tmp_path):
    venue = write_venue(
        tmp_path / "venue", venue='languages = ["ja"]', answers="id,answer,questions\na,無料です。,料金は？\n"
    )
    pipeline = SilentPipeline(write_translated_bundle(venue, tmp_path / "bundle"), lambda: MORNING)
    whole = Scene(pipeline, load("ja"), browser_sound=False).whole
    assert (whole["language"], whole["languages"], whole["visitorLanguage"]) == ("ja", [], None)


def test_a_japanese_caption_moves_on_with_the_vowels_and_an_english_part_with_the_spaces():
    words, text = Words(load("ja").text, ENGLISH.text), "図書室は、右です。Dogs are welcome."
    caption, shown = Caption(text, text, words), words.shown(text, ["Dogs are welcome."])

    def reached(sentence, symbols):
        phonemes = tuple(Phoneme(symbol, 0.0, 0.1) for symbol in symbols)
        _, count = caption.cues(events.Speaking(sentence, phonemes, 0, 1))[-1]
        return "".join(word + space for word, space, _ in shown[:count])

    assert reached("図書室は、右です。", "toɕoɕitsɯwa") == "図書室は、"
    assert reached("", "mig") == "図書室は、右"
    assert reached("", "idesɯ") == "図書室は、右です。"
    assert reached("Dogs are welcome.", "dɒɡz ɑ") == "図書室は、右です。Dogs are "
    assert [word for word, _, untranslated in shown if untranslated] == ["Dogs", "are", "welcome."]


def test_a_web_address_ends_where_japanese_goes_on():
    assert WEB_ADDRESS.findall("https://example.org/aをご覧ください。") == ["https://example.org/a"]


def test_a_visitor_chooses_japanese_and_types_and_finds_a_place_in_kana(rig, page):
    def tap(keys, text):
        for key in text:
            page.click(f"#{keys} button:text-is('{key}')")

    page.click("#home .languages :text('日本語')")
    assert rig.answer_tap().language == "ja"
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    page.click("#show-places")
    expect(page.locator("#place-list button")).to_have_text(["東雲", "受付", "ジム", "図書室"])
    tap("place-keys", "としよ小")
    expect(page.locator("#place-list button")).to_have_text(["図書室"])
    page.click("#place-list button")
    assert rig.answer_tap().slots == {"place": "Library"}
    expect(page.locator("#caption")).to_have_text("図書室は2階です。")
    page.click("#show-keyboard")
    tap("keys", "は゛゜は゛゛つ小")
    tap("keys", ["ABC", "b"])
    expect(page.locator("#question")).to_have_value("ぱはっb")
    page.fill("#question", "むせん")
    page.click("#completions button")
    assert rig.answer_tap().id == "wifi"
    rig.publish(events.VisitorLeft())
    expect(page.locator("#hello")).to_have_text("Hello, I’m Pip.")
    expect(page.locator("#keys :text-is('q')")).to_be_attached()


def test_an_answer_stays_when_the_language_changes_and_swedish_letters_are_their_own(rig, page):
    rig.show(reply_in(rig, "ja", "dogs"))
    expect(page.locator("#caption[lang=ja] [lang=en-GB]")).to_have_text(["Dogs", "are", "welcome."])
    page.click("#show-languages")
    page.click("#languages :text('Svenska')")
    assert rig.next_input() == events.Tapped(ChooseLanguage("sv"))
    rig.publish(chosen("sv"))
    expect(page.locator("#done")).to_have_text(load("sv").screen["buttons"]["done"])
    expect(page.locator("#caption[lang=ja]")).to_contain_text("Dogs are welcome.")
    page.click("#show-topics")
    page.click("#browse-places")
    expect(page.locator("#place-list button")).to_have_text(["Aula", "Bibliotek", "Ordersal", "Övningssal"])
    page.keyboard.type("o")
    expect(page.locator("#place-list button")).to_have_text(["Ordersal"])


@pytest.mark.parametrize(("tag", "size"), [("ja", (800, 480)), ("de", (480, 800))])
def test_axe_finds_no_violation_and_the_words_fit(browser, rig, tag, size):
    rig.speaking = tag
    assert_accessible(browser, rig, "", size, ["idle", "keyboard", "languages"])
