"""The words of a piece of Markdown, without its marks."""

import re
from functools import cache

from markdown_it import MarkdownIt

from tracker.model.text import clean

_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|\n]*\|)?([^\[\]|\n]*)\]\]")
_ROLLER = re.compile(
    r"`dice: ?(?P<dice>[^`|\\]*+)(?:[^`]*?text\((?P<text>[^()`]*)\))?[^`]*`(?P<again> (?=\())?"
)
_EMPHASIS = re.compile(r"\*(?:(?<!\s\*)\**+|\**+(?!\s))|_(?:(?<!\w_)_*+|_*+(?!\w))")
_TYPOGRAPHY = str.maketrans("−–‐‑’", "----'", "\u00ad\u200b")
LINE_BREAK = re.compile(r"(?i)<br\s*/?>")
_LAYOUT_TAG = re.compile(r"(?i)</?(a|b|i|u|p|em|strong|span|div|hr|img|font|small|center|ul|li|h\d)\b|<!--")


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark")


@cache
def outliner() -> MarkdownIt:
    """It finds a note's blocks, and does not look inside them."""
    return MarkdownIt("commonmark").disable(["inline", "html_block"])


def without_wiki_links(text: str) -> str:
    return _WIKI_LINK.sub(r"\1", text) if "[[" in text else text


def _without_links_or_tags(line: str) -> str:
    """Anything else in angle brackets is the writer's own text."""
    tokens = _parser().parseInline(line)[0].children or []
    return "".join(
        token.content
        for token in tokens
        if token.type in ("text", "code_inline")
        or (token.type == "html_inline" and not _LAYOUT_TAG.match(token.content))
    )


def _as_shown(roller: re.Match[str]) -> str:
    """A button of Obsidian's Dice Roller. Its dice are often printed again after it."""
    if roller["text"]:
        return roller["text"] + (roller["again"] or "")
    return "" if roller["again"] else roller["dice"]


def one_line(text: str) -> str:
    is_tidy = text.isascii() and text.isprintable() and "  " not in text
    return text.strip() if is_tidy else clean(" ".join(text.split()))


def plain(text: str) -> str:
    """On one line, with ordinary minus signs and apostrophes."""
    text = one_line(without_wiki_links(text))
    if "](" in text or "<" in text or "&" in text or "\\" in text or "`" in text:
        text = one_line(_without_links_or_tags(LINE_BREAK.sub(" ", _ROLLER.sub(_as_shown, text))))
    if "*" in text or "_" in text:
        text = one_line(_EMPHASIS.sub("", text))
    return text if text.isascii() else text.translate(_TYPOGRAPHY)
