"""Textual's themes as our roles. A colour is lightened or darkened until it can be read on every band."""

from functools import cache
from math import dist

from textual.color import BLACK, WHITE, Color
from textual.design import DEFAULT_DARK_BACKGROUND, DEFAULT_LIGHT_BACKGROUND
from textual.theme import BUILTIN_THEMES

from tracker.ui.kit.palettes.ours import PALETTES, SIXTEEN

READABLE, PLAIN_TEXT, BORDER = 4.5, 6.0, 2.2
"""Ratios of contrast, as WCAG measures them. The first is its level AA."""
APART = 45
"""How far apart in red, green and blue two colours must be to mean different things."""


def names() -> list[str]:
    return sorted(BUILTIN_THEMES)


def shade(name: str) -> str:
    return "dark" if BUILTIN_THEMES[name].dark else "light"


def _luminance(colour: Color) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour.normalized
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _contrast(ink: Color, paper: Color) -> float:
    darker, lighter = sorted((_luminance(ink), _luminance(paper)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(ink: Color, papers: list[Color], ratio: float) -> Color:
    utmost = max(WHITE, BLACK, key=lambda each: _contrast(each, papers[0]))
    hardest = min(papers, key=lambda paper: _contrast(utmost, paper))
    steps = (ink.blend(utmost, step / 25) for step in range(25))
    return next((each for each in steps if _contrast(each, hardest) >= ratio), utmost)


@cache
def palette(name: str) -> dict[str, str]:
    theme, ours = BUILTIN_THEMES[name], PALETTES[shade(name)]
    if theme.ansi:  # These leave the colours to the terminal.
        return SIXTEEN[shade(name)] | {"background": "default", "text": "default"}
    paper = Color.parse(
        theme.background or (DEFAULT_DARK_BACKGROUND if theme.dark else DEFAULT_LIGHT_BACKGROUND)
    )
    text = _readable(Color.parse(theme.foreground or ours["text"]), [paper], PLAIN_TEXT)
    found = {
        "background": paper,
        "bar": paper.blend(text, 0.08),
        "cursor": paper.blend(text, 0.17),
        "turn": paper.blend(_readable(Color.parse(theme.primary), [paper], READABLE), 0.22),
    }
    papers = list(found.values())
    found["text"] = _readable(text, papers, PLAIN_TEXT)
    found["dim"] = _readable(paper.blend(text, 0.5), papers, READABLE)
    found["faint"] = _readable(paper.blend(text, 0.2), [paper], BORDER)
    found["accent"] = _readable(Color.parse(theme.primary), papers, READABLE)
    wishes: dict[str, list[str | None]] = {
        "bad": [theme.error],
        "good": [theme.success],
        "warn": [theme.warning],
        "party": [theme.secondary, theme.accent],
        "mana": [theme.accent, theme.secondary],
    }
    # A colour has one meaning. Where the theme uses one twice, ours stands in.
    taken = [found["dim"], found["accent"]]
    for role, wished in wishes.items():
        choices = filter(None, (*wished, ours[role], ours["mana"], ours["party"], ours["accent"]))
        inks = [_readable(Color.parse(each), papers, READABLE) for each in choices]
        found[role] = max(inks, key=lambda ink: min(APART, *(dist(ink.rgb, other.rgb) for other in taken)))
        taken.append(found[role])
    return {role: colour.hex6 for role, colour in found.items()}
