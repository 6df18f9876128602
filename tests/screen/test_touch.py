"""A visitor who does not speak, who may be seated, or may need larger text."""

import io
from datetime import timedelta

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from foyer.core import events
from foyer.core.reply import Reply, Route, Step
from foyer.core.venue import Entry
from foyer.screen import server
from support.browser import visit
from support.screen_rig import MORNING, Rig, write_silent_bundle
from support.screen_states import enter

MARKUP = "<img src=x><b>bold</b>"
# A scrolling list counts from its top. A picture is one large button, of which a part will do.
FIND_OUT_OF_REACH = """(share) => [...document.querySelectorAll("button")].filter((node) => {
    const { top, bottom } = (node.closest(".scrolls, .questions") ?? node).getBoundingClientRect();
    const isShown = node.checkVisibility({ visibilityProperty: true });
    return isShown && (node.matches(".picture") ? bottom - 24 : top + 8) < (1 - share) * innerHeight;
}).map((node) => node.id || node.textContent)"""


def reply_of(steps):
    texts = [step.text for step in steps]
    return Reply("answered", " ".join(texts), "", "", route=Route("There", (), tuple(steps), "\n".join(texts)))


def scan(page):
    return zxingcpp.read_barcode(Image.open(io.BytesIO(page.screenshot()))).text


def test_one_place_among_thousands_is_found_by_any_name_and_answered_exactly(browser, tmp_path):
    rooms = [Entry("place", f"Unit {number}", facts={"location": f"in row {number}"}) for number in range(3000)]
    awkward = [Entry("place", "Fire", ("Brûlée Bar",), facts={"location": "upstairs"}), Entry("place", MARKUP)]
    with Rig(write_silent_bundle(tmp_path / "bundle", lexicon=rooms + awkward)) as rig, visit(browser, rig.url) as page:
        page.click("#show-places")
        rows = page.locator("#place-list button")
        expect(rows.first).to_have_text(MARKUP)
        assert rows.count() < 100
        rows.last.focus()
        expect(rows.nth(50)).to_be_attached()
        page.fill("#place-search", "unit 29")
        expect(page.locator("#place-count")).to_contain_text("111")
        assert rows.all_inner_texts()[:3] == ["Unit 29", "Unit 290", "Unit 291"]
        page.fill("#place-search", "")
        for key in "brul":
            page.click(f"#place-keys button:text-is('{key}')")
        expect(rows).to_have_text(["Fire Brûlée Bar"])
        page.keyboard.press("Enter")
        reply = rig.answer_tap()
        assert (reply.id, reply.slots, reply.urgent) == ("where", {"place": "Fire"}, False)
        expect(page.locator("#caption")).to_contain_text("upstairs")


def test_days_lead_to_a_place_and_a_place_to_its_hours_and_back_to_the_days(rig, page):
    page.click("#show-days")
    expect(page.locator("#day-title")).to_contain_text("Today, Monday")
    page.click("#week button:has-text('Sun')")
    expect(page.locator("#day-sheet dl div:has-text('Library')")).to_contain_text("Closed")
    page.click("#week-after")
    expect(page.locator("#day-title")).to_contain_text(f"Sunday {(MORNING + timedelta(days=13)).day} ")
    page.click("#week button:has-text('Mon')")
    page.click("#day-sheet li:has-text('Story Time') button")
    assert rig.answer_tap().slots == {"place": "Library"}
    page.locator("#next").get_by_role("button", name="Opening hours").click()
    assert rig.answer_tap().text.startswith("The Library is open now.")
    expect(page.locator("#heard")).to_have_text("Library: Opening hours")
    page.click("#next .more")
    page.get_by_role("button", name="Other days").click()
    expect(page.locator("#day-title")).to_contain_text("Today")
    rig.set_time(None)
    expect(page.locator("#day-doubt")).to_be_visible()
    expect(page.locator("#day-title")).not_to_contain_text("Today")


def test_what_a_visitor_changed_or_typed_ends_with_the_visit(rig, page):
    def text_size():
        return page.evaluate("parseFloat(getComputedStyle(document.getElementById('place-search')).fontSize)")

    usual = text_size()
    enter("place-search", rig, page)
    page.click("#show-access")
    for name in ("Larger text", "Lower the controls"):
        page.get_by_role("button", name=name).click()
    assert text_size() > 1.25 * usual
    rig.publish(events.VisitorLeft())
    expect(page.locator("#home")).to_be_visible()
    assert (text_size(), page.input_value("#place-search")) == (usual, "")
    expect(page.locator(".lowered, dialog[open], #access [aria-pressed=true], #place-list li")).to_have_count(0)


