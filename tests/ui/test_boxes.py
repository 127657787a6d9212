"""No box that opens on something written may lose it."""

import pytest

from tests.helpers import Fight, Keys, library, shell
from tracker import games
from tracker.rules.sheets import sheet


def in_form(label):
    return lambda app: app.edit_sheet("Kara").go_to(label)


def in_library(name, key):
    return lambda app: app.open_library().search(name).press(key)


def note(app):
    return app.fight.who("Kara")["note"]


def names_in_library(_):
    return " ".join(library("dreamscape"))


# How each box is opened, what it holds, what is typed first, and how to read it afterwards.
BOXES = {
    "a sheet's name": (in_form("Name"), "Kara", "x", lambda app: " ".join(app.fight.order)),
    "a sheet's note": (in_form("Note"), "owes gold", "x", note),
    "an item's name": (
        lambda app: in_form("Tonic")(app).confirm(),
        "Tonic",
        "x",
        lambda app: str(app.fight.who("Kara")["items"]),
    ),
    "an item's effect": (
        lambda app: in_form("Tonic")(app).confirm().go_to("Effect"),
        "tastes foul",
        "x",
        lambda app: str(app.fight.who("Kara")["items"]),
    ),
    "N": (lambda app: app.press("N").pick("Kara"), "owes gold", "x", note),
    "memo": (
        lambda app: app.open_palette().enter("memo"),
        "mind the trap",
        "x",
        lambda app: app.stack.opened.fight.scene.note,
    ),
    "a past action": (
        lambda app: app.open_log().press("e"),
        "tag Kara prone",
        "x",
        lambda app: f"tag Kara {app.fight.tags('Kara')[0]}",
    ),
    "a fight's name": (lambda app: app.open_home().press("r"), "Test", "x", lambda _: shell("list")),
    "an entry's name": (in_library("Ogre", "R"), "Ogre", "x", names_in_library),
    "an entry's form": (in_library("Ogre", "e"), "Ogre", "x", names_in_library),
    "a party's members": (
        in_library("Wayfarers", "e"),
        "Torvald",
        ",",
        lambda _: " ".join(library("dreamscape")["Wayfarers"]["characters"]),
    ),
}


@pytest.mark.parametrize("types", [False, True], ids=["Enter alone", "typing"])
@pytest.mark.parametrize("box", BOXES)
def test_a_box_shows_what_is_written_and_keeps_it(box, types):
    open_box, written, first_key, read = BOXES[box]
    lines = ('add Kara note="owes gold"', 'give Kara Tonic effect="tastes foul"', "memo mind the trap")
    app = Keys(Fight("dreamscape", *lines, "tag Kara prone"))
    open_box(app)
    strip = app.screen.rpartition("╭")[2]
    assert written in (strip if app.stack.top.prompt else app.screen)
    app.type_text(first_key if types else "").confirm()
    if app.stack.opened and app.stack.opened.question:
        app.confirm()
    assert written in read(app)


def test_typing_adds_to_every_list_on_a_sheet():
    lists = [
        (game, field) for game in games.KEYS for field in sheet.all_fields(games.load(game)) if field.is_list
    ]
    assert lists
    for number, (game, field) in enumerate(lists):
        app = Keys(Fight(game, f"add Kara pc {field.key}=mental", name=f"Test {number}"))
        in_form(field.label)(app).enter("social")
        written = app.stack.opened.fight.roster[0].traits[field.key]
        assert "mental" in written and "social" in written, field.key


def test_a_figure_that_is_typed_over_stays_in_view(mill):
    assert "Was “7”" in mill.edit_sheet("Brann").go_to("STR").type_text(2).screen


def test_looking_through_earlier_commands_keeps_the_one_being_typed(mill):
    assert ": memo half" in mill.open_command_line().type_text("memo half").up().down().screen
