"""`foyer demo`, from sound to screen, with the real pipeline and turn machine."""

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from foyer.app.pipeline import as_first_kiosk
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle
from foyer.core.samples import RATE_HZ
from foyer.speaking.voice_files import INDEX, Index
from foyer_models.cache import cache_folder
from foyer_tools.cli import main
from foyer_tools.commands import demo
from foyer_tools.demo.browser_kiosk import browser_kiosk
from support.browser import visit

# The fake microphone starts when it is opened, so the page presses the button then, and notes what follows.
WATCH = """
    window.seen = { mouths: new Set(), provisional: false, playedS: 0 };
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = (asked) => open(asked).finally(() => document.getElementById("talk").click());
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        seen.playedS += this.buffer.duration;
        start.call(this, when);
    };
    new MutationObserver(() => {
        seen.provisional ||= Boolean(document.querySelector(".provisional:not(:empty)"));
        if (document.body?.dataset.state === "speaking") seen.mouths.add(document.getElementById("mouth").outerHTML);
    }).observe(document, { subtree: true, childList: true, attributeFilter: ["d"] });
"""


@pytest.fixture(scope="module")
def kiosk(starter_bundle):
    with browser_kiosk(as_first_kiosk(Bundle(starter_bundle)), port=0) as screen:
        yield screen


def test_a_spoken_question_gets_its_caption_moving_lips_and_marked_map(browser, kiosk, microphone_file, visitor_voice):
    question = np.pad(visitor_voice("Where is the library?"), (2 * RATE_HZ, RATE_HZ))
    soundfile.write(microphone_file, question, RATE_HZ)
    with visit(browser, kiosk.url, script=WATCH, permissions=["microphone"]) as page:
        expect(page.locator("#heard:not(.provisional)")).to_contain_text("library", ignore_case=True)
        expect(page.locator("#caption")).to_contain_text("first floor")
        expect(page.locator(".mark.place span")).to_have_text("Library")
        expect(page.locator(".frame img").last).to_have_attribute("src", "/bundle/media/first-floor.svg")
        page.wait_for_function("() => seen.provisional && seen.mouths.size > 5 && seen.playedS > 2")
        page.click("#done")
        expect(page.locator("#home")).to_be_visible()


def test_a_tapped_question_is_answered_even_with_the_microphone_refused(browser, kiosk):
    with visit(browser, kiosk.url, permissions=[]) as page:
        expect(page.locator("#faults")).to_contain_text("may not use it")
        page.click("#show-topics")
        page.get_by_role("button", name="House rules").click()
        page.locator("#topic-list").get_by_role("button", name="dog").click()
        expect(page.locator("#caption")).to_contain_text("Assistance dogs")
        page.click("#show-topics")
        page.click("#browse-places")
        page.locator("#place-list").get_by_role("button", name="Gym").click()
        page.click("#step-free")
        expect(page.locator("#caption")).to_contain_text("This way is step-free")
        page.click("#done")
        expect(page.locator("#caption")).to_be_empty()


def test_with_no_display_or_sound_card_it_asks_itself(starter_bundle, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(demo, "has_display", lambda: False)
    monkeypatch.setattr(demo, "has_sound_card", lambda: False)
    assert main(["demo", str(starter_bundle)]) == 0
    printed = capsys.readouterr().out
    assert "heard:  where is the caf" in printed.lower()
    assert "ground floor" in printed
    assert len(read_sound(tmp_path / "demo-answer.wav")) > 2 * RATE_HZ


def test_with_no_bundle_it_builds_the_starter_and_speaks_without_waiting_to_render(tmp_path, capsys):
    assert main(["demo", "--mode", "file", "--say", str(tmp_path / "answer.wav")]) == 0
    assert "ground floor" in capsys.readouterr().out
    assert len(read_sound(tmp_path / "answer.wav")) > 2 * RATE_HZ
    assert Bundle(cache_folder() / "demo.bundle").read(INDEX, Index) == {}


def test_a_missing_bundle_is_one_line(tmp_path, capsys):
    assert main(["demo", str(tmp_path / "nowhere"), "--mode", "browser"]) == 1
    assert "no such bundle" in capsys.readouterr().err
