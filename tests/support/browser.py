"""The system's Chromium, kept from calling home."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from support import needs

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@contextmanager
def chromium():
    program = needs("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)
