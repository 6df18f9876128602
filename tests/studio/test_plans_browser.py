"""The Plans tab in Chromium."""

import re
from base64 import b64encode

from playwright.sync_api import expect

from foyer_tools.building.sources import builds_of
from foyer_tools.studio.api import open_studio
from foyer_tools.venue_reader import read_venue
from support.browser import visit
from support.plans import Hand, floor_plan
from support.running import running_kiosk
from support.studio import ANSWERS, assert_accessible
from support.waiting import wait_for

SIZE = (1280, 800)
DROP = """content => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt())], "annex.png"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def draw_two_floors(hand):
    """The stairs are the nearer way to the Shop."""
    page = hand.page
    hand.add_plan("plans.pdf", floor_plan("PDF", pages=2), "Second floor", number=2)
    hand.place("Place", "Shop", (25, 65))
    hand.tool("Corridor")
    hand.click((80, 50), (25, 50), (25, 65))
    hand.add_plan("scan.png", floor_plan(), "First floor")
    hand.place("Kiosk", "Lobby", (50, 88))
    hand.tool("Corridor")
    hand.click((50, 88), (50, 50), (80, 50))
    for by, spot, reach in (("stairs", (50, 50), "Shop, only by steps"), ("lift", (80, 50), "Shop")):
        hand.show("First floor")
        hand.tool("Join floors")
        page.select_option("#join-by", by)
        hand.click(spot)
        hand.show("Second floor")
        hand.click(spot)
        expect(hand.mark("Shop")).to_have_attribute("aria-label", reach)


def test_two_floors_are_drawn_and_built_and_a_step_free_route_is_followed_on_the_kiosk(browser, venue):
    (venue / "answers.csv").write_text(ANSWERS.replace("The {place} is on floor {place.floor}.", "{place.route}"))
    with open_studio(venue) as studio, visit(browser, studio.url, SIZE) as page:
        page.get_by_role("tab", name="Plans").click()
        draw_two_floors(hand := Hand(page))
        hand.tool("Try a route")
        hand.click((25, 65))
        expect(page.locator("#route-found")).to_contain_text("stairs")
        page.check("[name=step_free]")
        expect(page.locator("#route-found")).to_contain_text("lift")
        tried = page.locator("#route-found li").all_inner_texts()
        assert_accessible(page)
        page.get_by_role("tab", name="Publish").click()
        page.click("#build")
        expect(page.locator("#standing")).to_contain_text("up to date", timeout=300_000)

    with running_kiosk(builds_of(venue)[0].bundle, "--port", 0) as kiosk:
        address = re.search(r"127[.0-9]+:[0-9]+", kiosk.output())[0]
        with visit(browser, f"http://{address}/") as page:
            page.click("#show-keyboard")
            page.keyboard.type("Where is the shop?\n")
            steps, plan = page.locator("#steps"), page.locator(".route img:visible")
            expect(steps).to_contain_text("stairs")
            page.click("#step-free")
            expect(steps.locator(".step-text")).to_have_text(tried)
            expect(steps).not_to_contain_text("stairs")
            for step, floor in ((steps.locator("button").first, "first"), (steps.locator("button").last, "second")):
                step.click()
                expect(plan).to_have_attribute("src", f"/bundle/media/{floor}-floor.png")
                expect(page.locator(".route .shown .line[data-progress=now]")).to_have_count(1)


def test_a_dropped_plan_is_drawn_on_by_keys_changed_by_hand_and_undone(browser, venue):
    def path():
        return read_venue(venue).paths[0]

    with open_studio(venue) as studio, visit(browser, studio.url, SIZE) as page:
        hand, press = Hand(page), page.keyboard.press
        page.get_by_role("tab", name="Plans").click()
        expect(page.locator("#no-plans")).to_be_visible()
        page.evaluate(DROP, b64encode(floor_plan()).decode())
        expect(page.locator("[name=title]")).to_be_focused()
        assert_accessible(page)
        press("Enter")
        hand.place("Kiosk", "<b>Lobby", (50, 80))

        hand.tool("Place")
        page.press("#sheet", "Enter")
        page.get_by_role("button", name="Café").press("Enter")
        expect(hand.mark("Café")).to_be_visible()
        press("c")
        hand.mark("<b>Lobby").press("Enter")
        hand.mark("Café").press("Enter")
        expect(page.locator(".way")).to_have_count(1)

        press("m")
        hand.click((50, 65))
        expect(page.get_by_label("Length in metres")).to_be_focused()
        page.keyboard.type("12\n")
        expect(page.locator("#tool-title")).to_have_text("The scale is set")
        hand.tool("Select")
        hand.click((50, 65))
        page.get_by_label("Direction").select_option("backwards")
        expect(hand.mark("Café")).to_have_attribute("aria-label", "Café, cannot be reached")
        page.get_by_label("Closed from").fill("2099-01-01")
        press("Enter")
        expect(page.locator(".way.closed")).to_have_count(1)
        assert (path().start, path().metres, path().one_way, path().closed_from.year) == ("Café", 12, True, 2099)
        assert_accessible(page)

        page.mouse.move(*hand.at(50, 50))
        page.mouse.down()
        page.mouse.move(*hand.at(20, 40), steps=2)
        page.mouse.up()
        wait_for(lambda: [round(part) for part in read_venue(venue).points[0].spot] == [20, 40])
        hand.mark("Café").click()
        press("Delete")
        expect(page.locator(".way")).to_have_count(0)
        press("Control+z")
        press("Control+z")
        expect(hand.mark("Café")).to_have_attribute("style", "left: 50%; top: 50%;")
        assert path().metres == 12

        (venue / "paths.csv").write_text("start,end\nCafé,Nowhere\n")
        expect(page.locator("#plan-errors")).to_contain_text("Nowhere")
        expect(page.locator("#plan-work")).to_be_hidden()
