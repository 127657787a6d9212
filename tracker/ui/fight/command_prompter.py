"""Turns a run of keys into a command line, with a prompt for each word."""

from collections.abc import Sequence
from functools import partial

from tracker.analysis import forecast
from tracker.language import parser
from tracker.language.composing import Composing, MissingWord
from tracker.model.action import Action
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.play import prospects
from tracker.rules import turns
from tracker.rules.combat.aiming import Aiming
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Variant
from tracker.rules.commands.offers import on_offer
from tracker.rules.commands.who import refer_to
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.notes import written_so_far
from tracker.ui.fight.picker import Picker
from tracker.ui.fight.targets import Targets
from tracker.ui.kit.prompts import LabelMenu, Menu, Prompt
from tracker.ui.kit.tweaks import Tweaks
from tracker.ui.kit.word_prompt import RestPrompt, WordPrompt


class CommandPrompter(Composing):
    def __init__(self, screen: FightControls, command: Command, *words: str) -> None:
        super().__init__(command, screen.opened.args, *words)
        self.screen, self.opened = screen, screen.opened
        self.asked: list[tuple[int, Prompt]] = []
        """Each question so far, with how many words came before it."""
        self.kept: Action | None = None
        """Dice rolled before the GM stepped back from a rule's question to one of these."""
        self.seen = self.opened.seen()
        self.tweaks = (
            Tweaks("damage.bonus" in command.keys) if "bonus" in [o.name for o in command.options] else None
        )

    def _tweaked(self, *more: str) -> str:
        """The whole line."""
        return self.line(*more, self.tweaks.words if self.tweaks else "")

    def advance(self) -> None:
        """Ask the next question; when none is left, run the line."""
        missing = self.next_missing()
        if missing is None:
            self._run()
            return
        prompt: Prompt
        if missing.param.menu:
            prompt = self._menu(missing)
        elif missing.names_someone:
            prompt = self._picker(missing)
        else:
            prompt = self._word_prompt(missing)
        self.asked.append((len(self.words), prompt))
        self.screen.prompt = prompt

    def _menu(self, missing: MissingWord) -> Menu:
        kind = LabelMenu if any(pick.label for pick in missing.picks) else Menu
        menu = kind(
            self._title(), missing.question, missing.picks, lambda pick: self._take(pick.word), self.back
        )
        menu.otherwise, menu.is_numbered = missing.param.otherwise, missing.param.menu != "unnumbered"
        menu.cursor = next((at for at, pick in enumerate(missing.picks) if pick.name == missing.blank), 0)
        return menu

    def _run(self) -> None:
        outcome = self.screen.run(self._tweaked(), self.seen, self.kept)
        if outcome.question:
            self.screen.resume = self._resume_with
        if any(param.kind == "who" for param in self.prompted):
            self.screen.marks = {}

    def _resume_with(self, action: Action) -> None:
        self.kept, self.seen = action, self.opened.seen()
        self.resume()

    def _take(self, text: str, verb: str = "") -> None:
        """A refused answer leaves its question open, so that it can be put right."""
        count, asked = len(self.words), len(self.asked)
        self.words.append(text)
        self.verb = verb or self.command.name
        try:
            self.advance()
        except Refusal:
            del self.words[count:], self.asked[asked:]
            self.verb = self.command.name
            raise

    def back(self) -> None:
        self.asked.pop()
        self.resume()

    def resume(self) -> None:
        """Ask the last question again; with none, it is all cancelled."""
        self.screen.prompt = None
        if self.asked:
            count, self.screen.prompt = self.asked[-1]
            del self.words[count:]

    def _title(self) -> str:
        actor = self.opened.fight.current
        acts = actor and self.command.has_actor and not any(word.startswith("by=") for word in self.words)
        return f"{actor.name}: {self.line()}" if actor and acts else self.line()

    def _name_in(self, param: Param, text: str) -> str:
        """The name in this text to complete. One that is quoted or given figures is new, so is not."""
        try:
            typed = self.args(text)
        except Refusal:
            return ""
        has_figures = self.command.open_keys and any(edit.value != "yes" for edit in typed.edits)
        is_count = param.kind == "name" and text.strip().isdigit()
        if '"' in text or has_figures or is_count:
            return ""
        return typed.text(param.name)

    def _word_prompt(self, missing: MissingWord) -> WordPrompt:
        param, question = missing.param, missing.question

        def accept(text: str, verb: str) -> None:
            # A note's command clears the note when it has no text, which a stray Enter must not do.
            is_note = param.kind == "text" and param in self.command.params
            if not text and (is_note or not param.optional):
                raise Refusal("Type an answer, or press Esc to go back.")
            is_a_verb = text in prompt.picks and prompt.picks[text].is_a_verb
            self._take("" if is_a_verb else self.keyed(param, text), verb)

        if written := written_so_far(self.command, missing.args):
            question = f"{question} will be added to this: {written}"
        prompt = (WordPrompt if param.name else RestPrompt)(self._title(), question, accept, self.back)
        prompt.switches, prompt.blank = self.command.switches, missing.blank
        prompt.tweaks = self.tweaks
        prompt.preview = partial(self._preview, param)
        if param.choices:
            prompt.picks = {pick.name: pick for pick in missing.picks}
            prompt.name_in = partial(self._name_in, param)
            prompt.completes = param.kind != "number"
        return prompt

    def _preview(self, param: Param, text: str) -> str:
        """What finishing the line with this text would do, where that needs no dice."""
        engine, state, line = self.opened.engine, self.opened.state, self._tweaked(self.keyed(param, text))
        odds, key = self.screen.stack.odds, (self.screen.cache_key, line)
        if self.command.builds and param.blank:
            return odds.get(key, partial(self._timing, line)) or ""
        if self.command.shows_chance:
            return odds.get(key, partial(prospects.check_in_words, engine, state, line)) or ""
        amount, *flags = text.split() or [""]
        if not (amount.isdigit() and flags and self.command.switches):
            return ""
        try:
            return engine.execute(state, None, line).lines[0].working
        except Refusal:
            return ""

    def _timing(self, line: str) -> str:
        args = self.opened.args()
        parser.read(self.command, line, args)
        building = self.command.builds(args) if self.command.builds else None
        return forecast.timing_in_words(building.buildup, most=3) if building else ""

    def _picker(self, missing: MissingWord) -> Picker:
        param, is_hostile = missing.param, missing.is_hostile
        command, line, state = self.command, self.line(), self.opened.state
        if not state.fight.scene.order:
            raise Refusal(f"Nobody is in the fight; press {self.screen.keys.key_of['add']} to add someone.")

        def accept(everyone: list[Combatant]) -> None:
            words = [self.keyed(param, refer_to(everyone))]
            for share in ("half", "double"):
                if scaled := [who for who in everyone if picker.marks.get(who.id) == share]:
                    words.append(f"{share}={refer_to(scaled)}")
            if (variant := picker.chosen_variant) and (
                picker.variant or variant.flag or variant.must_be_named
            ):
                words.append(variant.text)
            picker.cursor = everyone[0].id
            self._take(" ".join(words))
            if is_hostile and state.fight.scene.turn:
                self.screen.last_targets[state.fight.scene.turn] = everyone[0].id

        def preview(variant: Variant | None, tweaks: str, target: Combatant) -> Sequence[Blow]:
            assert command.preview
            typed = Args(state.fight)
            whom = self.keyed(param, f"@{target.label}")  # Or a flag would be taken for the target.
            parser.read(command, f"{line} {whom} {tweaks}" if tweaks else line, typed, partial=True)
            return command.preview(variant.apply(typed) if variant else typed, target)

        # Damage that the GM enters comes from nobody, so it has no friends to spare.
        attacker = self._actor(missing.args) if is_hostile else None
        start = self._first_candidate(missing, attacker)
        picker = Picker(
            self.screen,
            self._title(),
            missing.question,
            start,
            accept,
            self.back,
            several=param.kind == "who",
        )
        if attacker:
            aiming = Aiming(state.fight, attacker)
            picker.attacker, picker.targets = attacker.id, Targets(aiming.options(), aiming.mark)
        picker.can_scale = any(option.name == "half" for option in command.options)
        picker.variants = self.variants(missing)
        picker.preview = preview if command.preview and is_hostile else None
        picker.tweaks = self.tweaks
        picker.swap = partial(self._swap, picker, missing.args, []) if command.swaps else None
        return picker

    def _swap(self, picker: Picker, args: Args, chosen: list[str]) -> None:
        """Ask for each of the other figures, and then go back to choosing a target."""
        self.screen.prompt = picker
        if len(chosen) == len(self.command.swaps) and self.tweaks:
            self.tweaks.swapped = chosen
            return
        param = self.command.swaps[len(chosen)]
        self.screen.prompt = Menu(
            self._title(),
            str(param.prompt),
            parser.picks_for(param, args),
            lambda pick: self._swap(picker, args, [*chosen, pick.word]),
            lambda: setattr(self.screen, "prompt", picker),
        )

    def _actor(self, args: Args) -> Combatant | None:
        if self.command.has_actor:
            return args.one("by") if "by" in args.values else self.opened.fight.current
        first = self.prompted[0]
        return args.one(first.name) if first.kind == "one" and first.name in args.values else None

    def _first_candidate(self, missing: MissingWord, attacker: Combatant | None) -> int:
        """Whom an offer names, or an attacker's likeliest enemy, or where the GM put the cursor."""
        fight, screen = self.opened.fight, self.screen
        actor, param, args = fight.current, missing.param, missing.args
        if offers := on_offer(args.last, self.command.name):
            return offers[-1].who
        track = param.harms(args) if param.harms and missing.is_hostile else ""
        if attacker and (enemy := screen.likely_target(attacker, track)):
            return enemy.id
        if screen.cursor in fight.scene.order or actor is None:
            return screen.focus().id
        if param.follows and (following := turns.upcoming(fight)):
            return following[0].id
        if param.suits:
            return next((who.id for who in fight.roster if who is not actor and param.suits(who)), actor.id)
        if not missing.is_hostile:
            return actor.id
        return (screen.likely_target(actor, track) or actor).id
