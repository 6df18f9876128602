"""Takes a venue through every command and page, as its people would, and times each step by the wall clock.

    commands.py VENUE [--image BASE.img.gz] [--shots FOLDER]

It works on a copy of the venue, with a key and logs of its own. The first build is whatever the cache makes it: set
FOYER_CACHE to an empty folder for a true first one. A command that can be repeated gives the median of three runs.
"""

import argparse
import csv
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import soundfile
from playwright.sync_api import Browser, Page, ViewportSize, expect

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from foyer.core.samples import RATE_HZ
from foyer.core.venue import is_builtin
from foyer_models.simulation.visitor import SyntheticVisitor
from foyer_tools.cli import COMMANDS
from foyer_tools.venue_reader import read_venue
from studio import FOYER, turns
from support.browser import chromium
from support.running import running_kiosk
from support.studio import collect

QUESTION, OTHER_QUESTION = "Which way to the toilets, please?", "Is there any wifi here?"
TESTS, LOGGED_TURNS = 100, 2000
SIZE = ViewportSize(width=1280, height=800)

Shoot = Callable[[Page, str], None]


def show(title: str, seconds: float) -> None:
    print(f"{title:<44}{seconds:8.2f} s", flush=True)


@contextmanager
def step(title: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    show(title, time.perf_counter() - began)


def seconds(*words: object) -> float:
    began = time.perf_counter()
    result = subprocess.run([*FOYER, *map(str, words)], capture_output=True, text=True, check=False)
    assert result.returncode == 0 or words[0] == "doctor", result.stderr
    return time.perf_counter() - began


def command(title: str, *words: object, runs: int = 3) -> None:
    show(title, statistics.median(seconds(*words) for _ in range(runs)))


def write_inputs(venue: Path) -> None:
    soundfile.write("question.wav", SyntheticVisitor("en_US-john-medium").say(QUESTION), RATE_HZ)
    own = [one for one in read_venue(venue).examples if one.id and not is_builtin(one.id) and "{" not in one.text]
    with Path("tests.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(f"So, {one.text}", one.id) for one in own[:: max(1, len(own) // TESTS)][:TESTS]]
        csv.writer(file).writerows([("input", "id"), *rows])


def at_the_laptop(image: Path | None) -> None:
    command("--help", "--help")
    slowest, name = max((seconds(name, "--help"), name) for name in COMMANDS)
    show(f"COMMAND --help, the slowest ({name})", slowest)
    command("new --xlsx", "new", "example", "--xlsx", runs=1)
    command("check", "check", "venue")
    command("build", "build", "venue", "-o", "old.bundle", runs=1)
    command("build, with nothing changed", "build", "venue", "-o", "old.bundle")
    command("ask, typed", "ask", "old.bundle", QUESTION)
    command("ask, a recording, with --say", "ask", "old.bundle", "question.wav", "--say", "answer.wav")
    command(f"eval, {TESTS} questions", "eval", "old.bundle", "tests.csv")
    command("eval --html", "eval", "old.bundle", "tests.csv", "--html", "tests.html")
    command("demo --mode file", "demo", "old.bundle", "--mode", "file")
    command("doctor --json, with no sound card", "doctor", "old.bundle", "--json", "--data", "data")
    command("key make", "key", "make", "venue", runs=1)
    command("key public", "key", "public", "venue", "venue.pub")
    if image:
        command("image", "image", image, "old.bundle", "-o", "card.img", runs=1)
    with Path("venue/venue.toml").open("a", encoding="utf-8") as settings:
        settings.write('\nstaff_code = "2468"\n')
    seconds("build", "venue", "-o", "new.bundle")
    command("stick prepare --bundle", "stick", "prepare", "stick", "--bundle", "new.bundle", runs=1)


def at_the_kiosk(browser: Browser, shoot: Shoot) -> None:
    began = time.perf_counter()
    with running_kiosk("old.bundle", "--key", "venue.pub", "--sticks", "usb", "--port", 0) as kiosk:
        show("run, until it is ready", time.perf_counter() - began)
        with browser.new_page(viewport=SIZE) as page:
            with step("screen: opening"):
                page.goto(re.search(r"http://\S+", kiosk.output())[0])
                expect(page.locator("#idea-list button").first).to_be_visible()
            with step("screen: the topics"):
                page.click("#show-topics")
                expect(page.locator("#topic-list button").first).to_be_visible()
            shoot(page, "topics")
            page.click("#show-keyboard")
            page.fill("#question", QUESTION)
            with step("screen: a typed question"):
                page.keyboard.press("Enter")
                expect(page.locator("#heard")).to_contain_text(QUESTION)
            shoot(page, "answer")
            page.click("#done")
            with step("a stick's update, with its announcements"):
                Path("stick").rename("usb/sda1")
                expect(page.locator("#notice-text")).to_contain_text(re.compile("is installed.*can pull", re.DOTALL))
            Path("usb/sda1").rename("stick")
    command("stick read", "stick", "read", "stick")


def in_the_studio(browser: Browser, shoot: Shoot) -> None:
    collect(turns(Path("venue"), LOGGED_TURNS))
    command(f"report, {LOGGED_TURNS:,} turns", "report", "venue")
    words = [*FOYER, "studio", "venue", "--no-browser", "--bundle", "new.bundle"]
    with browser.new_page(viewport=SIZE) as page:
        began = time.perf_counter()
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as studio:
            try:
                page.goto(studio.stdout.readline().split()[-1])
                expect(page.locator("#question")).to_be_focused()
                show("studio: opening", time.perf_counter() - began)
                use_the_studio(page, shoot)
            finally:
                studio.terminate()


def use_the_studio(page: Page, shoot: Shoot) -> None:
    with step("studio: Review, at once after opening"):
        page.keyboard.press("Alt+2")
        expect(page.locator("#words")).not_to_be_empty()
    shoot(page, "review")
    asked = page.inner_text("#words")
    with step("studio: a label"):
        page.keyboard.press("g")
        expect(page.locator("#words")).not_to_have_text(asked)
    page.keyboard.press("Alt+1")
    for title, question in (("the first", QUESTION), ("the next", OTHER_QUESTION)):
        page.fill("#question", question)
        with step(f"studio: Try, {title} question"), page.expect_response("**/api/ask"):
            page.keyboard.press("Enter")
    shoot(page, "try")
    with step("studio: Report"):
        page.keyboard.press("Alt+3")
        expect(page.locator("#figures")).not_to_be_empty()
    shoot(page, "report")
    with step("studio: Publish"):
        page.keyboard.press("Alt+4")
        expect(page.locator("#standing")).not_to_be_empty()
    with step("studio: a build and its replay, no training"):
        page.click("#build")
        expect(page.locator("#compared")).to_contain_text(re.compile(r"\d"), timeout=600_000)
    shoot(page, "publish")
    shutil.rmtree(Path(re.search(r"Built (.*) \(", page.inner_text("#build-log"))[1]).parent)  # in Foyer's cache


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("venue", type=lambda name: Path(name).resolve())
    parser.add_argument("--image", type=lambda name: Path(name).resolve(), help="to time `foyer image` too")
    parser.add_argument("--shots", type=lambda name: Path(name).resolve(), help="saves a picture of each page here")
    arguments = parser.parse_args()

    def shoot(page: Page, name: str) -> None:
        if arguments.shots:
            page.wait_for_timeout(1000)
            page.screenshot(path=arguments.shots / f"{name}.png")

    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["FOYER_HOME"] = f"{folder}/laptop"
        shutil.copytree(arguments.venue, "venue")
        for name in ("stick", "usb"):
            Path(name).mkdir()
        write_inputs(Path("venue"))
        at_the_laptop(arguments.image)
        with chromium() as browser:
            at_the_kiosk(browser, shoot)
            in_the_studio(browser, shoot)


if __name__ == "__main__":
    main()
