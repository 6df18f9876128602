"""The studio in Chromium, with a real build and a running kiosk."""

import io
import json
import re

import numpy as np
import soundfile
import soxr
from playwright.sync_api import expect

from foyer.app.pipeline import Visit
from foyer.core.bundle import Bundle
from foyer.core.reply import FurtherAnswer, Reply
from foyer.core.samples import RATE_HZ
from foyer_tools.studio.api import open_studio
from support.browser import visit
from support.kiosk_page import ask, carry, open_page
from support.running import running_kiosk
from support.servicing import foyer
from support.studio import ANSWERS, SETTINGS, assert_accessible, collect, table

SIZE = (1280, 800)
ASKED, PARAPHRASE = "Can I park my bicycle outside?", "Is there somewhere to lock up a bike?"
ANSWER, OFFERED = "There are racks by the gate.", "Are there cycle racks?"
COUNT_PLAYS = """
    window.plays = 0;
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function () { plays += 1; start.call(this); };
"""


def assert_nothing_is_left(page):
    """The words may be there, hidden, from before the first question came."""
    expect(page.locator("#nothing:visible")).to_contain_text("Nothing is left")
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_a_declined_question_goes_round_the_loop_and_its_paraphrase_is_answered(browser, venue, tmp_path):
    bundle, key, stick, port = (tmp_path / name for name in ("bundle", "venue.pub", "stick", "usb"))
    stick.mkdir()
    port.mkdir()
    (venue / "venue.toml").write_text(SETTINGS)  # with the default models
    assert foyer("build", venue, "-o", bundle) == foyer("key", "public", venue, key) == 0
    assert foyer("stick", "prepare", stick) == 0
    with (
        running_kiosk(bundle, "--key", key, "--sticks", port, "--port", 0) as kiosk,
        open_page(kiosk.output()) as screen,
        open_studio(venue) as studio,
        visit(browser, studio.single_use_url(), SIZE) as page,
    ):
        assert ANSWER not in json.dumps(ask(screen, ASKED))
        carry(stick, port, screen)

        page.get_by_role("tab", name="Review").click()
        page.get_by_role("button", name="Read a stick").click()
        page.fill("[name=stick]", str(stick))
        page.keyboard.press("Enter")
        expect(page.locator("#import-dialog")).to_contain_text("1 new turn;")
        page.keyboard.press("Escape")
        expect(page.locator("#words")).to_have_text(ASKED)
        expect(page.locator("#about")).to_contain_text("Declined")
        page.keyboard.type(f"n{ANSWER}\n{OFFERED}\n")
        assert_nothing_is_left(page)

        page.keyboard.press("Alt+1")
        expect(page.locator("#try-note")).to_contain_text("Learning the latest changes")
        page.uncheck("#aloud")
        page.fill("#question", ASKED)
        page.keyboard.press("Enter")
        expect(page.locator("#reply")).to_contain_text(ANSWER, timeout=300_000)  # with no press of Build
        expect(page.locator("#try-note")).to_be_hidden()

        page.keyboard.press("Alt+4")
        page.click("#build")
        expect(page.locator("#changes")).to_contain_text(f"{ASKED}1Declined{ANSWER}", timeout=300_000)
        expect(page.locator("#standing")).to_contain_text("up to date")
        page.click("#write")
        expect(page.locator("#written")).to_contain_text("The stick is ready")
        assert_accessible(page)

        assert "The update is installed." in carry(stick, port, screen)
        assert ANSWER in ask(screen, PARAPHRASE)["text"]
        offers = json.dumps(ask(screen, "can I hire a bicycle from you"))
        assert OFFERED in offers
        assert "my bicycle" not in offers


