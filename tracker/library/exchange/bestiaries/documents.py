"""JSON and YAML as plain lists, tables and text, within limits."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from tracker.library.exchange.bestiaries.markup import without_wiki_links
from tracker.model.errors import MAX_NESTING, Refusal
from tracker.model.text import brief

_TOO_DEEP = f"It is nested more than {MAX_NESTING} deep, which is the limit."
_BARE_VALUE = re.compile(r"""(?m)^([ \t]*(?:- )?\w+: +)(?![\s"'|>{]|\[[^\]\n]*\](?!\())(.*\S)""")


def _refuse_if_deep(document: Any) -> None:
    level = [document] if isinstance(document, dict | list) else []
    for _ in range(MAX_NESTING):
        if not level:
            return
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) is dict or type(inner) is list
        ]
    if level:
        raise Refusal(_TOO_DEEP)


def from_json(text: str) -> Any:
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise Refusal(f"It is not valid JSON, at line {error.lineno}, column {error.colno}.") from None
    except ValueError:
        raise Refusal("It has a number that is too long to read.") from None
    _refuse_if_deep(document)
    return document


def _value(event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Any:
    """Built from the parser's events, so that depth is limited, and `no` and `1/2` stay as written."""
    if isinstance(event, yaml.ScalarEvent):
        return "" if not event.style and event.value in ("null", "~") else event.value
    if isinstance(event, yaml.AliasEvent):
        raise yaml.MarkedYAMLError(problem="an alias, which is not read")
    if depth >= MAX_NESTING:
        raise Refusal(_TOO_DEEP)
    values = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        values.append(_value(inner, events, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return values
    return dict(zip(map(str, values[::2]), values[1::2], strict=True))


def _without_aliases(events: Iterator[yaml.Event]) -> Iterator[yaml.Event]:
    """What looks like an alias, but of no anchor, is only a word in asterisks."""
    anchors = set()
    for event in events:
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            if isinstance(event, yaml.AliasEvent) and event.anchor in anchors:
                raise Refusal(f"It has an alias, {brief('*' + event.anchor)}; write its value out in full.")
            anchors.add(event.anchor)
        yield event


def _strict_yaml(text: str) -> Any:
    events = yaml.parse(text, yaml.CBaseLoader)
    if "&" in text:
        events = _without_aliases(events)
    documents = [_value(event, events, 0) for event in events if isinstance(event, yaml.NodeEvent)]
    return documents[0] if len(documents) == 1 else documents


def _quoted(line: re.Match[str]) -> str:
    return line[1] + json.dumps(line[2], ensure_ascii=False)


def from_yaml(text: str) -> Any:
    """Notes have links, colons and asterisks outside quotes, which YAML would take for its own."""
    text = without_wiki_links(text)
    try:
        return _strict_yaml(text)
    except yaml.YAMLError:
        text = _BARE_VALUE.sub(_quoted, text.expandtabs(4))
    try:
        return _strict_yaml(text)
    except yaml.MarkedYAMLError as error:
        line = f", at its line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Refusal(f"It is not valid YAML{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise Refusal("It has characters that YAML does not allow.") from None
