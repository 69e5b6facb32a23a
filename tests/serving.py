"""The real server, and a real browser to look at its pages."""

import shutil
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.projects import COMMAND, free_port, wait_until

HOSTILE = "🎁<script>document.title='run'</script><img src=x>"
PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 800}


@contextmanager
def serving(model, *options):
    """A client of `querycrux serve`, and its process."""
    port = free_port()
    with (
        subprocess.Popen([*COMMAND, "serve", *map(str, ["--model", model, "--port", port, *options])]) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        try:
            wait_until(lambda: server.poll() is not None or client.get("/health"), httpx.TransportError)
            yield client, server
        finally:
            server.terminate()


@contextmanager
def browsing():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the path")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def new_page(browser):
    """A page on which no script may fail."""
    failures = []
    with browser.new_context(viewport=PHONE, permissions=["clipboard-read", "clipboard-write"]) as context:
        (page := context.new_page()).on("pageerror", lambda error: failures.append(error))
        yield page
    assert not failures


def is_safe_and_fits(page):
    """At both widths, and with everything unfolded."""
    page.evaluate("document.querySelectorAll('details').forEach((part) => part.open = true)")
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            return False
    return page.evaluate("document.title != 'run' && !document.images.length")
