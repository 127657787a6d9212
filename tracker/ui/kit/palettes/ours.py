"""The colours of our own themes."""

# The greys are nearly neutral, so that they stay grey in a terminal with 256 colours.
PALETTES = {
    "dark": {
        "background": "#17181c",
        "text": "#dde1ea",
        "dim": "#a8abb3",
        "faint": "#60646f",
        "accent": "#82aaff",
        "party": "#7fd6e8",
        "good": "#98d982",
        "warn": "#f0c66d",
        "bad": "#ff8a8a",
        "mana": "#c9a3ff",
        "bar": "#292b31",
        "turn": "#242f6b",
        "cursor": "#393b43",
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
SIXTEEN = {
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
