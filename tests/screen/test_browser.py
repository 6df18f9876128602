"""The pages in Chromium, with the test in the turn machine's place."""

import io
import re
from dataclasses import replace
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from foyer.core import events
from foyer.core.reply import Passage, Reply, Table
from foyer.core.venue import Entry
from support.browser import visit
from support.screen_rig import MORNING, NIGHT, Rig, blank_pdf, write_silent_bundle
from support.screen_states import STATES, enter

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
FIND_VIOLATIONS = """async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
    const { violations } = await axe.run({ runOnly, iframes: false, preload: false, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
}"""
FIND_STRAYS = """() => [...document.querySelectorAll("button, #privacy, .scrolls, .panel")].filter((node) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const outside = left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
    return node.checkVisibility() && outside && !node.parentElement.closest("#topic-list, .scrolls");
}).map((node) => node.outerHTML.slice(0, 80))"""
FIND_CUT = """() => [...document.querySelectorAll("#caption-space, #heard, #suggestions, #thought, #welcome, #faults")]
    .filter((node) => node.scrollHeight > node.clientHeight + 1).map((node) => `${node.id} is cut`)"""
MARKUP = "<img src=x><b>bold</b> &amp;"


def mouth_height(page):
    return page.evaluate("document.querySelector('.lips').getBBox().height")


def assert_accessible(browser, rig, path, size, states, switches=()):
    assert AXE.is_file(), "run `npm ci` to fetch axe-core"
    with visit(browser, rig.url + path, size, reduced_motion="reduce") as page:
        page.evaluate(AXE.read_text(encoding="utf-8"))
        for state in states:
            enter(state, rig, page, switches)
            assert page.evaluate(FIND_VIOLATIONS) + page.evaluate(FIND_STRAYS) + page.evaluate(FIND_CUT) == [], state


@pytest.mark.parametrize(
    ("path", "size", "states"),
    [
        ("", (800, 480), STATES),
        (
            "",
            (480, 800),
            ["idle", "floor-plan", "three-maps", "keyboard", "faults", "emergency-map", "choices", "wordy"],
        ),
        ("agent", (1920, 1080), ["listening", "floor-plan", "emergency"]),
        ("information", (1280, 720), ["idle", "events", "emergency-map"]),
    ],
)
def test_axe_finds_no_violation_and_nothing_leaves_the_screen(browser, rig, path, size, states):
    assert_accessible(browser, rig, path, size, states)


@pytest.mark.parametrize("size", [(800, 480), (480, 800)])
def test_large_text_and_lowered_controls_together_still_fit(browser, rig, size):
    assert_accessible(browser, rig, "", size, ["idle", "route", "keyboard", "places", "days"], ["large", "lowered"])


def test_a_venues_awkward_colours_stay_legible(browser, tmp_path):
    bundle = write_silent_bundle(tmp_path / "bundle", colour="#ffff00", accent_colour="#000080", record_sound=True)
    with Rig(bundle) as rig:
        assert_accessible(browser, rig, "", (800, 480), ["idle", "passage", "closed"])


def test_provisional_words_give_way_to_the_reading_and_leave_with_the_visitor(rig, page):
    rig.publish(events.VisitorArrived("motion"))
    expect(page.locator("#thought")).to_contain_text("Hello there")
    rig.publish(events.StateChanged("listening"), events.HeardSoFar("wear is the zebra"))
    expect(page.locator(".provisional:visible")).to_have_text("wear is the zebra")
    rig.show(rig.reply("where is the zebra", "wifi"))
    expect(page.locator("#heard:not(.provisional)")).to_have_text("where is the zebra")
    page.click("#show-keyboard")
    page.keyboard.type("zebra again")
    rig.publish(events.VisitorLeft())
    expect(page.locator("#home")).to_be_visible()
    assert "zebra" not in page.content() + page.input_value("#question")


