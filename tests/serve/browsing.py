"""What the tests of the explorer do in the browser."""

from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support import HEADER

IMAGE = "<img src=x onerror=alert(1)>"
SCRIPT = "</script><script>alert(2)</script>"
HOSTILE = f"{HEADER}1,{IMAGE},,<b>A</b>\n2,{SCRIPT},1,B\n"


def visit(page, http, **state):
    page.goto(f"{http.base_url}#{urlencode(state, doseq=True)}")
    settle(page)


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def named(page, role=None):
    """The names that show on the graph, less the dimmed ones."""
    which = f"[data-role={role}]" if role else ":not([data-role=dim])"
    labels = page.locator(f"#labels .shown{which}")
    return {" ".join(text.split()) for text in labels.all_text_contents()}


def enter(page, selector, text):
    page.fill(selector, text)
    page.press(selector, "Enter")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name, within="body"):
    """The name and the bytes of the file that a button gives."""
    with page.expect_download() as started:
        page.locator(within).locator(".download:visible", has_text=name).click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def copied(page, within):
    button = page.locator(within).locator(".takeaway button").first
    button.click()
    expect(button).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")
