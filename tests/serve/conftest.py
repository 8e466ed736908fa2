"""The real server on a loopback port, and a real browser."""

import os
import shutil
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from kgplatform.serve.http import Server
from kgplatform.serve.service import Service

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@contextmanager
def serving(home, token=None, seconds=120, port=0, **settings):
    with Service(home, **settings) as service:
        server = Server(service, "127.0.0.1", port, token, seconds)
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            # The server speaks plain HTTP, and loading the certificates takes time.
            with httpx.Client(
                base_url=server.url, timeout=120, trust_env=False, verify=False
            ) as client:
                yield client
        finally:
            server.stop()
            thread.join()


@pytest.fixture(scope="session")
def http(home, course, films):
    with serving(home) as client:
        yield client


@pytest.fixture
def serve(home, course):
    """Starts a server with other settings, and gives a client of it."""
    with ExitStack() as servers:
        yield lambda **settings: servers.enter_context(serving(home, **settings))


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, its event loop keeps others out of the thread."""
    from playwright.sync_api import sync_playwright

    if not (path := next(filter(None, map(shutil.which, _BROWSERS)), None)):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("there is no Chromium on PATH; see scripts/ensure_chromium.sh")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture(scope="module")
def tab(browser):
    """One tab serves every test, since a new one costs a process. It lists what goes wrong."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    faults = []

    def on_message(message):
        is_refusal = message.text.startswith("Failed to load resource")  # A test may want one.
        if message.type in ("error", "warning") and not is_refusal:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            faults.append(request.url)

    with browser.new_page(permissions=["clipboard-read", "clipboard-write"]) as opened:
        opened.set_default_timeout(60_000)
        opened.on("console", on_message)
        opened.on("request", on_request)
        opened.on("pageerror", lambda error: faults.append(error.stack))
        opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield opened, faults


@pytest.fixture
def page(tab):
    """A test fails on an alert, a script's error, a breach of the policy or a call elsewhere."""
    opened, faults = tab
    faults.clear()
    opened.set_viewport_size({"width": 1440, "height": 900})
    yield opened
    opened.evaluate(
        "location.protocol === 'http:' && (sessionStorage.clear(), localStorage.clear())"
    )
    opened.goto("about:blank")
    assert faults == []
