"""The browsers that drive the phones' page. `python -m scripts.browser` installs those that it can.

Chromium is needed. Firefox and WebKit are used if they are there.
"""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from scripts import other_browsers

PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
LOOPBACK_ALONE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
NONE_FOUND = "No Chromium was found. Install one, or set DREAMTRACK_BROWSER to its path."


class ChromiumTab:
    """It has its own cookies. It notes what the page fetches, and any breach of its policy."""

    def __init__(self, browser, **options):
        self.context = browser.new_context(has_touch=True, is_mobile=True, **options)
        self.page, self.faults, self.fetched = self.context.new_page(), [], []
        self.page.on("pageerror", self.faults.append)
        self.page.on("console", self._note_violation)
        self.page.on("request", lambda request: self.fetched.append(request.url))

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def goto(self, address):
        self.page.goto(address)

    def run(self, expression):
        return self.page.evaluate(expression)

    def press(self, x, y):
        self.page.touchscreen.tap(x, y)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def close(self):
        self.context.close()


def find(playwright):
    for program in (os.environ.get("DREAMTRACK_BROWSER"), *PROGRAMS):
        if program and (path := shutil.which(program)):
            return path
    own = playwright.chromium.executable_path
    return own if Path(own).exists() else None


@contextmanager
def chromium():
    """Like the others, it gives a function that opens a tab."""
    with sync_playwright() as playwright:
        path = find(playwright)
        assert path, NONE_FOUND
        browser = playwright.chromium.launch(executable_path=path, args=[LOOPBACK_ALONE, "--disable-gpu"])
        try:
            yield lambda **options: ChromiumTab(browser, **options)
        finally:
            browser.close()


def _from_debian(*packages):
    """Whether they were installed. Only root can."""
    if not (shutil.which("apt-get") and os.geteuid() == 0):
        return False
    print(f"Installing {packages[0]} for the tests of the phones' page (once)...", file=sys.stderr)
    quietly = {"env": os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, "stdout": subprocess.DEVNULL}
    subprocess.run(["apt-get", "update"], **quietly)
    wanted = ["apt-get", "install", "--yes", "--no-install-recommends", *packages]
    return subprocess.run(wanted, **quietly).returncode == 0


def main():
    with sync_playwright() as playwright:
        if not (find(playwright) or _from_debian("chromium", "fonts-dejavu-core")):
            subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])
        if not find(playwright):
            sys.exit(NONE_FOUND)
    for name, browser in other_browsers.BY_NAME.items():
        if not (browser.is_here() or _from_debian(*browser.packages)):
            print(f"{name} cannot be had here, so the page's tests skip it.", file=sys.stderr)


if __name__ == "__main__":
    main()
