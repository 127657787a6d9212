"""The lines of a script on standard input. Each is given as soon as it arrives."""

import io
import sys
from collections.abc import Iterator
from typing import cast

import click

from tracker.library.exchange import decoding
from tracker.library.exchange.file_kinds import kind_of, require_kind
from tracker.model.errors import MAX_IMPORT_BYTES, MAX_LINE, located


def lines_of_input(chosen: str) -> Iterator[str]:
    stream = io.BufferedReader(cast(io.BufferedReader, sys.stdin.buffer).raw, MAX_IMPORT_BYTES)
    # This is the whole of a file, and as much of a pipe as has been written.
    start = stream.peek()
    if not start:
        return
    whole_lines = start if b"\0" in start else start[: start.rfind(b"\n") + 1] or start
    with located("Standard input"):
        require_kind(kind_of(start), (), "a script", "a script is plain text, with one command to a line")
        text, encoding = decoding.decode(whole_lines, chosen)
    if encoding in decoding.CODE_PAGES and not chosen:
        reading = decoding.how_it_was_read(text, encoding)
        click.echo(f"{reading} If that is garbled, undo it and give --encoding NAME.", err=True)
    # A pipe that begins in plain ASCII may go on to say more.
    lines = io.TextIOWrapper(stream, "utf-8" if encoding == "ascii" else encoding, "surrogateescape")
    while line := lines.readline(MAX_LINE + 2):
        yield line.removeprefix("\ufeff").removesuffix("\n")