def test_reviewing_by_keyboard_alone(browser, venue, tmp_path):
    flac = io.BytesIO()
    soundfile.write(flac, np.zeros(RATE_HZ), RATE_HZ, format="FLAC")
    markup = "<img src=x> where is the loo"
    counts = {"Do you have free wifi?": 64, "burble": 1}
    collect(
        [{"heard": markup, "sound": flac.getvalue()}] * 900 + [text for text, n in counts.items() for _ in range(n)]
    )
    collect(["Do you have any free wifi?"])
    with open_studio(venue) as studio, visit(browser, studio.url, SIZE, script=COUNT_PLAYS) as page:
        words, press, write = page.locator("#words"), page.keyboard.press, page.keyboard.type
        expect(page.locator("#question")).to_be_focused()
        assert "#" not in page.url
        press("Alt+2")
        expect(words).to_have_text(markup)
        press("p")
        page.wait_for_function("() => plays === 1")
        press("e")
        press("Control+a")
        write("where is the loo\n")
        expect(words).to_have_text("where is the loo")
        for text in ("sloo", "toilets"):
            write(text)
            press("Tab")
        press("ArrowDown")
        assert_accessible(page)
        press("Enter")
        expect(page.locator("#about")).to_contain_text("place: Toilets")
        expect(page.locator("dialog[open]")).to_have_count(0)
        write("afloor")
        assert_accessible(page)
        press("Enter")
        expect(words).to_have_text("Do you have free wifi?")
        expect(page.locator("#alike")).to_contain_text("any free wifi")
        assert_accessible(page)
        for key, following in [("k", "burble"), ("g", "Do you have free wifi?"), ("u", "burble")]:
            press(key)
            expect(words).to_have_text(following)
        press("o")
        expect(words).to_have_text("Do you have free wifi?")
        press("Enter")
        assert_nothing_is_left(page)
        assert [(row["question"], row["verdict"], row["id"]) for row in table(venue, "labels")] == [
            ("where is the loo", "answer", "where"),
            ("burble", "off topic", ""),
            ("do you have free wifi", "answer", "wifi"),
            ("do you have any free wifi", "answer", "wifi"),
        ]
        assert [row["also_called"] for row in table(venue, "names")] == ["loo"]

        press("Alt+3")
        expect(page.locator("#figures")).to_contain_text("Top gaps where is the loo taught since")
        assert_accessible(page)
        with page.expect_download() as download:
            page.click("#save")
        assert "Harbour Museum: kiosk report" in download.value.path().read_text(encoding="utf-8")


def test_a_spoken_question_is_heard_answered_aloud_and_explained(
    browser, venue, starter_bundle, microphone_file, visitor_voice
):
    soundfile.write(microphone_file, np.pad(visitor_voice("Where is the library?"), RATE_HZ), RATE_HZ)
    with (
        open_studio(venue, bundle=Bundle(starter_bundle)) as studio,
        visit(browser, studio.url, SIZE, script=COUNT_PLAYS, permissions=["microphone"]) as page,
    ):
        expect(page.locator("#try-note")).to_contain_text("has changed")
        page.click("#talk")
        expect(page.locator("#reply")).to_contain_text("first floor")
        expect(page.locator("#why")).to_contain_text(
            re.compile("What was heard.*Nearest examples.*Names in the questionLibrary")
        )
        page.wait_for_function("() => plays === 1")
        assert_accessible(page)


def test_a_recording_at_a_laptops_rate_is_heard_and_speak_can_be_cancelled(
    browser, venue, starter_bundle, microphone_file, visitor_voice
):
    sound = soxr.resample(np.pad(visitor_voice("Where can I park?"), 2 * RATE_HZ), RATE_HZ, 44_100)
    soundfile.write(microphone_file, np.column_stack([sound, sound]), 44_100)
    with (
        open_studio(venue, bundle=Bundle(starter_bundle)) as studio,
        visit(browser, studio.url, SIZE, permissions=["microphone"]) as page,
    ):
        page.uncheck("#aloud")
        page.click("#talk")
        expect(page.locator("#reply")).to_have_text("Listening…")
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("#reply")).to_be_empty()
        page.get_by_role("button", name="Speak").click()
        expect(page.locator("#reply .card .said")).to_contain_text(re.compile("where can i park", re.IGNORECASE))
        expect(page.locator("#reply .tag")).to_contain_text("Answered")


def test_try_puts_danger_further_answers_and_choices_into_words(browser, venue, starter_bundle, monkeypatch):
    further = (FurtherAnswer("where", {"place": "Shop"}),)
    reply = Reply("builtin", "Get help.", "", "", urgent=True, also=further, choices=("wifi", "tickets"))
    monkeypatch.setattr(Visit, "answer_text", lambda *_: reply)  # no one reply has all three
    with open_studio(venue, bundle=Bundle(starter_bundle)) as studio, visit(browser, studio.url, SIZE) as page:
        page.uncheck("#aloud")
        page.fill("#question", "help")
        page.keyboard.press("Enter")
        expect(page.locator("#reply")).to_contain_text(
            "It also answered: “Where is the [place]?” about Shop"
            "It offered a choice of: “Is there wifi?”, “How much is a ticket?”Sent to help"
        )


