"""A headless Chromium that keeps to a scratch home, and does not call its makers."""

import os
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def launch(program, home):
    env = {"PATH": os.environ["PATH"], "HOME": str(home)}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET, env=env)
        yield browser
        browser.close()
