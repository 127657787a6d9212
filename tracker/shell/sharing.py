"""Sharing without the app: requests are printed, and the GM types answers and commands."""

import asyncio
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress

import click

from tracker.library.folder_cache import FolderCache
from tracker.model.action import GM
from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.text import clean
from tracker.play.open_fight import OpenFight
from tracker.play.outcome import Outcome
from tracker.players.campaign import Campaign
from tracker.players.table import Table
from tracker.shell import output
from tracker.shell.common import fight_argument, open_fight
from tracker.storage.bug_report import report_bug
from tracker.ui.kit.outlet import Outlet
from tracker.ui.kit.signals import ENDING
from tracker.views.log import line_text
from tracker.web.sharing import Sharing, if_phones_cannot_reach_it, qr_rows

POLL_SECONDS = 0.03
BLACK, WHITE = 16, 231
"""Of the 256 colours. A terminal's theme changes only the first 16."""
HOW = "Type y to take a request, t to take and trust, n to decline, or any command.\nCtrl+C stops sharing."


class Console:
    def __init__(self, opened: OpenFight, address: str, port: int | None) -> None:
        self.opened = opened
        campaign = Campaign(FolderCache(opened.folder))
        self.sharing = Sharing(opened.folder, campaign, self._show_what_waits, self._report, address, port)
        self._shown: tuple[str, object] = "", None
        self._unsaved = ""
        opened.subscribe(self._print)
        self.sharing.host.follow(Table(opened))

    def introduce(self) -> None:
        """The QR code comes late, so that all of it is in view in a window of 24 lines."""
        sharing = self.sharing
        click.echo(sharing.link)
        click.echo("If phones cannot reach it:")
        for tip in if_phones_cannot_reach_it():
            click.echo(f"  {tip}")
        if sharing.seating.remark:
            click.echo(sharing.seating.remark)
        if sys.stdout.isatty():
            for row in qr_rows(sharing.link):
                click.secho(row, fg=BLACK, bg=WHITE, color=True)
        click.echo(f"Or open {sharing.short_address} and type the code {sharing.seating.invite.code}.")
        click.echo(HOW)

    def _print(self, outcome: Outcome | None) -> None:
        for text in (*map(line_text, outcome.lines), *outcome.notes, *outcome.remarks) if outcome else ():
            click.echo(text)

    def _report(self, bug: Exception) -> None:
        click.echo(report_bug(self.opened.folder.path, bug, "sharing"), err=True)

    def _show_what_waits(self) -> None:
        question, host = self.opened.question, self.sharing.host
        front = next(map(host.in_words, host.requests.for_the_gm), "")
        if question and question is not self._shown[1]:
            output.print_question(question)
        if front and not question and (front, question) != self._shown:
            click.echo(f"{front}. y, t or n?")
        self._shown = front, question

    def obey(self, line: str) -> None:
        opened, host, word = self.opened, self.sharing.host, line.strip().lower()
        try:
            if word in ("y", "t") and not opened.question:
                host.take(trusting=word == "t")
            elif word == "n" and not opened.question:
                host.decline()
            else:
                host.warn_of_passing(line)
                opened.submit(line, GM, opened.seen())
        except Refusal as refusal:
            click.echo(clean(str(refusal)), err=True)
        except Exception as bug:
            self._report(bug)

    def catch_up(self) -> None:
        try:
            if self.opened.has_news():
                self.opened.catch_up()
        except Refusal as refusal:
            click.echo(clean(str(refusal)), err=True)
        if self.opened.unsaved != self._unsaved:
            self._unsaved = why = self.opened.unsaved
            click.echo(f"NOT SAVED: {clean(why)}." if why else "It is all saved now.", err=True)


def _read_lines(take: Callable[[str], object]) -> None:
    """Unbuffered, since a thread that waits in a buffered read stops Python from exiting cleanly."""
    with (
        suppress(OSError, ValueError, RuntimeError),
        open(sys.stdin.fileno(), "rb", 0, closefd=False) as typed,
    ):
        while line := typed.readline(MAX_LINE + 2):
            take(line.decode(errors="replace"))


async def _share(opened: OpenFight, address: str, port: int | None) -> None:
    loop, stop = asyncio.get_running_loop(), threading.Event()
    for number in ENDING:
        signal.signal(number, lambda *_: stop.set())
    console = Console(opened, address, port)

    def hand_over(line: str) -> None:
        loop.call_soon_threadsafe(console.obey, line)

    out, errors = Outlet(sys.stdout), Outlet(sys.stderr or sys.stdout)
    with redirect_stdout(out), redirect_stderr(errors):  # So that no phone waits for the terminal.
        try:
            console.introduce()
            threading.Thread(target=_read_lines, args=(hand_over,), daemon=True).start()
            while not (stop.is_set() or out.has_hung_up):
                console.catch_up()
                await asyncio.sleep(POLL_SECONDS)
        finally:
            console.sharing.stop()
            if last_word := opened.save_anywhere():
                click.echo(last_word, err=True)
            out.drain()
            errors.drain()


@click.command()
@fight_argument
@click.option("--address", default="", metavar="A", help="Which of this laptop's addresses to listen at.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any that is free.")
def share(fight: str, address: str, port: int | None) -> None:
    """Let the players take their turns from their phones. The first line printed is the link."""
    asyncio.run(_share(open_fight(fight), address, port))
