"""The floor: a Textual app that updates one line of text."""

from textual.app import App
from textual.widgets import Static


class Bare(App):
    presses = 0

    def compose(self):
        yield Static("ready 0")

    def on_key(self):
        self.presses += 1
        self.query_one(Static).update(f"ready {self.presses}")


Bare().run()