@pytest.mark.parametrize(("size", "share"), [((800, 480), 2 / 3), ((480, 800), 0.6)])
def test_lowered_controls_are_within_reach(browser, rig, size, share):
    with visit(browser, rig.url, size, reduced_motion="reduce") as page:
        for state in ["idle", "hours", "route", "topic", "keyboard", "places", "days", "choices", "emergency-map"]:
            enter(state, rig, page, ["lowered"])
            assert page.evaluate(FIND_OUT_OF_REACH, share) == [], state


def test_a_route_is_drawn_floor_by_floor_as_it_is_said_until_a_step_is_tapped(rig, page):
    lit, plan = page.locator("#steps [aria-current]"), page.locator(".route img:visible")
    page.click("#show-places")
    page.click("#place-list button:has-text('Art Room')")
    reply = rig.answer_tap()
    *before, now, last = reply.route.steps
    opening = reply.text[: reply.text.index(".") + 1]
    rig.publish(events.StateChanged("speaking"))
    expect(page.locator("#caption")).to_have_text(opening)
    rig.speak(opening, "a.", each_s=0.001)
    for step in [*before, now]:
        rig.speak(step.spoken, "a.", each_s=0.001)
        expect(lit).to_contain_text(step.text)
        expect(plan).to_have_attribute("src", f"/bundle/media/{step.map}")
    expect(page.locator(".route .line").last).to_have_css("display", "none")  # it is yet to be said
    points = page.evaluate("""() => {
        const [line, plan] = [".line[data-progress=now]", ".shown img"].map((part) => document.querySelector(part));
        const { x, y, width, height } = plan.getBoundingClientRect();
        const seen = [...line.points].map((point) => point.matrixTransform(line.getScreenCTM()));
        return seen.map((at) => [100 * (at.x - x) / width, 100 * (at.y - y) / height]);
    }""")
    assert points == [pytest.approx(point, abs=0.5) for point in now.line]
    page.click("#steps button >> nth=0")
    rig.speak(last.spoken, "a.", each_s=0.001)
    expect(page.locator("#steps .said").last).to_have_text("left.")
    expect(plan).to_have_attribute("src", "/bundle/media/ground-floor.svg")
    page.click("#step-free")
    assert rig.answer_tap().route.step_free
    expect(page.locator("#step-free[aria-pressed=true], #always-step-free[aria-pressed=true]")).to_have_count(2)


def test_with_no_touch_a_route_turns_through_its_floors(browser, rig):
    floors = [f"{name}.svg" for name in ("streets", "ground-floor", "first-floor", "second-floor")]
    steps = [Step(f"{MARKUP} {floor}.", map=floor, line=((10, 10), (50, 50))) for floor in floors]
    with visit(browser, rig.url + "?touch=no") as page:
        page.clock.install()
        rig.show(reply_of(steps))
        expect(page.locator("#steps button").first).to_contain_text(MARKUP)
        for floor in [*floors, floors[0]]:
            expect(page.locator(".route img:visible")).to_have_attribute("src", f"/bundle/media/{floor}")
            page.clock.fast_forward(9100)


def test_the_codes_carry_every_step_of_a_long_route_and_go_with_the_visitor(rig, page):
    reply = reply_of([Step(f"Go past Café {number}, and take the third door on your left.") for number in range(20)])
    rig.show(reply)
    page.click("#take-route")
    expect(page.locator("#code-number")).to_have_text("Code 1 of 2")
    first = scan(page)
    page.get_by_role("button", name="Next code").click()
    assert first + scan(page) == reply.route.to_take_away
    rig.publish(events.VisitorLeft())
    expect(page.locator(".code")).to_have_count(0)
    assert page.request.get(f"{rig.url}data/route-codes").json() == []


def test_the_board_keeps_up_with_the_clock_and_shows_no_times_without_it(browser, silent_bundle, monkeypatch):
    monkeypatch.setattr(server, "REFRESH_S", 0.2)
    with Rig(silent_bundle) as rig, visit(browser, rig.url) as page:
        page.click("#show-departures")
        for rig.now in (MORNING, MORNING + timedelta(minutes=31)):
            times = [one.time for one in rig.pipeline.answerer.board(rig.now).departures]
            expect(page.locator("#board tbody th")).to_have_text(times)
            expect(page.locator(".board-title p")).to_have_text(f"{rig.now:%H:%M}")
        assert times[0] > "10:30"
        rig.now = None
        expect(page.locator("#board")).to_have_text("DeparturesSorry, I can't be sure of the time or the date.")
