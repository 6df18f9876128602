"""Headless Chromium for the screen's tests and benchmarks."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def find_chromium():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    assert program, "the screen's tests need Chromium on PATH"
    return program


@contextmanager
def chromium(*flags):
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*FLAGS, *flags])
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def visit(browser, url, size=(800, 480), script="", **options):
    """Opens a page, and fails afterwards if a script raised or anything was fetched from another server."""
    with browser.new_context(viewport={"width": size[0], "height": size[1]}, **options) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, mishaps = context.new_page(), []
        origin = "/".join(url.split("/")[:3]) + "/"
        page.on("pageerror", mishaps.append)
        page.on("request", lambda request: request.url.startswith((origin, "data:")) or mishaps.append(request.url))
        page.add_init_script(script)
        page.goto(url)
        yield page
        assert not mishaps, mishaps
