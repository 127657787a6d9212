"""The Chromium that drives the phones' page. `python -m scripts.browser` installs one if there is none."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
LOOPBACK_ALONE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
NONE_FOUND = "No Chromium was found. Install one, or set DREAMTRACK_BROWSER to its path."


def find(playwright):
    for program in (os.environ.get("DREAMTRACK_BROWSER"), *PROGRAMS):
        if program and (path := shutil.which(program)):
            return path
    own = playwright.chromium.executable_path
    return own if Path(own).exists() else None


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        path = find(playwright)
        assert path, NONE_FOUND
        browser = playwright.chromium.launch(executable_path=path, args=[LOOPBACK_ALONE, "--disable-gpu"])
        try:
            yield browser
        finally:
            browser.close()


def install():
    """Root on Debian takes the system's package. Anyone else takes Playwright's, which needs no rights."""
    if shutil.which("apt-get") and os.geteuid() == 0:
        quietly = {"env": os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, "stdout": subprocess.DEVNULL}
        subprocess.run(["apt-get", "update"], **quietly)
        wanted = ["apt-get", "install", "--yes", "--no-install-recommends", "chromium", "fonts-dejavu-core"]
        if subprocess.run(wanted, **quietly).returncode == 0:
            return
    subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])


def main():
    with sync_playwright() as playwright:
        if not find(playwright):
            print("Installing Chromium for the tests of the phones' page (once)...", file=sys.stderr)
            install()
        if not find(playwright):
            sys.exit(NONE_FOUND)


if __name__ == "__main__":
    main()
