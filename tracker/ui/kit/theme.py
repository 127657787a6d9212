"""What each role looks like. A colour has one meaning, and nothing rests on colour alone."""

from rich.style import Style

from tracker.ui.kit.palettes.ours import PALETTES, SIXTEEN

OUR_THEMES = (*PALETTES, "mono")
_BOLD = {
    "title": "accent",
    "key": "accent",
    "strong": "text",
    "pc": "party",
    "alarm": "bad",
    "reminder": "warn",
}


def theme_names() -> list[str]:
    from tracker.ui.kit.palettes import borrowed

    return [*OUR_THEMES, *borrowed.names()]


def _palette(name: str, has_sixteen: bool) -> dict[str, str]:
    if name in PALETTES:
        return (SIXTEEN if has_sixteen else PALETTES)[name]
    from tracker.ui.kit.palettes import borrowed

    return SIXTEEN[borrowed.shade(name)] if has_sixteen else borrowed.palette(name)


class Theme(dict[str, Style]):
    """Styles by `role` or `role/band`, each made when it is first used."""

    def __init__(self, name: str, colours: dict[str, str], *, has_sixteen: bool = False) -> None:
        self.colours = {} if name == "mono" else _palette(name, has_sixteen) | colours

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
