"""Textual's themes, and the picker."""

import pytest

from scripts.terminal import Terminal
from tests.helpers import Fight
from tests.keys import Keys
from tracker.ui.kit.settings import load
from tracker.ui.kit.theme import Theme, theme_names

MEANINGS = ("accent", "party", "good", "warn", "bad", "mana")
COLOURED = [name for name in theme_names() if name != "mono" and not name.startswith("ansi")]


def contrast(style):
    def luminance(colour):
        parts = (
            v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in colour.triplet.normalized
        )
        return sum(part * weight for part, weight in zip(parts, (0.2126, 0.7152, 0.0722), strict=True))

    darker, lighter = sorted(map(luminance, (style.color, style.bgcolor)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("name", COLOURED)
def test_text_can_be_read_on_every_band(name):
    theme = Theme(name, {})
    for role in ("text", "dim", *MEANINGS):
        for band in ("", "/bar", "/cursor", "/turn"):
            assert contrast(theme[role + band]) >= 4.5, role + band
    assert len({theme[role].color for role in MEANINGS}) == len(MEANINGS)


@pytest.mark.parametrize("has_sixteen", [False, True])
@pytest.mark.parametrize("name", theme_names())
def test_the_highlight_shows_and_the_qr_code_is_black_on_white(name, has_sixteen):
    theme = Theme(name, {}, has_sixteen=has_sixteen)
    assert theme["text/cursor"] != theme["text"] != theme["text/turn"]
    assert (theme["qr"].color.name, theme["qr"].bgcolor.name) == ("#000000", "#ffffff")


def choose(app, name):
    return app.press("<ctrl+t>").search(name).confirm()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", 'theme = "nord"\n'),
        ('# Mine\ntheme="light"  # by day\nclock = true', '# Mine\ntheme="nord"  # by day\nclock = true'),
        ('# theme = "light"\n', '# theme = "light"\ntheme = "nord"\n'),
        ('[keys]\ntheme = "f2"\n', 'theme = "nord"\n\n[keys]\ntheme = "f2"\n'),
        ("\ufeffclock = true\r\n", 'clock = true\ntheme = "nord"\n'),
        ('\ufeff"theme" = "mono"\r\n', '"theme" = "nord"\n'),
    ],
)
def test_the_choice_is_kept_beside_the_files_other_settings_and_comments(before, after, home):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_bytes(before.encode())
    assert "The theme is nord, and is kept" in choose(Keys(), "nord").words
    assert (home / "settings.toml").read_bytes() == after.encode()
    assert Keys().stack.settings.theme == "nord"


@pytest.mark.parametrize("text", ["clock = ", '[keys]\nheal = "j"\nheal = "z"'])
def test_a_file_with_a_mistake_is_left_alone(home, text):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(text)
    app = choose(Keys(), "nord")
    assert "nord until you quit" in app.words and app.stack.settings.theme == "nord"
    assert (home / "settings.toml").read_text() == text


def test_the_palette_and_home_lead_to_it(mill, home):
    assert "Textual's dark" in mill.open_palette().enter("theme").words and "Brann" in mill.words
    assert "Textual's dark" in mill.back().open_home().press("t").words
    mill.down().back()
    assert mill.stack.settings.theme == "dark" and not (home / "settings.toml").exists()


def test_a_real_terminal_is_recoloured_as_the_highlight_moves(home):
    def paper_becomes(app, colour):
        for _ in range(200):
            if app.text and app.screen.buffer[1][0].bg == colour:
                return True
            app.read(0.05)
        return False

    Fight.demo("dreamscape")
    with Terminal(home=home) as app:
        app.wait_for("Brann's turn").type("\x14", "\x1b[B")
        assert paper_becomes(app, "fbfaf7")
        assert paper_becomes(app.type("\x1b"), "17181c")
        app.type("\x14", "/ansi-light\r").wait_for("Theme · ansi-light")
        assert paper_becomes(app, "default")
        app.type("\x1b", "/nord\r\r").wait_for("is kept")
    assert load(home)[0].theme == "nord"
    with Terminal(home=home) as app:
        assert paper_becomes(app.wait_for("Brann's turn"), "2e3440")
