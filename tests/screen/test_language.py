"""The pages in a made-up language, which is English in Greek letters. Any Latin word left has bypassed screen.toml."""

import re
import shutil
import string
from datetime import date

import pytest
from playwright.sync_api import expect

from foyer.core import events
from foyer.core.venue import Settings
from foyer.language.language import Language
from foyer.language.loading import language_of
from support.browser import visit
from support.screen_rig import Rig, write_silent_bundle
from support.screen_states import STATES, enter

GREEK = "αβψδεφγηιξκλμνοπϙρστθωςχυζ"
TO_GREEK = str.maketrans(string.ascii_letters, GREEK + GREEK.upper())
PRODUCT_NAME = "Foyer"
NEVER_SHOWN = {"state", "view", "kind", "outcome", "mood", "speech", "bell"}  # so they must excuse no word on the page
STARTING_FIRST = sorted(STATES, key=lambda name: name != "starting")  # it has no topics to excuse a hidden one

# Hidden parts count too: another state would show them.
FIND_TEXTS = """() => [...document.querySelectorAll("*")].flatMap((node) => [
    ...[...node.childNodes].filter((child) => child instanceof Text && !node.matches("style")).map(({ data }) => data),
    ...["aria-label", "aria-description", "alt", "title", "placeholder"].map((name) => node.getAttribute(name) ?? ""),
    ...["::before", "::after"].map((part) => getComputedStyle(node, part).content.match(/"(.*)"/)?.[1] ?? ""),
])"""
FETCH = "async (name) => (await import('/link.js')).fetchData(name)"
FIND_SCENE = "async () => (await import('/link.js')).scene"


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings_in([part for name, part in value.items() if name not in NEVER_SHOWN])
    elif isinstance(value, list):
        for part in value:
            yield from strings_in(part)


@pytest.fixture(scope="module")
def greek(tmp_path_factory):
    def translate(quoted):
        return re.sub(
            r"\{\w+\}|.", lambda part: part[0].translate(TO_GREEK) if len(part[0]) == 1 else part[0], quoted[0]
        )

    folder = shutil.copytree(language_of(Settings()).folder, tmp_path_factory.mktemp("languages") / "el")
    english = (folder / "screen.toml").read_text(encoding="utf-8")
    english = english.replace('i = "I"', "")  # a rule of English alone
    (folder / "screen.toml").write_text(re.sub(r'"[^"\n]*"', translate, english), encoding="utf-8")
    return Language("el-GR", folder)


@pytest.fixture
def rig(silent_bundle, greek):
    with Rig(silent_bundle, language=greek) as rig:
        yield rig


def english_on(page, data=()):
    """Latin words on the page that are no part of a whole text from the kiosk, such as a name or an answer."""
    sent = {PRODUCT_NAME, *strings_in(page.evaluate(FIND_SCENE))}
    sent = {text.rstrip(".").casefold() for text in sent}
    sent |= {text.rstrip(".").casefold() for text in strings_in([page.evaluate(FETCH, name) for name in data])}
    spoken = page.locator("#announcer").text_content().split()  # the caption has an element for each word
    pattern = re.compile(
        "|".join(rf"(?<![a-z]){re.escape(text)}(?![a-z])" for text in sorted(sent, key=len)[::-1] if text)
    )
    typed = page.input_value("#place-search")
    texts = (text.replace(f"“{typed}”", "") for text in page.evaluate(FIND_TEXTS) if text not in spoken)
    texts = (
        text for text in texts if not (text[:2] == "… " and any(one.endswith(text[2:].casefold()) for one in sent))
    )
    return [text for text in texts if re.search("[a-z]", pattern.sub("", text.casefold()))]


@pytest.mark.parametrize(
    ("path", "states"),
    [("", STARTING_FIRST), ("agent", ["idle", "floor-plan"]), ("information?touch=no", ["idle", "faults"])],
)
def test_no_state_shows_english_of_its_own(browser, rig, path, states):
    with visit(browser, rig.url + path, reduced_motion="reduce") as page:
        for state in states:
            enter(state, rig, page)
            data = {"places": ["places"], "days": [f"days/{page.evaluate(FIND_SCENE)['firstDay']}"]}
            assert english_on(page, data.get(page.get_attribute("body", "data-view"), ())) == [], state


def test_the_check_notices_english(page):
    page.evaluate("document.getElementById('done').append('Done')")
    page.evaluate("document.getElementById('keys').ariaLabel = 'Keyboard'")
    assert english_on(page) == ["Keyboard", "Done"]


def test_the_rarer_words_are_the_languages_too(browser, greek, tmp_path):
    bundle = write_silent_bundle(tmp_path / "bundle", name="", staff_code="2468", record_sound=True)
    with Rig(bundle, language=greek) as rig, visit(browser, rig.url) as page:
        rig.screen.tell(keeps_words=True, knows_as_of=date(2027, 1, 2))
        expect(page.locator("#privacy")).to_contain_text("2 Ιανουαρίου 2027")
        enter("volume", rig, page)
        assert english_on(page) == []
        page.keyboard.press("1")
        page.click("#staff-keys .primary")
        expect(page.locator("#staff-code")).to_have_text(greek.screen["staff"]["wrong_code"])
        rig.screen.tell(keeps_words=False)
        rig.screen.use(None)
        rig.publish(events.FaultsChanged((events.Fault("bundle", "there is none", "Install one"),)))
        expect(page.locator("#hello")).to_have_text(greek.screen["welcome"]["no_venue"])
        assert english_on(page) == []


def test_the_capitals_and_the_keys_are_the_languages(rig, page):
    enter("hearing", rig, page)
    expect(page.locator("#first-words")).to_have_text("where can i get a cup of")
    enter("keyboard", rig, page)
    page.fill("#question", "")
    page.click("#keys button:text-is('ϙ')")
    page.click("#question-form button")
    assert rig.next_input() == events.Typed("ϙ")


def test_two_screens_are_named_in_the_language(browser, rig, greek):
    with visit(browser, rig.url + "both") as page:
        expect(page.locator("html")).to_have_attribute("lang", "el-GR")
        titles = [frame.get_attribute("title") for frame in page.locator("iframe").all()]
        assert titles == [greek.screen["labels"][name] for name in ("guide", "information")]


def test_the_words_stay_while_the_kiosk_is_away_and_change_if_it_returns_in_another_language(
    browser, silent_bundle, greek
):
    first = Rig(silent_bundle, language=greek).__enter__()
    with visit(browser, first.url) as page:
        page.wait_for_selector("#idea-list button")
        expect(page.locator("html")).to_have_attribute("lang", "el-GR")
        first.__exit__()
        expect(page.locator("#invitation")).to_have_text(greek.screen["invitation"]["offline"])
        assert english_on(page) == []
        with Rig(silent_bundle, first.screen.port) as second:
            expect(page.locator("#hello")).to_have_text("Hello, I’m Pip.")
            expect(page.locator("html")).to_have_attribute("lang", "en-GB")
            second.screen.set_language(greek)
            expect(page.locator("#done")).to_have_text(greek.screen["buttons"]["done"])