def test_open_pages_follow_the_venue_and_each_other(browser, venue):
    collect(["Where is the garden?"] * 9 + [ASKED])
    with (
        open_studio(venue) as studio,
        visit(browser, studio.url, SIZE) as page,
        visit(browser, studio.url, SIZE) as other,
    ):
        for one in (other, page):
            one.get_by_role("tab", name="Review").click()
            expect(one.locator("#words")).to_have_text("Where is the garden?")
        page.keyboard.type("afloor\n")
        expect(other.locator("#words")).to_have_text(ASKED)
        expect(other.locator("#failing")).to_contain_text("no such place")
        assert_accessible(other)
        (venue / "answers.csv").write_text(ANSWERS.replace("answer,", "anser,", 1))
        expect(page.locator("#nothing")).to_contain_text("Review waits")
        (venue / "answers.csv").write_text(ANSWERS)
        expect(page.locator("#words")).to_be_visible()
        expect(page.locator("#tally")).to_have_text("1 to go · 1 labelled")

        page.keyboard.type(f"n{ANSWER}\n{OFFERED}\n")
        other.keyboard.press("Alt+5")
        other.get_by_role("button", name=f"Edit: {ANSWER}").click()
        other.fill("[name=answer]", "They are by the door.")
        other.get_by_role("button", name="Save the answer").click()
        expect(other.locator("#written-answers")).to_contain_text(f"They are by the door.{OFFERED}")
        assert_accessible(other)
        expect(page.locator("#steps")).to_contain_text("an edited answer")
        other.get_by_role("button", name="Undo the edit").click()
        expect(other.locator("#written-answers")).to_contain_text(ANSWER)


def test_a_build_can_be_stopped_and_leaves_nothing(browser, venue, tmp_path):
    with open_studio(venue) as studio, visit(browser, studio.url, SIZE) as page:
        page.get_by_role("tab", name="Publish").click()
        page.click("#build")
        page.click("#stop")
        expect(page.locator("#standing")).to_contain_text("not been built")
        expect(page.locator("#write")).to_be_disabled()
    assert not list(tmp_path.glob("cache/studio/*/*"))


def test_staff_answer_a_common_need_and_overrule_what_was_inherited(browser, venue):
    with open_studio(venue) as studio, visit(browser, studio.url, SIZE) as page:
        press, unmet, decided = (
            page.keyboard.press,
            page.locator("#unmet li > :first-child"),
            page.locator("#rulings li"),
        )
        expect(page.locator("#question")).to_be_focused()
        press("Alt+6")
        expect(unmet).to_have_count(8)
        first = unmet.first.inner_text()
        expect(page.get_by_role("button", name=f"Write an answer: {first}")).to_be_focused()
        press("Enter")
        page.keyboard.type("Ask <b>Sam</b>.\n\n")
        expect(decided).to_have_text([f"{first}→ Ask <b>Sam</b>.Undo"])
        assert [row["questions"] for row in table(venue, "answers")] == [first]

        second = unmet.first.inner_text()
        page.get_by_role("button", name=f"Not wanted: {second}").press("Enter")
        expect(decided.first).to_contain_text(f"{second}→ No answer")
        expect(page.get_by_role("button", name=f"Not wanted: {unmet.first.inner_text()}")).to_be_focused()
        page.get_by_role("button", name="Show all").click()
        assert len(unmet.all_inner_texts()) > 8
        assert {first, second}.isdisjoint(unmet.all_inner_texts())

        page.fill("#needs-search", "where are the toilets")
        holder = page.locator("#inherited details", has_text="Where are the toilets?").locator("summary")
        expect(holder).to_contain_text("Where is the [place]?")
        assert_accessible(page)
        page.get_by_role("button", name="Another answer: Where are the toilets?").click()
        expect(page.locator("#found button")).to_have_count(4)  # none of the built-in ones
        page.keyboard.type("pounds\n")
        expect(holder).to_contain_text("How much is a ticket?")
        page.get_by_role("button", name="No answer: Where are the toilets?").click()
        expect(holder).to_have_count(0)
        assert [(row["need"], row["id"]) for row in table(venue, "needs")][2:] == [
            ("toilets", "tickets"),
            ("toilets", ""),
        ]
        page.get_by_role("button", name="Undo: Where are the toilets?").click()
        expect(holder).to_contain_text("How much is a ticket?")

        (venue / "answers.csv").write_text(ANSWERS.replace("answer,", "anser,", 1))
        expect(page.locator("#needs-note")).to_contain_text("errors are mended")
        (venue / "answers.csv").write_text(ANSWERS)
        expect(decided).to_have_count(3)
        press("Alt+2")
        expect(page.locator("#steps li").first).to_contain_text("toilets→ How much is a ticket?")
