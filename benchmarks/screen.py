"""Measures the screen in headless Chromium: the mouth against the sound, frames a second, memory, and the A to Z."""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil

from foyer.audio.capture import AlsaMicrophone
from foyer.audio.playback import AlsaSpeaker
from foyer.audio.sound_cards import CardChooser
from foyer.core import events
from foyer.core.reply import Reply
from foyer.core.samples import RATE_HZ
from foyer.core.speech import Phoneme
from foyer.core.venue import Entry
from foyer.language.loading import load
from foyer.screen.server import FROZEN_S

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.browser import FLAGS, chromium, find_chromium, visit
from support.loopback import loopback
from support.screen_rig import Rig, write_silent_bundle
from support.waiting import wait_for

THROTTLE = 6
BEEPS = 15
BEEP_S = 0.3
TURNS = 1200  # the first line warms it up
TURNS_A_LINE = 200
TURN_S = 0.08
PLACES = 5000
QUESTIONS = [
    ("Where is the café?", "where", "Café"),
    ("When are you open?", "hours"),
    ("Where is the station?", "where", "Railway Station"),
    ("How much is a room?", "room_hire"),
    ("What's on?", "events"),
]

# A change to the mouth is on the glass when the frame after it begins.
WATCH_MOUTH = """() => {
    window.openings = [];
    const mouth = document.getElementById("mouth");
    const height = () => document.querySelector(".lips").getBBox().height;
    let wasOpen = false;
    new MutationObserver(() => {
        const isOpen = height() > 20;
        if (isOpen && !wasOpen) requestAnimationFrame(() => openings.push(Date.now()));
        wasOpen = isOpen;
    }).observe(mouth, { attributes: true });
}"""
WATCH_FRAMES = """() => {
    window.frameTimes = [];
    const note = (time) => frameTimes.push(time) && requestAnimationFrame(note);
    requestAnimationFrame(note);
}"""


