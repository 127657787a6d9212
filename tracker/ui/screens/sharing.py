"""The sharing screen: how to join, who has, and who is asking to."""

from collections.abc import Callable
from functools import lru_cache

from msgspec.structs import replace

from tracker.model.errors import Refusal
from tracker.rules.commands.command import Pick
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints, step
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack
from tracker.web.addresses import addresses
from tracker.web.seating import Seat
from tracker.web.sharing import Sharing, if_phones_cannot_reach_it, qr_rows


@lru_cache(maxsize=2)
def _qr_lines(link: str) -> list[Line]:
    return [plain(row, "qr") for row in qr_rows(link)]


class SharingScreen(Screen):
    def __init__(self, stack: ScreenStack, sharing: Sharing, run: Callable[[str], object]) -> None:
        super().__init__(stack)
        self.sharing, self.host, self.run = sharing, sharing.host, run
        self.cursor = 0
        self.tell(sharing.seating.remark, "warn")

    @property
    def seats(self) -> list[Seat]:
        return list(self.sharing.seating.seats.values())

    def _chosen(self) -> Seat:
        if not self.seats:
            raise Refusal("Nobody has a seat yet.")
        return self.seats[min(self.cursor, len(self.seats) - 1)]

    def on_key(self, key: str) -> None:
        if (moved := step(key, self.cursor, len(self.seats))) is not None:
            self.cursor = moved
        elif key in ("y", "t"):
            self._take(trusting=key == "t")
        elif key == "n":
            self.host.decline()
        elif key == "space":
            self.sharing.seating.put(replace(self._chosen(), is_trusted=not self._chosen().is_trusted))
        elif key in ("x", "delete"):
            self.host.remove(self._chosen())
        elif key == "d":
            self._change_dice()
        elif key == "a":
            self._ask_address()
        elif key == "r":
            renew = Pick("Renew", "everyone must join again"), self.host.renew
            keep = Pick("Keep them"), self.dismiss
            self.offer("A new link", "Replace the link, the code and every seat?", [keep, renew])
        elif key == "s":
            self.stack.stop_sharing()
            self.close()
            self.stack.top.tell("Sharing has stopped. The link and the seats are kept for next time.", "dim")
        elif key in ("escape", "enter", "q", "O"):
            self.close()

    def _take(self, trusting: bool) -> None:
        """An action is best seen in the fight."""
        is_an_action = self.host.requests.front().action
        self.host.take(trusting)
        if is_an_action:
            self.close()

    def _change_dice(self) -> None:
        opened = self.stack.opened
        if opened is None:
            raise Refusal("Who rolls is chosen in a fight.")
        if opened.question:
            raise Refusal("Answer the open question first.")
        self.run("dice players" if opened.fight.scene.dice == "auto" else "dice auto")

    def _ask_address(self) -> None:
        found = addresses()
        picks = [
            Pick(each.number, "this laptop only" if each.is_this_laptop_only else each.adapter)
            for each in found
        ]
        self.ask_which(
            "Network", "Listen at which address?", picks, lambda n: self.sharing.listen(found[n].number)
        )

    def title(self) -> tuple[Line, Line]:
        left = (("Players' phones", "title"), (" · plain HTTP, for a network that you trust", "dim"))
        return left, plain(f"{len(self.sharing.in_touch)} connected", "dim")

    def _request_lines(self) -> list[Line]:
        waiting = self.host.requests.for_the_gm
        if not waiting:
            return []
        first = waiting[0]
        words = self.host.in_words(first)
        keys = [("y", "take" if first.action else "admit"), ("t", "and trust"), ("n", "decline")]
        more = plain(f"  +{len(waiting) - 1}", "dim") if waiting[1:] else BLANK
        return [plain(words, "reminder"), draw.joined(draw.key_hint(*each) for each in keys) + more, BLANK]

    def _seat_line(self, index: int, seat: Seat, width: int) -> Line:
        who = self.host.phones.character_of(seat.token)
        state = "connected" if seat.token in self.sharing.in_touch else "away"
        line = (
            (draw.cell(who.name if who else seat.name, width - 28) + " ", "pc" if who else "dim"),
            (f"phone {seat.number:<3}", "dim"),
            ("trusted " if seat.is_trusted else "asks    ", "good" if seat.is_trusted else "dim"),
            (state, "" if state == "connected" else "dim"),
        )
        return draw.on_band(line, width, "cursor") if index == min(self.cursor, len(self.seats) - 1) else line

    def _advice(self) -> list[Line]:
        if self.sharing.seating.invite.address.startswith("127."):
            return [plain("Only this laptop can reach this address. Press a to choose another.", "warn")]
        tips = [*if_phones_cannot_reach_it(), "Press a to try another address."]
        return [plain("If phones cannot reach it:", "dim"), *(plain(f"· {tip}", "dim") for tip in tips)]

    def _panel(self, width: int, height: int) -> list[Line]:
        sharing, opened, inner = self.sharing, self.stack.opened, width - 4
        code = sharing.seating.invite.code
        are_theirs = opened is not None and opened.fight.scene.dice != "auto"
        lines = [
            (("Scan it, or open ", ""), (sharing.short_address, "title")),
            (("and type ", ""), (f"{code[:3]} {code[3:]}", "title")),
            draw.key_hint(
                "d", "Players roll their own dice" if are_theirs else "The app rolls for the players"
            ),
            BLANK,
            *self._request_lines(),
        ]
        lines = draw.wrapped(lines, inner)
        room = max(1, height - 2 - len(lines))
        top = draw.window(len(self.seats), self.cursor, room)
        seats = [self._seat_line(index, seat, inner) for index, seat in enumerate(self.seats)][top:]
        if not sharing.in_touch:
            seats += [*([BLANK] if seats else []), *draw.wrapped(self._advice(), inner, 2)]
        return draw.box("Joining", lines + seats, width, height, active=self.prompt is None)

    def body(self, width: int, height: int) -> list[Line]:
        code = _qr_lines(self.sharing.link)
        side = draw.line_width(code[0])
        if height < len(code) or width - side < 36:
            return self._panel(width, height)
        return draw.beside(
            [draw.fit(line, side + 1) for line in draw.to_height(code, height)],
            self._panel(width - side - 1, height),
        )

    def hints(self) -> Hints:
        of_seats = [("space", "trust"), ("x", "remove")] if self.seats else []
        return [*of_seats, ("a", "address"), ("r", "renew"), ("s", "stop sharing"), ("escape", "back")]
