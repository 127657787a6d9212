"""Remakes screenshots/ and the sample saves from the running app, with fixed dice."""

import shutil
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from scripts.browser import chromium
from scripts.browser_players import Laptop, Player
from scripts.phones import invite_on_loopback, link_of
from scripts.picture import picture
from scripts.terminal import Terminal
from tracker import games
from tracker.play.creating import create
from tracker.storage.data_folder import DataFolder

ROOT = Path(__file__).parent.parent
SMALL, LARGE = (80, 24), (120, 36)
TURN, TURN_SEED = "a3n c17\r", 4
OPENING = ":attack gob1 defend=none dice=12,1\r:tag gob3 prone 2 bonus=-2\r:next dice=2\r"

# Each is a name, the demo, the size, the keys, and text that shows when the screen is complete.
SCENES = (
    (
        "dreamscape",
        "dreamscape",
        SMALL,
        ":damage gob2 4\r:tag gob3 prone 2\r:attack gob1 dice=9\r",
        "average",
    ),
    ("dreaming-awake", "dreaming-awake", SMALL, ":next\r:next\r:attack Corvin dice=4\r", "average"),
    ("d20", "d20", SMALL, "a3 :damage Nell 30\r     ", "death save"),
    ("two-selves", "two-selves", SMALL, ":damage Felix 3 sanity\r:attack Hound dice=9\r", "average"),
    ("spell", "dreamscape", (80, 30), ":spell Mira Hex\r" + OPENING + "c174\r", "does not fit"),
    ("designer", "dreamscape", SMALL, "op1Jc3", "rounds  "),
)

RAID = "op1:give gob* 4 coin\r :damage Torvald 9\r:damage Elsbeth 4\r:weapon Tamsin Flame damage=2d6\r"
RAID += ":tag Osric cursed acu=-1 lasting\r:damage foes 99\rE$11"
SCENES += (
    ("end", "dreamscape", LARGE, RAID, "coin 0"),
    ("home", "dreamscape", LARGE, RAID + "op2o", "Played"),
    ("help", "dreamscape", LARGE, "?", "Pass the turn"),
    ("party", "dreamscape", LARGE, RAID + "oP1", "Between fights"),
)


def _demo(game, home, size):
    return Terminal("demo", game, "--seed", "1", home=home, size=size).wait_for("saved")


def _save(terminal, name, shows):
    terminal.wait_for(shows).settle(0.5)
    terminal.wait_for(shows)
    picture(terminal.screen).save(ROOT / "screenshots" / f"{name}.png", optimize=True)


def _beside(name, *pictures):
    """On one ground, each centred from top to bottom."""
    gap, height = 16, max(each.height for each in pictures)
    whole = Image.new("RGB", (sum(each.width + gap for each in pictures) + gap, height + 2 * gap), "#454750")
    left = gap
    for each in pictures:
        whole.paste(each, (left, gap + (height - each.height) // 2))
        left += each.width + gap
    whole.save(ROOT / "screenshots" / f"{name}.png", optimize=True)


def _of_page(player):
    return Image.open(BytesIO(player.tab.page.screenshot(animations="disabled")))


def phones():
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        link = link_of(invite_on_loopback(home))
        with Laptop("demo", "dreamscape", "--seed", "1", home=home, size=(80, 30)).share() as app:
            brann, mira = (Player(browser(color_scheme=each), link) for each in ("light", "dark"))
            app.admit(brann, "Brann").admit(mira, "Mira").type("\x1b", ":dice players\r")
            app.type(":attack gob1 defend=none dice=12,1\r:next dice=2\r:cast Fireball Ogre invest=7\r")
            app.type(":attack Brann by=Ogre dice=14\r")
            brann.tap("evade").sees("Roll for")
            mira.tap("Sheet").sees("Fireball")
            app.wait_for("d20").settle(0.5)
            app.wait_for("d20")
            brann.until("isSettled()")
            _beside("phones", picture(app.screen), _of_page(brann), _of_page(mira))


def animation():
    """Each frame has the key that led to it in its corner."""
    frames, font = [], ImageFont.truetype("DejaVuSansMono-Bold.ttf", 30)
    with tempfile.TemporaryDirectory() as home:
        script = games.data_file(games.load("dreamscape"), "demo.txt").read_text(encoding="utf-8")
        create(DataFolder(home), "Ambush at the Mill", games.load("dreamscape"), TURN_SEED, script)
        with Terminal(home=home, size=SMALL).wait_for("saved") as app:
            for key in ("", *TURN):
                app.type(key).settle(0.4)
                app.wait_for("saved")
                frames.append(frame := picture(app.screen))
                name, corner = {" ": "space", "\r": "enter"}.get(key, key), (frame.width - 50, 190)
                if name:
                    pen = ImageDraw.Draw(frame)
                    left, _, right, _ = pen.textbbox(corner, name, font, anchor="rm")
                    pen.rounded_rectangle(
                        (left - 16, corner[1] - 24, right + 16, corner[1] + 24), 8, "#f0c66d"
                    )
                    pen.text(corner, name, "#17181c", font, anchor="rm")
    pauses = [1800] * (len(frames) - 1) + [4000]
    frames[0].save(
        ROOT / "screenshots/turn.gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0
    )


def main():
    animation()
    phones()
    for name, game, size, keys, shows in SCENES:
        with tempfile.TemporaryDirectory() as home, _demo(game, home, size) as app:
            _save(app.type(keys), name, shows)
            if name == game:
                (save,) = Path(home, "saves").glob("*.json")
                shutil.copyfile(save, ROOT / "saves" / f"{game}.json")


if __name__ == "__main__":
    main()
