"""What each role looks like. A colour has one meaning, and nothing rests on colour alone."""

from rich.style import Style

# The greys are nearly neutral, so that they stay grey in a terminal with 256 colours.
PALETTES = {
    "dark": {
        "background": "#17181c",
        "text": "#dde1ea",
        "dim": "#a2a5ad",
        "faint": "#60646f",
        "accent": "#82aaff",
        "party": "#7fd6e8",
        "good": "#98d982",
        "warn": "#f0c66d",
        "bad": "#ff8a8a",
        "mana": "#c9a3ff",
        "bar": "#292b31",
        "turn": "#242f6b",
        "cursor": "#454750",
    },
    "light": {
        "background": "#fbfaf7",
        "text": "#20232b",
        "dim": "#585f6e",
        "faint": "#9096a3",
        "accent": "#1d4fc4",
        "party": "#00647a",
        "good": "#1f6b1f",
        "warn": "#845400",
        "bad": "#b3202a",
        "mana": "#6d32b8",
        "bar": "#e6e4de",
        "turn": "#cfdefb",
        "cursor": "#dcd9d0",
    },
}
# The nearest of 16 colours to most of those is the same grey, so such a terminal has its own, by name.
_SIXTEEN = {
    "dark": {
        "background": "black",
        "text": "bright_white",
        "dim": "white",
        "faint": "bright_black",
        "accent": "bright_blue",
        "party": "bright_cyan",
        "good": "bright_green",
        "warn": "bright_yellow",
        "bad": "bright_red",
        "mana": "bright_magenta",
    },
    "light": {
        "background": "bright_white",
        "text": "black",
        "dim": "bright_black",
        "faint": "white",
        "accent": "blue",
        "party": "cyan",
        "good": "green",
        "warn": "yellow",
        "bad": "red",
        "mana": "magenta",
    },
}
THEMES = (*PALETTES, "mono")
_BOLD = {
    "title": "accent",
    "key": "accent",
    "strong": "text",
    "pc": "party",
    "alarm": "bad",
    "reminder": "warn",
}


class Theme(dict[str, Style]):
    """Styles by `role` or `role/band`, each made when it is first used."""

    def __init__(self, name: str, colours: dict[str, str], *, has_sixteen: bool = False) -> None:
        palettes = _SIXTEEN if has_sixteen else PALETTES
        self.colours = palettes[name] | colours if name in palettes else {}

    def __missing__(self, key: str) -> Style:
        if key == "qr":
            return Style(color="#000000", bgcolor="#ffffff")  # Cameras expect it, whatever the theme.
        role, _, band = key.partition("/")
        colours, caret = self.colours, role == "caret"
        # A band with no colour of its own is reversed or underlined instead.
        bare_band = "" if band in colours else band
        is_reversed = bare_band in ("cursor", "bar")
        style = self[key] = Style(
            color=colours.get("text" if is_reversed else _BOLD.get(role, role), colours.get("text")),
            bgcolor=colours.get(band, colours.get("background")),
            bold=role in _BOLD or band == "turn",
            reverse=caret != is_reversed,  # On a reversed band, the caret shows by not being so.
            underline=bare_band == "turn" and role != "faint",
        )
        return style
