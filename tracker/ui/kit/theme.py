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

    def __init__(self, name: str, colours: dict[str, str]) -> None:
        self.colours = PALETTES[name] | colours if name in PALETTES else None

    def __missing__(self, key: str) -> Style:
        role, _, band = key.partition("/")
        bold, caret = role in _BOLD or band == "turn", role == "caret"
        if self.colours is None:
            # On a band that is itself reversed, the caret shows by not being so.
            reverse = not caret if band in ("cursor", "bar") else caret
            style = Style(bold=bold, reverse=reverse, underline=band == "turn" and role != "faint")
        else:
            colour = self.colours.get(_BOLD.get(role, role), self.colours["text"])
            style = Style(color=colour, bgcolor=self.colours[band or "background"], bold=bold, reverse=caret)
        self[key] = style
        return style
