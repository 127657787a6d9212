"""Choosing combatants in the order: by label, by arrows, by name, or several by marking."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from tracker.analysis import forecast
from tracker.analysis.forecast import Forecast, percent
from tracker.model.combatant import Combatant
from tracker.model.errors import Limit, Refusal
from tracker.model.text import listing
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.command import Variant
from tracker.rules.commands.who import find_many
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.targets import Targets
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints, Prompt, step
from tracker.ui.kit.tweaks import Tweaks
from tracker.ui.kit.typing_line import TypingLine
from tracker.ui.panels.order_panel import Aside
from tracker.views.status import badges

Preview = Callable[[Variant | None, str, Combatant], Sequence[Blow]]
"""From the variant, the words of any tweaks, and a candidate."""
MARK_WIDTH = len("friend, down")


class Picker(Prompt):
    def __init__(
        self,
        screen: FightControls,
        title: str,
        question: str,
        start: int,
        accept: Callable[[list[Combatant]], None],
        back: Callable[[], None],
        *,
        several: bool = False,
    ) -> None:
        self.screen, self.title, self.question, self.accept, self.back = screen, title, question, accept, back
        self.cursor = start
        self.several = several
        self.marks = dict(screen.marks) if several else {}
        self.targets = Targets()
        self.attacker: int | None = None
        self.can_scale = False
        self.variants: Sequence[Variant] = ()
        self.variant = 0
        self.preview: Preview | None = None
        self.tweaks: Tweaks | None = None
        self.swap: Callable[[], None] | None = None
        """Offers other figures for the roll."""
        self.nobody: Callable[[], object] | None = None
        """What to do if the GM chooses nobody, where that is an answer."""
        self.name: TypingLine | None = None
        self._samples: dict[int, Sequence[Blow]] = {}
        self._marking = False
        self._label = ""
        """The start of a label of several keys."""
        self._state = screen.opened.state
        self._token = object()
        """Names this picker's odds, without keeping the picker alive as long as they are."""

    @property
    def chosen_variant(self) -> Variant | None:
        return self.variants[self.variant] if self.variants else None

    @property
    def _tweaked(self) -> str:
        return self.tweaks.words if self.tweaks else ""

    def press(self, key: str) -> None:
        fight = self.screen.opened.fight
        order = fight.scene.order
        marking, label = self._marking, self._label + key
        self._marking, self._label = False, ""
        if self.name is not None:
            self._type_name(self.name, key)
        elif self.tweaks and self.tweaks.press(key):
            pass
        elif key == "=" and self.swap:
            self.swap()
        elif key == "escape" or self.cursor not in order:
            self.back()
        elif len(key) == 1 and (labelled := next((who for who in fight.roster if who.label == label), None)):
            if marking:
                self._toggle(labelled.id)
            else:
                self._take([labelled])
        elif label.startswith("0"):
            if not any(who.label.startswith(label) for who in fight.roster):
                raise Refusal(f"Nobody has the label {label}.")
            self._marking, self._label = marking, label
        elif (moved := step(key, order.index(self.cursor), len(order))) is not None:
            self.cursor = order[moved]
        elif key == "enter":
            self._take([] if self.marks else [fight.combatants[self.cursor]])
        elif key == "-" and self.nobody:
            self.nobody()
        elif key == "/":
            self.name = TypingLine()
        elif key in ("tab", "shift+tab", "right", "left") and self.variants:
            self.variant = (self.variant + (1 if key in ("tab", "right") else -1)) % len(self.variants)
        elif key in ("left", "right"):
            self.press("up" if key == "left" else "down")
        elif self.several and self._mark(key):
            pass
        elif not self.screen.passes_through(key, *self._remedies()):
            raise Refusal(f"Nobody has the label {key}; press one from the order, or / to type a name.")

    def _remedies(self) -> list[str]:
        return list(dict.fromkeys(way.remedy for way in self.variants if way.remedy))

    def _mark(self, key: str) -> bool:
        fight = self.screen.opened.fight
        if key == ",":
            self._marking = True
        elif key == "space":
            self._toggle(self.cursor)
        elif key == "*":
            side = fight.combatants[self.cursor].side
            self.marks = {
                who.id: "mark" for who in fight.roster if who.side == side and not (who.down or who.away)
            }
        elif key in ("<", ">") and self.can_scale:
            self.marks[self.cursor] = "half" if key == "<" else "double"
        else:
            return False
        return True

    def _toggle(self, id: int) -> None:
        self.cursor = id
        if not self.marks.pop(id, None):
            self.marks[id] = "mark"

    def _take(self, named: list[Combatant]) -> None:
        ids = {*self.marks, *(who.id for who in named)}
        chosen = [who for who in self.screen.opened.fight.roster if who.id in ids]
        if len(chosen) == 1 and self.targets.is_likely_a_slip(chosen[0]):
            # Not Enter, which may have been typed ahead for the next question.
            self.cursor, self.screen.retry = chosen[0].id, partial(self.accept, chosen)
            raise Limit(f"That is {self.targets.marked_name(chosen[0])}")
        if chosen:
            self.accept(chosen)
        else:
            self.back()

    def _type_name(self, name: TypingLine, key: str) -> None:
        fight = self.screen.opened.fight
        if key == "escape":
            self.name = None
        elif key == "enter":
            self._take(find_many(fight, name.text.strip()))
        elif name.press(key):
            with suppress(Refusal):
                self.cursor = find_many(fight, name.text.strip())[0].id

    def click(self, target: str) -> None:
        if target.startswith("who:"):
            self._take([self.screen.opened.fight.combatants[int(target.removeprefix("who:"))]])
        elif target.startswith("variant:"):
            self.variant = int(target.removeprefix("variant:"))

    def takes_text(self) -> bool:
        return self.name is not None

    def forecast_for(self, who: Combatant) -> Forecast | None:
        if self.preview is None or who.side == "event":
            return None
        key = self._token, self.variant, self._tweaked, who.id
        return self.screen.stack.odds.get(
            key, partial(self._forecast, self.preview, self.chosen_variant, self._tweaked, who)
        )

    def _forecast(
        self, preview: Preview, variant: Variant | None, words: str, who: Combatant
    ) -> Forecast | None:
        blows = preview(variant, words, who)
        return forecast.of_blows(blows, forecast.left_on(self._state.fight, who, blows[0])) if blows else None

    def aside(self) -> Aside | None:
        if self.preview is None or not self.screen.stack.odds.shown:
            return Aside("Tags".ljust(MARK_WIDTH), self._mark_or_tags, "") if self.targets else None
        word = self._state.fight.game.emptied_word.title()

        def odds(who: Combatant) -> Line:
            if who.id != self.attacker and self.targets.is_likely_a_slip(who):
                return plain(f" {self.targets.mark(who)}", "dim")
            found = None if who.id == self.attacker else self.forecast_for(who)
            if found is None:
                return BLANK
            empties = percent(found.empties).rjust(len(word))
            mean = f"{'' if found.is_exact else '~'}{found.mean:.1f}"
            return plain(f"{percent(found.lands):>4}{mean:>5} {empties}")

        blows = self._sample_blows()
        lands = "Fail" if forecast.are_saves(blows) else " Hit"
        return Aside(f"{lands}  Avg {word}", odds, blows[0].track if blows else "")

    def _mark_or_tags(self, who: Combatant) -> Line:
        if mark := self.targets.mark(who):
            return plain(mark, "dim")
        return plain(", ".join(badges(self._state.fight, who)), "warn")

    def _sample_blows(self) -> Sequence[Blow]:
        """Those of the chosen way of attacking, which show the track at stake and who rolls."""
        who = self._state.fight.combatants.get(self.cursor)
        if self.variant not in self._samples and self.preview and who and who.tracks:
            with suppress(Refusal):
                self._samples[self.variant] = self.preview(self.chosen_variant, self._tweaked, who)
        return self._samples.get(self.variant, ())

    def lines(self, width: int) -> list[Line]:
        combatants = self.screen.opened.fight.combatants
        lines: list[Line]
        if self.name is not None:
            lines = [(("/ ", "key"), *self.name.draw(width - 2))]
        elif self.marks:
            names = listing(
                (self.targets.marked_name(combatants[id]) for id in self.marks if id in combatants), "and", 5
            )
            lines = draw.paragraph(f"{self.question} Marked: {names}. Enter takes them.", width)
        else:
            only_way = f" With {self.variants[0].name}." if len(self.variants) == 1 else ""
            lines = [((self.question + only_way, ""), (" Press a label, or ↑↓ and Enter.", "dim"))]
        if self.targets:
            lines.append(self.targets.line(width))
        if len(self.variants) > 1:
            ways = [
                draw.clickable(
                    plain(f"[{way.name}]", "title") if n == self.variant else plain(way.name, "dim"),
                    f"variant:{n}",
                )
                for n, way in enumerate(self.variants)
            ]
            lines += draw.flowed([plain("←→", "key"), *ways], width, "  ")[:2]
        if self.tweaks and (self.preview or self.tweaks.is_in_use):
            lines.append(self.tweaks.line())
        return lines

    def hints(self) -> Hints:
        if self.name is not None:
            return super().hints()
        key_of = self.screen.keys.key_of
        hints = [*((key_of[verb], verb) for verb in self._remedies() if key_of[verb]), ("/", "name")]
        if self.swap:
            hints.append(("=", "other figures"))
        if self.nobody:
            hints.append(("-", "nobody"))
        if self.several:
            hints += [("space", "mark"), (",", "+label marks"), ("*", "whole side")]
        if self.can_scale and self.marks:
            hints += [("<", "half"), (">", "double")]
        if self.preview:
            hints.append((key_of["chart"], "chart"))
        return [*hints, ("enter", "choose"), ("escape", "back")]
