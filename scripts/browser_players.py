"""The real app with its table open on loopback, and players on its page. Tests and screenshots use them."""

import json
import threading
import time
from pathlib import Path

from scripts.terminal import Terminal

PATIENCE = 30
HELPERS = Path(__file__).with_name("player.js").read_text(encoding="utf-8")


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
        player.sees("Sheet", "nav")
        player.name = name
        return self


class Player:
    """Someone at a phone, in any browser. They find things by their words, and tap where those are."""

    def __init__(self, tab, address, size=(360, 640)):
        self.tab, self.name = tab, ""
        tab.resize(*size)
        self.open(address)

    def open(self, address):
        self.tab.goto("about:blank")
        self.tab.goto(address)
        return self

    def run(self, expression):
        """The expression may use the helpers of player.js."""
        return self.tab.run(f"(() => {{ {HELPERS}\nreturn ({expression}); }})()")

    def until(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not (value := self.run(expression)):
            assert time.monotonic() < deadline, f"{expression} never held. The page has:\n{self.text('body')}"
            time.sleep(0.05)
        return value

    def text(self, selector):
        return self.run(f"textOf({json.dumps(selector)})")

    @property
    def call(self):
        return self.text("#call")

    @property
    def buttons(self):
        """The first line of each of the controls, once they can be tapped."""
        self.until("isSettled()")
        return self.run("[...controls.querySelectorAll('button')].map(nameOf)")

    def spot(self, name):
        return self.until(f"isSettled() && spotOf({json.dumps(name)})")

    def tap(self, *names):
        for name in names:
            self.tab.press(*self.spot(name))
        return self

    def type(self, text):
        self.until(f"isSettled() && put('input', {json.dumps(str(text))})")
        return self

    def send(self, text):
        return self.type(text).tap(self.text("[type=submit]"))

    def choose_way(self, way):
        self.until(f"put('select', {json.dumps(way)})")
        return self

    def sees(self, text, within="body"):
        self.until(f"textOf({json.dumps(within)}).includes({json.dumps(text)})")
        return self

    def hears(self, call):
        return self.sees(call, "#call")
