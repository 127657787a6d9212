"""Everything that the players are shown, at once."""

from tests.helpers import shell
from tests.views.test_secrecy import screen, watching


def outlets(*phones):
    return {
        "text": shell("show", "Test", "--players"),
        "json": shell("show", "Test", "--players", "--json"),
        "recap": shell("log", "Test", "--markdown"),
        "watch": screen(watching()),
        "phones": [phone.snapshot for phone in phones],
    }
