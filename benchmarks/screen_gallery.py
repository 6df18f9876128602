"""Draws every state of the screen on contact sheets, to be looked at after a change to the pages."""

import argparse
import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.browser import chromium, visit
from support.screen_rig import Rig, write_silent_bundle
from support.screen_states import STATES, enter

VIEWS = ["800x480", "1024x768", "1920x1080", "480x800", "1080x1920", "1280x720/agent", "1280x720/information"]
VIEWS += [f"{size}+{switch}" for size in ("800x480", "480x800") for switch in ("large", "lowered", "large+lowered")]
SHEET_WIDTH = 2000
SETTLE_MS = 450


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--views", nargs="+", default=VIEWS, metavar="WIDTHxHEIGHT[/PAGE][+large][+lowered]")
    parser.add_argument("--states", nargs="+", default=list(STATES), choices=STATES)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        bundle = write_silent_bundle(Path(scratch, "bundle"))
        for view in arguments.views:
            page_view, *switches = view.split("+")
            size, _, path = page_view.partition("/")
            shots = []
            with Rig(bundle) as rig, visit(browser, rig.url + path, tuple(map(int, size.split("x")))) as page:
                for state in arguments.states:
                    enter(state, rig, page, switches)
                    page.wait_for_timeout(SETTLE_MS)
                    shots.append(Image.open(io.BytesIO(page.screenshot())))
            save_sheets(shots, arguments.folder / view.replace("/", "-"))


def save_sheets(shots: list[Image.Image], stem: Path) -> None:
    width, height = shots[0].size
    columns, rows = (3, 4) if width > height else (6, 2)
    columns = min(columns, len(shots))
    cell = (min(width, SHEET_WIDTH // columns), min(width, SHEET_WIDTH // columns) * height // width)
    for number, first in enumerate(range(0, len(shots), columns * rows), 1):
        some = shots[first : first + columns * rows]
        sheet = Image.new("RGB", (columns * (cell[0] + 8) - 8, -(-len(some) // columns) * (cell[1] + 8) - 8), "grey")
        for index, shot in enumerate(some):
            corner = (index % columns * (cell[0] + 8), index // columns * (cell[1] + 8))
            sheet.paste(shot.resize(cell, Image.Resampling.LANCZOS), corner)
        sheet.save(f"{stem}-{number}.png")


if __name__ == "__main__":
    main()
