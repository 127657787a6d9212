"""A player's action, made from the command's own record by choosing among what each step offers."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from tracker import games
from tracker.language.composing import Composing, MissingWord
from tracker.language.vocabulary import commands_of
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import GEAR
from tracker.model.text import listing, plural, quote
from tracker.players.items import KnownItem, has_unknown_effect, is_disguised, known_items
from tracker.players.sheets import public_sheet
from tracker.players.targets import Reach, candidates, has_only_friends_left, reach_of
from tracker.players.trial import Trial, tried
from tracker.public.phone import ASKS_THE_GM, Answer, Asked, Button
from tracker.rules.combat.aiming import are_enemies
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Variant
from tracker.rules.commands.who import refer_to
from tracker.rules.fight import Fight

ALL = "all"
"""In place of a number, as much as the rules allow."""


def _first_words(command: Command, own: Combatant) -> list[str]:
    """Unless a command is for whoever has the turn, it is first asked who, and that is the player."""
    return [f"@{own.label}"] if command.params and not (command.has_actor or command.moves_turn) else []


def _can_begin(command: Command, blind: Fight, own: Combatant) -> bool:
    is_their_turn = blind.scene.turn == own.id and not blind.scene.ended
    if (command.moves_turn or command.has_actor) and not is_their_turn:
        return False
    if own.down and not command.moves_turn:
        return False
    try:
        if command.unavailable and command.unavailable(Args(blind)):
            return False
        composing = Composing(command, lambda: Args(blind), *_first_words(command, own))
        missing = composing.next_missing()
        if missing is None and _first_words(command, own):
            tried(blind, own, composing.line())  # It has no menu whose emptiness would tell.
    except Refusal:
        return False
    if missing and missing.is_hostile and has_only_friends_left(blind, own):
        return False
    return not (missing and missing.param.menu and not missing.picks)


def open_to(blind: Fight, own: Combatant) -> list[Command]:
    """What they could begin just now."""
    commands = [command for command in commands_of(games.of(blind)) if command.on_phones and command.run]
    return [command for command in commands if _can_begin(command, blind, own)]


def _check_offered(asked: Asked, answer: Answer) -> None:
    names, least = set(answer.names), 0 if asked.kind in ("number", "several") else 1
    most = 1 if asked.kind in ("one", "target") else len(asked.buttons)
    offered = {button.name for button in asked.buttons}
    if len(names) < least:
        raise Refusal("Choose someone." if asked.kind.startswith("target") else "Choose one.")
    if len(names) > most or not offered >= names or answer.way not in ("", *asked.ways):
        raise Refusal("That is no longer one of the choices.")


class _Unanswered(Exception):
    def __init__(self, asked: Asked) -> None:
        self.asked = asked


class PhonePrompter(Composing):
    """It is made afresh from the answers at each request, so that the server keeps nothing between them."""

    def __init__(self, real: Fight, blind: Fight, own: Combatant, command: Command) -> None:
        super().__init__(command, lambda: Args(blind), *_first_words(command, own))
        self.real, self.blind, self.own = real, blind, own
        self._disguised = [known for known in known_items(own.sheet) if is_disguised(known.real)]
        self._real_words = {f"@{own.label}": refer_to([own])}
        """Words that name combatants or weapons, as the GM would write them."""
        self._chosen: dict[str, str] = {}
        """What was tapped at each step, to be put in words."""
        self._real_way = ""
        self._targets: dict[str, list[Combatant]] = {}
        self._hands: list[str] = []
        """The weapon for each target, if they differ."""
        self._answers: list[Answer] = []
        self.too_many = ""
        """Why it has more targets than the rules give, if it has."""
        self.trial = Trial()

    def take(self, answers: Sequence[Answer]) -> Asked | None:
        """The step that they leave unanswered, if any."""
        self._answers = list(answers)
        try:
            while missing := self.next_missing():
                word = self._word(missing)
                self.words.append(word)
                if (known := self._item_meant(missing.param, word)) and has_unknown_effect(known.real):
                    self._always_ask_whom()
            self._confirm()
        except _Unanswered as stop:
            return stop.asked
        return None

    def _answer_to(self, asked: Asked) -> Answer:
        if not self._answers:
            raise _Unanswered(asked)
        answer = self._answers.pop(0)
        _check_offered(asked, answer)
        return replace(answer, names=list(dict.fromkeys(answer.names)))

    def _confirm(self) -> None:
        self.trial = tried(self.blind, self.own, self.line())
        if self.trial.limit:
            self._answer_to(Asked("one", f"{self.trial.limit}.", [Button("Ask the GM anyway")]))
        elif self.trial.warnings:
            self._answer_to(Asked("one", f"{'. '.join(self.trial.warnings)}.", [Button("Go ahead")]))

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
        return self._in_words(self.blind, {}, self._hands)

    def for_the_gm(self) -> str:
        real_names = {"way": self._real_way}
        for param, word in zip(self.prompted, self.words, strict=False):
            if (known := self._item_meant(param, word)) and known.real.name != known.seen.name:
                real_names[param.name] = known.real.name
        return self._in_words(self.real, real_names, list(map(self._real_weapon, self._hands)))

    def _in_words(self, fight: Fight, real_names: dict[str, str], hands: list[str]) -> str:
        """Targets have the names that they have in that fight: the real one, or the blind one."""
        given = self.args().values | self._chosen | real_names
        for key, everyone in self._targets.items():
            names = [fight.latest(who).name for who in everyone]
            if hands:
                names, given["way"] = (
                    [f"{name} with {hand}" for name, hand in zip(names, hands, strict=True)],
                    "",
                )
            given[key] = listing(names, "and")
        given = {key: text for key, text in given.items() if text}
        phrases = []
        for phrase in self.command.in_words:
            with suppress(KeyError):
                phrases.append(phrase.format_map(given))
        return " ".join(phrases) or self.command.on_phones.lower()

    def _word(self, missing: MissingWord) -> str:
        """Empty for what only the GM gives, such as a check's target number."""
        param, buttons = missing.param, [Button(pick.name, pick.detail) for pick in missing.picks]
        # What follows the first question mark is advice for the keyboard.
        question = "".join(missing.question.partition("?")[:2])
        if missing.names_someone and not param.menu:
            return self._target_word(missing, question)
        if missing.blank and not param.menu:
            blank = "All I can" if missing.blank == ALL else missing.blank
            asked = Asked("number", question, blank=blank, budgets=public_sheet(self.blind, self.own).budgets)
            return self._number_word(missing, self._answer_to(asked).number)
        if not (buttons or param.menu):
            return ""
        asked = (
            Asked("one", question, buttons)
            if param.name
            else Asked("several", self.command.rest_on_phones, buttons)
        )
        return self._picked_word(missing, self._answer_to(asked).names)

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

    def _aimed(self, asked: Asked, names: list[str], reach: Reach) -> list[str]:
        """Each of several blows has one target. It is asked for, if there is more than one to choose."""
        hands, enemies = reach.hands, len(asked.buttons) - len(asked.friends)
        if len(names) == 1 and enemies > 1:
            for hand in hands[1:]:
                further = Asked("target", f"And {hand} at whom?", asked.buttons, friends=asked.friends)
                names = names + self._answer_to(further).names
        if len(set(names)) == 1:
            return names[:1]
        if len(names) == len(hands):
            self._hands = hands
        elif hands:
            raise Refusal(f"That is {plural(len(hands), 'attack')}, so give each of them one target.")
        elif not reach.is_area:
            self.too_many = f"{len(names)} targets, with no area attack"
        return names

    def _target_word(self, missing: MissingWord, question: str) -> str:
        by_name = {who.name: who for who in candidates(self.blind, self.own, missing.is_hostile)}
        variants: dict[str, Variant | None] = {each.name: each for each in self.variants(missing)}
        likeliest = next(iter(by_name.values()), self.own)
        reaches = {
            name: reach_of(self.command, self.args(), variant, self.own, likeliest)
            for name, variant in (variants or {"": None}).items()
        }
        asked = Asked(
            "targets" if missing.param.kind == "who" else "target",
            question,
            list(map(Button, by_name)),
            list(variants),
            friends=[name for name, who in by_name.items() if not are_enemies(self.own, who)],
            notes={name: reach.note for name, reach in reaches.items() if reach.note},
            several={
                name: "" if reach.is_area else ASKS_THE_GM
                for name, reach in reaches.items()
                if not reach.hands
            },
        )
        answer = self._answer_to(asked)
        way = answer.way or next(iter(reaches))
        everyone, variant = (
            [by_name[name] for name in self._aimed(asked, answer.names, reaches[way])],
            variants.get(way),
        )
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

    def _real_weapon(self, name: str) -> str:
        return next(
            (real.name for seen, real in self._disguised if (seen.kind, seen.name) == ("weapon", name)), name
        )

    def _real_variant(self, variant: Variant) -> Variant:
        real = self._real_weapon(variant.weapon)
        return replace(variant, name=variant.name.replace(variant.weapon, real, 1), weapon=real)
