"""Driving the app by keys, in named steps. Each step presses what the GM would press."""

import re
import time

from rich.cells import cell_len

from tracker import games
from tracker.storage.data_folder import DataFolder
from tracker.ui.kit.draw import target_at
from tracker.ui.navigation import Navigator

NAMES = {" ": "space", "⏎": "enter"}
MOST_NUMBERED = 9


def split_keys(keys):
    """`d37⏎` or `<down><escape>` as the names of keys."""
    return [name or NAMES.get(one, one) for name, one in re.findall(r"<([a-z+]{2,})>|(.)", keys)]


class Steps:
    """Every step returns the app, so that steps chain. `who` is a full name, or a label such as "@3"."""

    def send(self, keys):
        """Press each of these keys, given by name."""
        raise NotImplementedError

    def label_of(self, name):
        raise NotImplementedError

    def place_in_menu(self, name):
        """Counting from 1."""
        raise NotImplementedError

    # On any screen

    def press(self, keys):
        return self.send(split_keys(keys))

    def type_text(self, text):
        return self.send([NAMES.get(character, character) for character in str(text)])

    def enter(self, text):
        """Type it and press Enter."""
        return self.type_text(text).confirm()

    def confirm(self):
        return self.press("⏎")

    def back(self):
        return self.press("<escape>")

    def up(self):
        return self.press("<up>")

    def down(self):
        return self.press("<down>")

    def backspace(self):
        return self.press("<backspace>")

    def clear(self):
        return self.press("<ctrl+u>")

    def complete(self):
        return self.press("<tab>")

    def choose(self, name):
        """From the open menu: by its number, or by arrows if it has none."""
        place = self.place_in_menu(name)
        if place <= MOST_NUMBERED:
            return self.type_text(place)
        return self.press("<down>" * (place - 1)).confirm()

    def undo(self):
        return self.press("u")

    def redo(self):
        return self.press("U")

    def quit(self):
        return self.press("q")

    # In a fight: choosing combatants

    def pick(self, who):
        """Press their label. With no question open, that puts the cursor on them."""
        if who.startswith("@"):
            return self.type_text(who.removeprefix("@"))
        return self.type_text(self.label_of(who))

    def pick_by_name(self, pattern):
        return self.press("/").enter(pattern)

    def mark(self):
        return self.press("x")

    def mark_whole_side(self):
        return self.press("*")

    def mark_for_half(self):
        return self.press("<")

    # In a fight: acting

    def start_fight(self):
        return self.press(" ")

    def next_turn(self):
        return self.press(" ")

    def end_fight(self):
        return self.press("E")

    def set_dice(self, mode):
        return self.press("=").choose(mode)

    def begin_add(self):
        return self.press("+")

    def add(self, text):
        return self.begin_add().enter(text)

    def begin_party(self):
        return self.press("P")

    def begin_attack(self):
        return self.press("a")

    def next_weapon(self):
        return self.press("<tab>")

    def attack(self, who):
        return self.begin_attack().pick(who)

    def type_roll(self, shown):
        return self.enter(shown)

    def answer(self, key):
        return self.press(key)

    def force(self):
        return self.press("!")

    def begin_damage(self):
        return self.press("d")

    def damage(self, who, amount):
        return self.begin_damage().pick(who).enter(amount)

    def toggle_offsets(self):
        return self.press("a")

    def toggle_four_thirds(self):
        return self.press("x")

    def tag(self, who, text):
        return self.press("t").pick(who).enter(text)

    def untag(self, who):
        """For someone with one tag. With several, go on to `choose`."""
        return self.press("T").pick(who)

    def begin_check(self, who, stat):
        return self.press("k").pick(who).choose(stat)

    def cast(self, spell, at, mana=""):
        """With no `mana`, as much as is allowed."""
        return self.press("c").choose(spell).pick(at).enter(mana)

    def invest(self, mana=""):
        return self.press("i").enter(mana)

    def boost(self, points=""):
        return self.press("b").enter(points)

    def keep(self, who):
        return self.press("K").pick(who)

    def open_command_line(self):
        return self.press(":")

    def command(self, *lines):
        for line in lines:
            self.open_command_line().enter(line)
        return self

    # From a fight to other screens

    def edit_sheet(self, who):
        return self.press("e").pick(who)

    def view_sheet(self):
        return self.press("v")

    def toggle_odds(self):
        return self.press("%")

    def open_chart(self):
        return self.press("G")

    def open_summary(self):
        return self.press("Y")

    def open_simulator(self):
        return self.press("W")

    def open_help(self):
        return self.press("?")

    def open_palette(self):
        return self.press("<ctrl+p>")

    def open_home(self):
        return self.press("o")

    # The log

    def open_log(self):
        return self.press("<tab>")

    def show_only(self, name):
        return self.press("w").choose(name)

    def rewind(self):
        return self.press("r")

    # Both the home screen and the library, acting on the highlighted row

    def begin_search(self):
        """It works in the log too, and from a fight it opens the log."""
        return self.press("/")

    def search(self, text):
        return self.begin_search().enter(text)

    def copy_as(self, name):
        return self.press("c").enter(name)

    def delete(self):
        return self.press("x")

    # The home screen

    def new_fight(self, game, name):
        return self.press("n").choose(games.load(game).title).enter(name)

    def prepared_fight(self, encounter):
        return self.press("p").choose(encounter)

    def resume_fight(self):
        return self.confirm()

    def rename_to(self, name):
        return self.press("r").clear().enter(name)

    # The library

    def open_library(self, game=None):
        """From the home screen, give the game. From a fight, do not."""
        self.press("L")
        if game:
            self.choose(games.load(game).title)
        return self

    def new_entry(self, kind, name):
        """It opens a form, or for a party or an encounter, asks for members: `enter` them."""
        return self.press("n").choose(kind).enter(name)

    def edit_entry(self):
        return self.press("e")

    def add_to_fight(self):
        return self.confirm()

    def rest(self):
        return self.press("r")

    def open_history(self):
        return self.press("h")

    def import_file(self, path):
        """It stops at the preview: `confirm`, `replace_mine` or go `back`."""
        return self.press("i").enter(path)

    def replace_mine(self):
        return self.press("R")

    def export_to(self, path):
        return self.press("o").enter(path)

    # The form

    def find_field(self, text):
        return self.press("/").enter(text)

    def next_section(self):
        return self.press("<tab>")

    def type_value(self, value):
        """Enter saves it, and moves to the next field."""
        return self.enter(value)

    def next_choice(self):
        return self.press(" ")

    def discard_item(self):
        return self.press("<delete>")