def test_lips_and_caption_follow_the_sound_and_stop_with_it(rig, page):
    rig.show(Reply("answered", "Ah, yes.", "Ah, yes.", ""), "speaking")
    expect(page.locator("#caption")).to_have_text("Ah, yes.")
    shut = mouth_height(page)
    rig.speak("Ah, yes.", "a a", each_s=100)
    expect(page.locator(".said")).to_have_text(["Ah,"])
    assert mouth_height(page) > shut + 15
    rig.publish(events.StateChanged("listening"))
    expect(page.locator("#agent")).to_have_attribute("data-pose", re.compile("listening"))
    assert mouth_height(page) == shut


@pytest.mark.parametrize("mood", ["pleased", "puzzled"])
def test_the_agent_shows_the_mood(rig, page, mood):
    rig.show(Reply("answered", "Well.", "Well.", "", mood=mood), "speaking")
    expect(page.locator("#sparkles" if mood == "pleased" else "#query")).to_be_visible()


def test_a_place_is_marked_where_the_lexicon_says_and_the_code_scans(rig, page):
    place = Entry("place", "Café", facts={"map": "ground-floor.svg", "x": "25", "y": "70"})
    rig.show(Reply("answered", "The Café is £2 away.", "", "", places=(place,)))
    expect(page.locator(".mark.here span")).to_be_visible()
    page.wait_for_function("() => document.querySelector('.panel').getAnimations().length === 0")
    plan, pin = page.locator(".frame img").bounding_box(), page.locator(".mark.place").bounding_box()
    assert (pin["x"] - plan["x"]) / plan["width"] == pytest.approx(0.25, abs=0.01)
    assert (pin["y"] - plan["y"]) / plan["height"] == pytest.approx(0.70, abs=0.01)
    page.click("#takeaway button")
    picture = Image.open(io.BytesIO(page.locator("#enlarged").screenshot()))
    assert zxingcpp.read_barcode(picture).text == "The Café is £2 away."


def test_a_visitor_can_tap_a_topic_a_yes_or_the_keys(rig, page):
    page.click("#show-topics")
    assert rig.inputs.get(timeout=60) == events.Touched()
    page.get_by_role("button", name="House rules").click()
    question = page.locator("#topic-list button").first
    question.click()
    assert rig.next_input() == events.Typed(question.inner_text())
    rig.show(rig.reply("my parrot", "dogs", verdict="unsure"))
    page.get_by_role("button", name="Yes").click()
    assert rig.next_input() == events.Typed("Yes")
    page.click("#show-keyboard")
    for key in ["w", "i", "x", "Delete", "Space", "5", "Ask"]:
        page.get_by_role("button", name=key, exact=True).click()
    assert rig.next_input() == events.Typed("wi 5")
    page.click("#done")
    assert rig.next_input() == events.Finished()


def test_chatter_nearby_does_not_take_the_keyboard_or_what_was_typed(rig, page):
    enter("keyboard", rig, page)
    rig.publish(events.HeardSoFar("chatter"))
    rig.show(Reply("noise", "Pardon?", "", ""))
    expect(page.locator("#caption")).to_have_text("Pardon?")
    expect(page.locator("#keys")).to_be_visible()
    rig.show(rig.reply("chatter", "wifi"))
    expect(page.locator("#caption")).to_be_visible()
    page.click("#show-keyboard")
    expect(page.locator("#question")).to_have_value("can i")


def test_nobodys_text_is_markup(browser, tmp_path):
    bundle = write_silent_bundle(tmp_path / "bundle", name=MARKUP, agent_name=MARKUP, facts=(MARKUP,))
    place = Entry("place", MARKUP, facts={"map": "streets.svg", "x": "50", "y": "50"})
    reply = Reply("found", MARKUP, "", "", MARKUP, places=(place,), suggestions=(MARKUP,))
    table, passage = Table(MARKUP, ((MARKUP, MARKUP),), (MARKUP, MARKUP)), Passage(*[MARKUP] * 5)
    with Rig(bundle) as rig, visit(browser, rig.url) as page:
        rig.show(replace(reply, show="media/streets.svg", table=table, passage=passage))
        rig.publish(events.FaultsChanged((events.Fault(*[MARKUP] * 3),)), events.Notice(MARKUP, (MARKUP,)))
        for selector in ["#notice-text", "#caption", "#heard", "h1", "td", "mark", ".mark.place", "#suggestions"]:
            expect(page.locator(selector)).to_have_text(MARKUP)
        assert page.locator("img[src=x], b:text-is('bold')").count() == 0


