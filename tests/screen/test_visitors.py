"""The screen as visitors meet it: in danger, by keyboard, slowly, with a shaking hand, and one after another."""

import pytest
from playwright.sync_api import expect

from foyer.core import events
from foyer.core.reply import READING_S, URGENT_READING_S, Reply
from support.browser import visit
from support.screen_rig import Rig, write_silent_bundle
from support.screen_states import CHOICES, enter

READING_MS = round(1000 * READING_S)


@pytest.fixture
def timed(page):
    """The page, on a clock that the test moves."""
    page.clock.install()
    page.reload()
    page.wait_for_selector("#idea-list button")
    return page


def shows(page, word):
    return word in page.content() + page.input_value("#question")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_an_urgent_reply_has_its_words_and_map_and_nothing_of_the_visitors(rig, page):
    enter("keyboard", rig, page)
    rig.publish(events.HeardSoFar("my husband"))
    expect(page.locator("#heard")).to_have_text("my husband")
    enter("emergency-map", rig, page)
    rig.publish(events.HeardSoFar("my husband is here"), events.VolumeChanged(55))
    expect(page.locator("#volume")).to_have_text("55%")
    assert "husband" not in page.content() + str(page.evaluate("async () => (await import('/link.js')).scene"))
    expect(page.locator(".mark.place span")).to_be_visible()
    for part in ("#agent", "#balloon", ".code", "#suggestions"):
        expect(page.locator(part)).to_be_hidden()
    rig.publish(events.VisitorLeft(), events.VisitorArrived("button"), events.HeardSoFar("hello"))
    expect(page.locator("#first-words")).to_have_text("hello")
    expect(page.locator("#agent")).to_be_visible()


def test_an_urgent_reply_stays_longer_than_another(rig, timed):
    enter("emergency", rig, timed)
    timed.clock.fast_forward(round(1000 * URGENT_READING_S) - 20_000)
    expect(timed.locator("#caption")).to_contain_text("999")


def test_the_call_button_is_there_only_with_a_bell_and_needs_no_venue_or_finger(rig, page):
    expect(page.locator("#call")).to_be_hidden()
    rig.screen.use(None)
    rig.screen.show_bell("ready")
    expect(page.locator(".starting #call")).to_be_visible()
    press(page, "Tab")
    expect(page.locator("#call")).to_be_focused()
    press(page, "Enter")
    assert rig.next_input() == events.WantsStaff()
    assert "called" not in page.inner_text("body")
    rig.screen.show_bell("called")
    expect(page.locator("#hello")).to_contain_text("I’ve called")


def test_a_choice_is_a_button(rig, page):
    enter("choices", rig, page)
    page.get_by_role("button", name=CHOICES[2]).click()
    assert rig.next_input() == events.Typed(CHOICES[2])


@pytest.mark.parametrize("rub_out", ["Delete", "Control+x"])
def test_neither_undo_nor_paste_brings_back_the_last_visitors_words(rig, page, rub_out):
    enter("keyboard", rig, page)
    page.keyboard.type(" zebra")
    press(page, "Control+a", "Control+c", rub_out)
    page.click("#done")  # the kiosk does not answer
    page.click("#show-keyboard")
    for key in ("Control+z", "Control+z", "Control+Shift+z", "Control+v", "Shift+Insert"):
        press(page, key)
        assert page.input_value("#question") == ""


def test_done_wipes_the_page_and_the_kiosks_copy_though_the_turns_are_frozen(rig, page):
    rig.show(rig.reply("where is the zebra", "wifi"))
    expect(page.locator("#heard")).to_be_visible()
    page.click("#done")
    assert not shows(page, "zebra")
    assert rig.next_input() == events.Finished()
    rig.publish(events.Replied(rig.reply("and the other zebra", "wifi")))
    page.reload()
    page.wait_for_selector("#idea-list button")
    assert not shows(page, "zebra")