class Keys(Steps):
    """The app's state machine and its frames, without a terminal."""

    def __init__(self, fight=None, size=(80, 24)):
        self.fight, self.size = fight, size
        self.stack = Navigator(DataFolder())
        if fight:
            self.stack.open_fight(fight.path)
        else:
            self.stack.open_home()

    def send(self, keys):
        for key in keys:
            self.stack.press(key)
            self._frame()
            self.stack.tidy()
        return self

    def label_of(self, name):
        labels = {who.name: who.label for who in self.stack.opened.fight.roster}
        return labels[name]

    def place_in_menu(self, name):
        menu = self.stack.top.prompt
        assert menu, f"No menu is open:\n{self.screen}"
        names = [pick.name for pick in menu.picks]
        assert name in names, f"{name} is not among {names}"
        return names.index(name) + 1

    def choose(self, name):
        """In a menu of combatants, by label."""
        label = self.stack.top.prompt.picks[self.place_in_menu(name) - 1].label
        return self.type_text(label) if label else super().choose(name)

    def paste(self, text):
        self.stack.paste(str(text))
        return self

    def command(self, *lines):
        """The lines are pasted, which spares a frame for each letter."""
        for line in lines:
            self.open_command_line().paste(line).confirm()
        return self

    def go_to(self, name):
        """Move the highlight by arrows to that field, entry or fight."""
        self.press("<home>")
        while self.highlighted != name:
            before = self._frame_with_styles()
            self.down()
            assert self._frame_with_styles() != before, f"There is no row {name}:\n{self.screen}"
        return self

    def set_field(self, label, value):
        return self.go_to(label).type_value(value)

    # Looking

    def _frame_with_styles(self):
        lines = self.stack.frame(*self.size)
        self.stack.odds.start_work()
        return lines

    def _frame(self):
        lines = ["".join(text for text, _ in line) for line in self._frame_with_styles()]
        assert [cell_len(line) for line in lines] == [self.size[0]] * self.size[1], "\n".join(lines)
        assert not re.search(r"[\x00-\x1f\x7f-\x9f]", "".join(lines))
        return "\n".join(lines)

    @property
    def highlighted(self):
        """The first column of the highlighted row."""
        for line in self._frame_with_styles():
            for text, style in line:
                if style.endswith("/cursor"):
                    return text.strip()
        return None

    @property
    def screen(self):
        """What is shown once the odds are in."""
        text = self._frame()
        while self.stack.odds.waiting:
            time.sleep(0.005)
            text = self._frame()
        return text

    @property
    def footer(self):
        return self.screen.splitlines()[-1]

    @property
    def words(self):
        """The screen without its boxes and line breaks."""
        return " ".join(re.sub("[│─╭╮╰╯]", " ", self.screen).split())

    def wait_for(self, text):
        deadline = time.monotonic() + 60
        while text not in self.screen:
            assert time.monotonic() < deadline, self.screen
            time.sleep(0.02)
            self.stack.catch_up()
        return self


class TerminalKeys(Steps):
    """The same steps in a real terminal, where labels and menus are read off the screen."""

    BYTES = {"enter": "\r", "space": " ", "escape": "\x1b", "tab": "\t", "up": "\x1b[A", "down": "\x1b[B"}

    def __init__(self, terminal):
        self.terminal = terminal

    def send(self, keys):
        self.terminal.type("".join(self.BYTES.get(key, key) for key in keys))
        return self

    def label_of(self, name):
        return self._read(rf"(?m)^│ . (\w+) +\d+ . {re.escape(name)} ")

    def place_in_menu(self, name):
        self.wait_for("press a number")
        return int(self._read(rf"(?:│ |  )(\d) {re.escape(name)} "))

    def _read(self, pattern):
        deadline = time.monotonic() + 30
        while not (found := re.search(pattern, self.terminal.text)):
            assert time.monotonic() < deadline, f"{pattern} never appeared on:\n{self.terminal.text}"
            self.terminal.read(0.05)
        return found[1]

    def resize(self, width, height):
        self.terminal.resize(width, height)
        self.terminal.settle()
        return self

    def click_on(self, name):
        """Click the first row that shows the name."""
        rows = self.terminal.text.splitlines()
        y = next(number for number, row in enumerate(rows, 1) if name in row)
        self.terminal.type(f"\x1b[<0;15;{y}M\x1b[<0;15;{y}m")
        return self

    def wait_for(self, text):
        self.terminal.wait_for(text)
        return self

    def wait_for_exit(self):
        return self.terminal.wait_for_exit()


def under(app, text):
    """What a pointer on that text is over."""
    for line, shown in zip(app.stack.frame(*app.size), app.screen.splitlines(), strict=True):
        if text in shown:
            return target_at(line, shown.index(text))
    raise AssertionError(app.screen)


def wheel(app, way, text, times=1):
    target = under(app, text)
    for _ in range(times):
        app.stack.top.on_scroll(way, target)
        assert app.screen
    return app