def mouth_against_sound(rig: Rig) -> None:
    """Beeps go through the kiosk's ALSA speaker and are timed by its microphone, on a loopback."""
    tone = (16000 * np.sin(np.arange(round(BEEP_S * RATE_HZ)) / 4)).astype(np.int16)
    onsets: list[float] = []

    def hear(samples: np.ndarray) -> None:
        loud = np.flatnonzero(np.abs(samples) > 0.2)
        if len(loud) and (not onsets or time.time() > onsets[-1] + 2 * BEEP_S):
            onsets.append(time.time() - (len(samples) - loud[0]) / RATE_HZ)

    with (
        loopback(echo=True) as air,
        chromium() as browser,
        visit(browser, rig.url) as page,
        tempfile.TemporaryDirectory() as data,
    ):
        os.environ.update(air.environment)
        page.wait_for_selector("#idea-list button")
        page.evaluate(WATCH_MOUTH)
        with (
            closing(AlsaSpeaker(CardChooser("speaker", "default", Path(data)))) as speaker,
            closing(AlsaMicrophone(CardChooser("microphone", "default", Path(data)))) as microphone,
        ):
            microphone.start(hear)
            for device in (speaker, microphone):
                device.open()
                device.tried.wait()
            rig.publish(events.StateChanged("speaking"))
            time.sleep(1)
            promised = []
            for _ in range(BEEPS):
                starts_at = speaker.play(np.pad(tone, (RATE_HZ // 10, 0)), RATE_HZ)
                rig.publish(events.Speaking("Ah", (Phoneme("a", 0.1, 0.1 + BEEP_S),), starts_at, 0.1 + BEEP_S))
                promised.append(time.time() + starts_at + 0.1 - time.monotonic())
                time.sleep(1)
        openings = page.evaluate("openings")
    for name, times in [("the sound heard on the loopback", onsets), ("the time that the speaker gave", promised)]:
        late = [opened - 1000 * sounded for opened, sounded in zip(openings, times, strict=True)]
        print(f"Mouth after {name}: median {statistics.median(late):+.0f} ms, {min(late):+.0f} to {max(late):+.0f}")


def frames_a_second(rig: Rig) -> None:
    """Whole turns: the wave, the words, the map arriving and the lips."""
    reply = rig.reply(*QUESTIONS[0])
    sounds = "".join(load("en-GB").speech.phonemes(reply.spoken))
    for size in [(800, 480), (1920, 1080)]:
        with chromium() as browser, visit(browser, rig.url, size) as page:
            page.wait_for_selector("#idea-list button")
            page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": THROTTLE})
            page.evaluate(WATCH_FRAMES)
            for _ in range(2):
                rig.publish(events.VisitorArrived("button"), events.StateChanged("listening"))
                for count in range(1, 5):
                    time.sleep(0.3)
                    rig.publish(events.HeardSoFar(" ".join(reply.heard.split()[:count])))
                rig.show(reply, "speaking")
                rig.speak(reply.spoken, sounds, each_s=0.05)
                time.sleep(len(sounds) * 0.05)
                rig.publish(events.StateChanged("idle"), events.VisitorLeft())
            times = np.array(page.evaluate("frameTimes")) / 1000
        each_second = np.bincount((times - times[0]).astype(int))[:-1]
        summary = f"mean {each_second.mean():.0f}, worst second {each_second.min()}"
        print(f"Frames a second at {size[0]}x{size[1]}, CPU throttled {THROTTLE} times: {summary}")


def memory(rig: Rig) -> None:
    """In a browser with no debugger attached, since that keeps a record of every request."""
    replies = itertools.cycle([rig.reply(*question) for question in QUESTIONS])
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--incognito", "--window-size=800,480", f"--user-data-dir={profile}", *as_root]
        with psutil.Popen([find_chromium(), *FLAGS, *options, rig.url], stderr=subprocess.DEVNULL) as browser:
            try:
                wait_for(lambda: rig.screen.undrawn_s() is not None)
                for last in range(TURNS_A_LINE, TURNS + 1, TURNS_A_LINE):
                    sizes = []
                    for turn in range(TURNS_A_LINE):
                        _take_turn(rig, next(replies))
                        if turn % 20 == 19:
                            sizes.append(sum(map(_private_mb, [browser, *browser.children(recursive=True)])))
                    kiosk = _private_mb(psutil.Process())
                    print(f"Turns to {last}: browser {statistics.median(sizes):.0f} MB, server {kiosk:.1f} MB")
                assert (rig.screen.undrawn_s() or 0) < FROZEN_S, "the page stopped drawing"
            finally:
                browser.terminate()


def a_to_z(rig: Rig) -> None:
    """Processor time of the page's own thread, which does not depend on what else the machine is doing."""
    with chromium() as browser, visit(browser, rig.url, reduced_motion="reduce") as page:
        page.wait_for_selector("#show-places")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent_ms() -> float:
            page.evaluate("() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * float(next(one["value"] for one in metrics if one["name"] == "TaskDuration"))

        times = [spent_ms()]
        page.dispatch_event("#show-places", "click")
        page.wait_for_selector("#place-list button")
        times.append(spent_ms())
        for key in [*"suite 12", *["Backspace"] * 8, *"clinic 4", *["Backspace"] * 8, *"zebra"]:
            page.keyboard.press(key)
            times.append(spent_ms())
    opening, *keys = np.diff(times)
    print(
        f"A to Z of {PLACES:,}: {opening:.0f} ms to open; a key, median {np.median(keys):.0f} ms, most {max(keys):.0f}"
    )


def _take_turn(rig: Rig, reply: Reply) -> None:
    rig.publish(events.StateChanged("listening"), events.HeardSoFar(reply.heard))
    rig.show(reply, "speaking")
    rig.speak(reply.spoken, "mæp " * 10, each_s=TURN_S / 40)
    time.sleep(TURN_S)
    rig.publish(events.StateChanged("idle"), events.VisitorLeft())


def _private_mb(process: psutil.Process) -> float:
    """Heaps and stacks, without the program's own files, which the kernel can drop."""
    with suppress(psutil.NoSuchProcess):
        return float(sum(part.anonymous for part in process.memory_maps())) / 2**20
    return 0.0


def main() -> None:
    measures = {"mouth": mouth_against_sound, "frames": frames_a_second, "memory": memory, "places": a_to_z}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=measures)
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch:
        bundle = write_silent_bundle(Path(scratch, "bundle"))
        many = [Entry("place", f"Clinic {n}", (f"suite {n}", f"Dr Number{n}'s room")) for n in range(PLACES)]
        large = write_silent_bundle(Path(scratch, "large"), lexicon=many)
        for name in [only] if only else measures:
            with Rig(large if name == "places" else bundle) as rig:
                measures[name](rig)


if __name__ == "__main__":
    main()