def test_a_frozen_kiosk_does_not_leave_a_visitors_words_up(rig, timed):
    rig.show(rig.reply("where is the zebra", "wifi"), "speaking")
    expect(timed.locator("#heard")).to_be_visible()
    for _ in range(2):
        assert shows(timed, "zebra")
        timed.clock.fast_forward(READING_MS)
    assert not shows(timed, "zebra") and rig.inputs.empty()


def test_a_slow_typist_is_asked_before_anything_is_wiped(rig, timed):
    enter("keyboard", rig, timed)
    for answer in (lambda: timed.get_by_role("button", name="Yes, more time").click(), lambda: press(timed, "x")):
        timed.clock.fast_forward(READING_MS - 3000)
        expect(timed.get_by_text("Do you need more time?")).to_be_visible()
        answer()
        expect(timed.locator("#more-time")).to_be_hidden()
        expect(timed.locator("#question")).to_be_focused()
    expect(timed.locator("#question")).to_have_value("can ix")
    timed.clock.fast_forward(READING_MS)
    timed.clock.fast_forward(READING_MS)
    expect(timed.locator("#question")).to_have_value("")
    assert rig.next_input() == events.Finished()


def test_the_focus_stays_in_sight_and_enter_does_not_open_the_microphone(rig, page):
    def focus_is_on(selector):
        expect(page.locator(f"{selector}:focus-visible")).to_have_css("outline-style", "solid")

    enter("keyboard", rig, page)
    press(page, "Enter")
    assert rig.next_input() == events.Typed("can i")
    rig.show(rig.reply("can i", "dogs", verdict="unsure"))
    focus_is_on("#caption-space")
    press(page, "Enter", "Tab", "Enter")
    assert isinstance(rig.next_input(), events.Typed)
    rig.show(rig.reply("yes", "wifi"))
    focus_is_on("#caption-space")
    page.locator("#show-topics").press("Enter")
    focus_is_on("#topic-title")
    page.locator("#done").press("Enter")
    rig.publish(events.VisitorLeft())
    focus_is_on("#talk")


def test_the_staff_code_can_be_typed_and_sent_with_enter(browser, tmp_path):
    with Rig(write_silent_bundle(tmp_path / "bundle", staff_code="2468")) as rig, visit(browser, rig.url) as page:
        enter("volume", rig, page)
        press(page, "Tab", "2", "4", "7", "Backspace", "6", "8", "Enter")
        expect(page.locator("#staff-volume")).to_be_visible()
        expect(page.locator("#staff :focus-visible")).to_be_visible()


def test_a_double_tap_is_one_tap_except_on_the_keys(rig, page):
    page.dblclick("#show-topics")
    page.locator("#topic-list li:not(.shortcut) button").first.dblclick()
    expect(page.locator("#all-topics")).to_be_visible()
    page.click("#show-keyboard")
    page.get_by_role("button", name="o", exact=True).dblclick()
    page.click("#question-form button")
    assert rig.next_input() == events.Typed("oo")


def test_a_table_says_when_it_is_cut_and_when_more_lies_below(rig, page):
    enter("long-table", rig, page)
    expect(page.get_by_text("Only the first 40 are shown.")).to_be_in_viewport()
    cue = "() => getComputedStyle(document.querySelector('.panel'), '::after').content.includes('More below')"
    page.wait_for_function(cue)
    page.evaluate("document.querySelector('.panel').scrollTop = 1e6")
    page.wait_for_function(f"() => !({cue})()")


def test_a_caption_too_long_for_the_screen_turns_its_own_pages(rig, timed):
    rig.show(Reply("answered", "Go on and on. " * 150, "", ""))
    expect(timed.locator("#caption")).to_be_visible()
    timed.clock.fast_forward(10_000)
    expect(timed.locator("#caption span").first).not_to_be_in_viewport()


def test_a_third_map_comes_into_view_with_no_touch(rig, timed):
    enter("three-maps", rig, timed)
    maps = timed.locator(".frame img")
    expect(maps.nth(1)).to_be_in_viewport(ratio=0.99)
    expect(maps.nth(2)).not_to_be_in_viewport()
    timed.clock.fast_forward(10_000)
    expect(timed.get_by_alt_text("A map that marks Library")).to_be_in_viewport(ratio=0.99)
