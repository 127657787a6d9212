"""The menu under the key for loot: looting, sharing out, awards, buying and selling."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from tracker.language.verbs.things import kinds_of_spoils
from tracker.language.vocabulary import find_command
from tracker.model.combatant import Combatant
from tracker.model.sheet import THING
from tracker.model.text import quote
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.who import refer_to
from tracker.rules.sheets.money import money_name
from tracker.rules.sheets.pools import pools_on, xp_on_offer
from tracker.rules.sheets.table_fields import XP, is_dead
from tracker.ui.fight.command_prompter import CommandPrompter
from tracker.ui.fight.controls import FightControls
from tracker.ui.kit.prompts import Hints, LabelMenu

PARTY = "pcs"
XP_KEY = "X"
"""The menu's own keys are capitals, which no combatant's label is."""


def _pool_picks(args: Args) -> list[Pick]:
    held = [field for who in args.creatures() for field in pools_on(args.fight.game, who.sheet)]
    return [Pick(field.label, text=quote(field.key)) for field in dict.fromkeys([*held, XP])]


def _as_an_award(give: Command) -> Command:
    """`give`, asking for a pool and an amount."""
    pool = Param("name", prompt="Award what?", choices=_pool_picks, menu="if-several")
    return replace(
        give, prompted=(give.params[0], pool, Param("count", "number", prompt="How much to each?"))
    )


class MoneyMenu(LabelMenu):
    def __init__(
        self,
        screen: FightControls,
        ask_who: Callable[[Command], None],
        likely: Combatant | None = None,
    ) -> None:
        """`ask_who` begins a command that is for one character. Enter loots for the `likely` one."""
        self.screen, self._ask_who = screen, ask_who
        spoils = kinds_of_spoils(screen.opened.args())
        looters = self._looters() if spoils else []
        self._deeds = self._dealing() | self._looting(looters, spoils)
        question = "Who takes it? Or press a key for something else." if looters else "Do what?"
        title = f"loot, {money_name(screen.opened.fight)} and xp"
        super().__init__(title, question, list(self._deeds), self._do, screen.dismiss)
        if looters:
            self.cursor = len(self.picks) - len(looters) + (looters.index(likely) if likely in looters else 0)

    def _looters(self) -> list[Combatant]:
        opened = self.screen.opened
        return sorted(
            (who for who in opened.fight.roster if who.side in ("pc", "ally") and not is_dead(who.sheet)),
            key=lambda who: who.id,
        )

    def _looting(self, looters: list[Combatant], spoils: set[str]) -> dict[Pick, Callable[[], object]]:
        if not looters:
            return {}
        deeds: dict[Pick, Callable[[], object]] = {}
        if THING in spoils:  # A piece of gear cannot be shared.
            deeds[Pick("Everyone", "shares the loot", label="*")] = partial(self.screen.run, f"loot {PARTY}")
        for who in looters:
            loot = partial(self._begin, self._command("loot"), refer_to([who]))
            deeds[Pick(who.name, "loots the fallen", label=who.label)] = loot
        return deeds

    def _dealing(self) -> dict[Pick, Callable[[], object]]:
        fight, split = self.screen.opened.fight, self._command("split")
        xp = f"the foes' {offered:,}" if (offered := xp_on_offer(fight)) else "shared equally"
        award = _as_an_award(self._command("give"))
        deeds: dict[Pick, Callable[[], object]] = {
            Pick("Split", "shared equally", label="S"): partial(self._begin, split, PARTY),
            Pick("XP", xp, label=XP_KEY): partial(self._begin, split, PARTY, XP.key),
            Pick("Award", "a pool, to each", label="A"): partial(self._begin, award, PARTY),
            Pick("Buy", "from the library", label="B"): partial(self._ask_who, self._command("buy")),
            Pick("Sell", "for its price", label="L"): partial(self._ask_who, self._command("sell")),
        }
        if fight.scene.party:
            deeds[Pick("Purse", "put in, take out", label="P")] = partial(self._begin, self._command("purse"))
        return deeds

    def _command(self, name: str) -> Command:
        return find_command(self.screen.opened.game, name)

    def _begin(self, command: Command, *words: str) -> None:
        prompter = CommandPrompter(self.screen, command, *words)
        prompter.asked.append((0, self))  # So that Esc comes back to this menu.
        prompter.advance()

    def _do(self, pick: Pick) -> None:
        self._deeds[pick]()

    def press(self, key: str) -> None:
        labels = {pick.label for pick in self.picks}
        is_ours = not self.typed and key not in labels and key.upper() in labels
        super().press(key.upper() if is_ours else key)

    def hints(self) -> Hints:
        return [("", "press a key"), ("enter", "the highlighted one"), ("escape", "back")]
