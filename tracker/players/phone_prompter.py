"""A player's action, made from the command's own record by choosing among what each step offers."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from msgspec.structs import replace

from tracker import games
from tracker.language.composing import Composing, MissingWord
from tracker.language.vocabulary import commands_of
from tracker.library.contents import Contents
from tracker.model.combatant import Combatant
from tracker.model.errors import Limit, Refusal
from tracker.model.sheet import GEAR
from tracker.model.text import listing, quote
from tracker.play.engine import Engine
from tracker.players.items import KnownItem, has_unknown_effect, is_disguised, known_items
from tracker.public.phone import Answer, Asked, Button
from tracker.rules.combat.aiming import are_enemies
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Variant
from tracker.rules.commands.who import refer_to
from tracker.rules.fight import Fight
from tracker.rules.sheets.links import FOE
from tracker.rules.state import State

ALL = "all"
"""In place of a number, as much as the rules allow."""


def _first_words(command: Command, own: Combatant) -> list[str]:
    """Unless a command is for whoever has the turn, it is first asked who, and that is the player."""
    return [f"@{own.label}"] if command.params and not (command.has_actor or command.moves_turn) else []


def _can_begin(command: Command, blind: Fight, own: Combatant) -> bool:
    is_their_turn = blind.scene.turn == own.id and not blind.scene.ended
    if command.moves_turn and not is_their_turn:
        return False
    if command.has_actor and not command.moves_turn and (own.down or not is_their_turn):
        return False
    try:
        if command.unavailable and command.unavailable(Args(blind)):
            return False
        missing = Composing(command, lambda: Args(blind), *_first_words(command, own)).next_missing()
    except Refusal:
        return False
    return not (missing and missing.param.menu and not missing.picks)


def open_to(blind: Fight, own: Combatant) -> list[Command]:
    """What they could begin just now."""
    commands = [command for command in commands_of(games.of(blind)) if command.on_phones and command.run]
    return [command for command in commands if _can_begin(command, blind, own)]


def _is_offered(asked: Asked, names: list[str], way: str) -> bool:
    least = 0 if asked.kind in ("number", "several") else 1
    most = 1 if asked.kind in ("one", "target") else len(asked.buttons)
    offered = {button.name for button in asked.buttons}
    return least <= len(names) <= most and offered.issuperset(names) and way in ("", *asked.ways)


class PhonePrompter(Composing):
    """It is made afresh from the answers at each request, so that the server keeps nothing between them."""

    def __init__(self, real: Fight, blind: Fight, own: Combatant, verb: str) -> None:
        command = next((command for command in open_to(blind, own) if command.name == verb), None)
        if command is None:
            raise Refusal("You cannot do that just now.")
        super().__init__(command, lambda: Args(blind), *_first_words(command, own))
        self.real, self.blind, self.own = real, blind, own
        self._disguised = [known for known in known_items(own.sheet) if is_disguised(known.real)]
        self._real_words = {f"@{own.label}": refer_to([own])}
        """Words that name combatants or weapons, as the GM would write them."""
        self._chosen: dict[str, str] = {}
        """What was tapped at each step, to be put in words."""
        self._real_way = ""
        self._targets: dict[str, list[Combatant]] = {}

    def take(self, answers: Sequence[Answer]) -> Asked | None:
        """The step that they leave unanswered, if any."""
        left = list(answers)
        while missing := self.next_missing():
            asked = self._asked(missing)
            if asked and not left:
                return asked
            word = self._word(missing, asked, left.pop(0)) if asked else ""
            self.words.append(word)
            if (known := self._item_meant(missing.param, word)) and has_unknown_effect(known.real):
                self._always_ask_whom()
        self._refuse_if_impossible()
        return None

    def real_line(self) -> str:
        """As the GM would type it."""
        words = [self.command.name]
        for param, word in zip(self.prompted, self.words, strict=False):
            if known := self._item_meant(param, word):
                words.append(word.replace(quote(known.seen.name), quote(known.real.name), 1))
            else:
                words.append(self._real_words.get(word, word))
        return " ".join(filter(str.strip, words))

    def for_the_player(self) -> str:
        return self._in_words(self.blind, {})

    def for_the_gm(self) -> str:
        real_names = {"way": self._real_way}
        for param, word in zip(self.prompted, self.words, strict=False):
            if (known := self._item_meant(param, word)) and known.real.name != known.seen.name:
                real_names[param.name] = known.real.name
        return self._in_words(self.real, real_names)

    def _in_words(self, fight: Fight, real_names: dict[str, str]) -> str:
        """Targets have the names that they have in that fight: the real one, or the blind one."""
        given = self.args().values | self._chosen | real_names
        for key, everyone in self._targets.items():
            given[key] = listing((fight.latest(who).name for who in everyone), "and")
        given = {key: text for key, text in given.items() if text}
        phrases = []
        for phrase in self.command.in_words:
            with suppress(KeyError):
                phrases.append(phrase.format_map(given))
        return " ".join(phrases) or self.command.on_phones.lower()

    def _refuse_if_impossible(self) -> None:
        # The library is the GM's, so any foe that an item names is left for the real fight to find.
        fight, own = self.blind.copy(), self.blind.latest(self.own)
        links = chain.from_iterable(fight.game.link_fields.values())
        no_foes = {field.key: "" for field in links if field.refers_to == FOE}
        items = [replace(item, traits=item.traits | no_foes) for item in own.items]
        fight.change_sheet(own, items=tuple(items))
        try:
            Engine(Contents(fight.game), lambda _: None).execute(State(fight, demo=1), None, self.line())
        except Limit as limit:
            raise Refusal(f"{limit.reason}.") from None

    def _candidates(self, missing: MissingWord) -> list[Combatant]:
        """The likeliest first."""
        own, is_hostile = self.own, missing.is_hostile
        present = [who for who in self.blind.roster if who.tracks and not who.away]
        if is_hostile:
            present = [who for who in present if who.id != own.id and not who.down]
        return sorted(present, key=lambda who: (are_enemies(own, who) != is_hostile, who.id != own.id))

    def _asked(self, missing: MissingWord) -> Asked | None:
        """None for what only the GM gives, such as a check's target number."""
        param = missing.param
        # What follows the first question mark is advice for the keyboard.
        question = "".join(missing.question.partition("?")[:2])
        buttons = [Button(pick.name, pick.detail) for pick in missing.picks]
        if param.menu:
            return Asked("one", question, buttons)
        if missing.names_someone:
            candidates = self._candidates(missing)
            return Asked(
                "targets" if param.kind == "who" else "target",
                question,
                [Button(who.name) for who in candidates],
                [way.name for way in self.variants(missing)],
                friends=[who.name for who in candidates if not are_enemies(self.own, who)],
            )
        if missing.blank:
            return Asked("number", question, blank="All I can" if missing.blank == ALL else missing.blank)
        if buttons and param.name:
            return Asked("one", question, buttons)
        return Asked("several", self.command.rest_on_phones, buttons) if buttons else None

    def _word(self, missing: MissingWord, asked: Asked, answer: Answer) -> str:
        names = list(dict.fromkeys(answer.names))
        if not _is_offered(asked, names, answer.way):
            raise Refusal("That is no longer one of the choices.")
        if asked.kind == "number":
            return self._number_word(missing, answer.number)
        if asked.kind in ("one", "several"):
            return self._picked_word(missing, names)
        return self._target_word(missing, names, answer.way)

    def _number_word(self, missing: MissingWord, number: int | None) -> str:
        text = missing.blank if number is None else str(number)
        self._chosen[missing.param.name] = "all available" if text == ALL else text
        return self.keyed(missing.param, text)

    def _picked_word(self, missing: MissingWord, names: list[str]) -> str:
        picks = [pick for pick in missing.picks if pick.name in names]
        if len({pick.word.partition("=")[0] for pick in picks}) < len(picks):
            raise Refusal("Only one of a kind can count, so choose between them.")
        self._chosen[missing.param.name or "rest"] = listing(names, "and")
        return " ".join(pick.word for pick in picks)

    def _target_word(self, missing: MissingWord, names: list[str], way: str) -> str:
        by_name = {who.name: who for who in self._candidates(missing)}
        everyone = [by_name[name] for name in names]
        variant = next((each for each in self.variants(missing) if each.name == way), None)
        real_variant = self._real_variant(variant) if variant else None
        self._targets[missing.param.name], self._chosen["way"] = everyone, way
        self._real_way = real_variant.name if real_variant else ""

        def naming(whom: str, how: Variant | None) -> str:
            return f"{self.keyed(missing.param, whom)} {how.text if how else ''}".strip()

        word = naming(",".join(f"@{who.label}" for who in everyone), variant)
        self._real_words[word] = naming(refer_to([self.real.latest(who) for who in everyone]), real_variant)
        return word

    # Items that are not what they seem

    def _item_meant(self, param: Param, word: str) -> KnownItem | None:
        """The disguised one, if any, that a menu's word begins with."""
        for known in self._disguised if param.menu else ():
            if known.real.kind not in GEAR and f"{word} ".startswith(f"{quote(known.seen.name)} "):
                return known
        return None

    def _always_ask_whom(self) -> None:
        """The blind fight cannot tell whether it needs a target, and must not."""
        self.prompted = [
            replace(param, wanted=None) if param.kind == "who" and param in self.command.params else param
            for param in self.prompted
        ]

    def _real_variant(self, variant: Variant) -> Variant:
        for seen, real in self._disguised:
            if (seen.kind, seen.name) == ("weapon", variant.weapon):
                return replace(variant, name=variant.name.replace(seen.name, real.name, 1), weapon=real.name)
        return variant