def test_a_venues_page_shows_its_own_picture_and_takes_no_touch(browser, tmp_path):
    files = {"documents/menu.html": b'<h1>Menu</h1><img src="../media/logo.svg" alt="Logo">'}
    with Rig(write_silent_bundle(tmp_path / "bundle", files)) as rig, visit(browser, rig.url) as page:
        rig.show(Reply("answered", "Look.", "", "", show="documents/menu.html"))
        expect(page.frame_locator("iframe").locator("h1")).to_have_text("Menu")
        page.wait_for_function("() => document.querySelector('iframe').contentDocument.images[0].naturalWidth > 0")
        expect(page.locator("iframe")).to_have_css("pointer-events", "none")
        expect(page.locator("iframe")).to_have_attribute("sandbox", "allow-same-origin")


def test_a_pdf_that_is_cut_says_so(browser, tmp_path):
    bundle = write_silent_bundle(tmp_path / "bundle", {"media/guide.pdf": blank_pdf(13)})
    with Rig(bundle) as rig, visit(browser, rig.url) as page:
        rig.show(Reply("answered", "Look.", "", "", show="media/guide.pdf"))
        expect(page.get_by_text("Only the first 12 of 13 pages are shown.")).to_be_in_viewport()
        expect(page.frame_locator("iframe").locator("img")).to_have_count(12)


def test_the_chat_loop_moves_on_silently_unless_paused(browser, rig):
    with visit(browser, rig.url) as page:
        page.clock.install()
        page.reload()
        facts = rig.pipeline.bundle.venue.settings.facts
        expect(page.locator("#thought")).to_contain_text(facts[0])
        ideas = page.inner_text("#idea-list")
        page.clock.run_for(20_000)
        expect(page.locator("#idea-list")).not_to_have_text(ideas, use_inner_text=True)
        expect(page.locator("#thought")).not_to_contain_text(facts[0])
        assert rig.inputs.empty()
        page.click("#show-access")
        page.click("#still")
        page.keyboard.press("Escape")
        paused = page.inner_text("body")
        page.clock.run_for(20_000)
        assert page.inner_text("body") == paused


def test_reduced_motion_stops_every_animation(rig, page):
    rig.publish(events.VisitorArrived("button"), events.StateChanged("listening"))
    page.wait_for_function("() => document.getAnimations().length > 1")
    page.emulate_media(reduced_motion="reduce")
    page.wait_for_function("() => document.getAnimations().length === 0")


def test_the_screen_dims_while_closed_and_wakes_for_a_visitor(rig, page):
    def brightness():
        return Image.open(io.BytesIO(page.screenshot())).convert("L").resize((1, 1)).getpixel((0, 0))

    by_day = brightness()
    rig.set_time(NIGHT)
    expect(page.locator("#hello")).to_contain_text("closed")
    assert brightness() < by_day / 4
    rig.publish(events.VisitorArrived("button"))
    expect(page.locator("#agent")).not_to_have_attribute("data-pose", "asleep")
    rig.publish(events.VisitorLeft())
    rig.set_time(MORNING)
    expect(page.locator("#open")).to_have_text("Open now")


