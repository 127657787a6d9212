"""The real app with its table open on loopback, and players on its page. Tests and screenshots use them."""

import threading
import time

from playwright.sync_api import expect

from scripts.terminal import Terminal

PATIENCE_MS = 20_000
expect.set_options(timeout=PATIENCE_MS)


class Laptop(Terminal):
    """A thread reads its screen, so the app never stalls while the browser has the attention."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._lock, self._arrived, self._is_open = threading.Lock(), threading.Event(), True
        self._reader = threading.Thread(target=self._keep_reading, daemon=True)
        self._reader.start()

    def _keep_reading(self):
        while self._is_open:
            with self._lock:
                has_news = super().read(0)
            if has_news:
                self._arrived.set()
            else:
                time.sleep(0.005)

    def read(self, timeout):
        has_news = self._arrived.wait(timeout)
        self._arrived.clear()
        return has_news

    @property
    def text(self):
        with self._lock:
            return super().text

    def kill(self):
        self._is_open = False
        self._reader.join()
        super().kill()

    def share(self):
        """It stays on the sharing screen."""
        self.wait_for("saved").send("O")
        return self.wait_for("Players' phones")

    def admit(self, player, name, key="y"):
        player.tap(name)
        self.wait_for(f"{name} asks for a seat").send(key)
        expect(player.page.get_by_role("button", name="Sheet")).to_be_visible()
        player.name = name
        return self


class Player:
    """A phone's browser. It finds things as a screen reader does, by role and name."""

    def __init__(self, browser, address, size=(360, 740), **options):
        viewport = dict(zip(("width", "height"), size, strict=True))
        self.context = browser.new_context(viewport=viewport, has_touch=True, is_mobile=True, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page, self.name = self.context.new_page(), ""
        self.faults, self.fetched = [], []
        self.page.on("pageerror", self.faults.append)
        self.page.on("console", self._note_violation)
        self.page.on("request", lambda request: self.fetched.append(request.url))
        self.page.goto(address)

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    @property
    def dock(self):
        return self.page.get_by_role("region", name="What you can do")

    @property
    def call(self):
        return self.page.get_by_role("status")

    def button(self, name):
        """By its first line."""
        return self.page.get_by_role("button").filter(has=self.page.get_by_text(name, exact=True))

    def tap(self, *names):
        for name in names:
            self.button(name).tap()
        return self

    def turn_to(self, page):
        self.page.get_by_role("navigation").get_by_role("button", name=page).tap()
        return self

    def send(self, text):
        self.page.get_by_role("textbox").fill(str(text))
        self.dock.locator("[type=submit]").tap()
        return self

    def hears(self, call):
        expect(self.call).to_contain_text(call)
        return self

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()
        return self