def test_the_small_print_says_what_is_kept(browser, page, tmp_path):
    expect(page.locator("#privacy")).to_contain_text("encrypted for 90 days")
    expect(page.locator("#privacy")).not_to_contain_text("recorded")
    with Rig(write_silent_bundle(tmp_path / "bundle", record_sound=True)) as rig, visit(browser, rig.url) as other:
        expect(other.locator("#privacy")).to_contain_text("Sound is recorded")
        rig.screen.tell(keeps_words=False)
        expect(other.locator("#privacy")).to_have_text("Nothing you say is kept.")


def test_faults_and_notices_are_shown_and_a_choice_comes_back(rig, page):
    enter("faults", rig, page)
    expect(page.locator("#faults")).to_contain_text("can’t be sure of the time")
    assert "stick" not in page.inner_text("body")
    expect(page.locator("#talk")).to_be_hidden()
    page.get_by_role("button", name="For staff").click()
    expect(page.get_by_text("Set it with a service stick")).to_be_visible()
    enter("notice", rig, page)
    for _ in range(3):
        page.keyboard.press("Escape")
    page.get_by_role("button", name="An hour later").click()
    assert rig.next_input() == events.Chose("An hour later")


def test_a_kiosk_with_no_venue_says_so(rig, page):
    rig.screen.use(None)
    rig.publish(events.FaultsChanged((events.Fault("bundle", "there is none", "Install one from a stick"),)))
    expect(page.locator("#invitation")).to_contain_text("no venue loaded")
    expect(page.locator("#remedies")).to_contain_text("from a stick")


def test_staff_hold_the_name_and_give_the_code_to_change_the_volume(browser, tmp_path):
    with Rig(write_silent_bundle(tmp_path / "bundle", staff_code="2468")) as rig, visit(browser, rig.url) as page:
        page.clock.install()
        rig.publish(events.VolumeChanged(70))
        page.click("h1")
        page.clock.run_for(5000)
        expect(page.locator("#staff")).to_be_hidden()
        page.mouse.down()
        page.clock.run_for(5000)
        page.mouse.up()
        for key in ["2", "4", "6", "8", "OK", "Quieter"]:
            page.get_by_role("button", name=key, exact=True).click()
        assert rig.next_input() == events.SetVolume(60)


def test_the_page_returns_by_itself_and_reports_that_it_draws(browser, silent_bundle):
    first = Rig(silent_bundle).__enter__()
    with visit(browser, first.url) as page:
        first.show(first.reply("where is the zebra", "wifi"))
        expect(page.locator("#heard")).to_be_visible()
        first.__exit__()
        expect(page.locator("#hello")).to_have_text("One moment, please.")
        assert "zebra" not in page.content()
        with Rig(silent_bundle, first.screen.port) as second:
            expect(page.locator("#hello")).to_contain_text("Pip")
            page.evaluate("() => new Promise(requestAnimationFrame)")
            page.click("#talk")
            assert second.next_input() == events.Pressed()
            assert second.screen.undrawn_s() is not None


def test_two_screens_share_the_work(browser, rig):
    with visit(browser, rig.url + "both?touch=no", (1600, 480)) as page:
        rig.show(rig.reply("Where is the café?", "where", "Café"))
        agent, information = (page.frame_locator(f"[name={name}]") for name in ("agent", "information"))
        expect(agent.locator("#agent")).to_be_visible()
        expect(information.locator(".mark.place span")).to_be_visible()
        expect(agent.locator(".panel")).to_have_count(0)
        expect(information.locator("#agent")).to_be_hidden()
        expect(information.locator("nav")).to_be_hidden()


def test_turns_leave_nothing_behind_in_the_browser(rig, page):
    page.emulate_media(reduced_motion="reduce")
    tools = page.context.new_cdp_session(page)

    def nodes_after(rounds):
        for state in ["floor-plan", "hours", "page", "asking-back", "idle"] * rounds:
            enter(state, rig, page)
        tools.send("HeapProfiler.collectGarbage")
        return tools.send("Memory.getDOMCounters")["nodes"]  # those that have left the page, too

    warm = nodes_after(1)
    assert nodes_after(4) < warm + 100  # one round makes several hundred
