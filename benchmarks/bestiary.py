"""A bestiary of 3,000: importing it, and then launching, adding, filtering and designing."""

import json
from collections import defaultdict
from random import Random

from benchmarks import processes, timing
from benchmarks.timing import heading, report
from tracker.storage.data_folder import DataFolder

SIZE = 3000
ESCAPE = "\x1b"
TYPES = ("undead", "beast", "fiend", "construct", "fey", "giant", "plant", "ooze")
KINDS = ("slashing", "piercing", "bludgeoning", "fire", "cold", "acid")
ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
HABIT = "It sulks in damp cellars, counts the spoons, and will not cross a threshold that has been swept. "


def _damage(random, dice):
    sides, bonus = random.choice((4, 6, 8, 10)), random.randint(1, 6)
    return f"{dice * (sides + 1) // 2 + bonus} ({dice}d{sides} + {bonus}) {random.choice(KINDS)} damage"


def _monster(random, number):
    """As long as a published one, with as many actions. Few of its sentences are another's."""
    rating = random.choice((1, 1, 1, 2, 2, 3, 4, 5, 6, 8, 11, 15))
    name, dice = f"Grue {number:04}x", 1 + rating // 4

    def attack(rider):
        roll = f"Melee Weapon Attack: +{rating // 2 + random.randint(2, 5)} to hit, reach 5 ft., one target."
        return f"{roll} Hit: {_damage(random, dice)}.{rider}"

    save = f"Each creature in a 15-foot cone must make a DC {10 + rating // 2} Dexterity saving throw"
    halved = "on a failed save, or half as much damage on a successful one."
    actions = {
        "Multiattack": f"Grue {number} makes one Bite attack and {random.randint(1, 2)} Claw attacks.",
        "Bite": attack(f" {HABIT}"),
        "Claw": attack(""),
    }
    if number % 2:
        actions["Belch (Recharge 5-6)"] = f"{save}, taking {_damage(random, 2 * dice)} {halved}"
    count = 2 + 3 * rating
    return {
        "name": name,
        "size": "Medium",
        "type": random.choice(TYPES),
        "armor_class": random.randint(11, 17),
        "hit_points": count * 9 // 2,
        "hit_dice": f"{count}d8",
        "challenge_rating": str(rating),
        **{ability: random.randint(6, 18) for ability in ABILITIES},
        "damage_resistances": random.choice(("", "cold", "fire; slashing from nonmagical attacks")),
        "speed": "30 ft.",
        "senses": "darkvision 60 ft.",
        "desc": HABIT * 5,
        "special_abilities": [{"name": f"Habit {each}", "desc": HABIT * 2} for each in "ABC"],
        "actions": [{"name": name, "desc": text} for name, text in actions.items()],
    }


def _as_a_note(monster):
    lines = [f"name: {monster['name']}", f"type: [[{monster['type']}]]", f"ac: {monster['armor_class']}"]
    lines += [f"hp: {monster['hit_points']}", f"hit_dice: {monster['hit_dice']}"]
    lines += [f"stats: {[monster[each] for each in ABILITIES]}", f"cr: {monster['challenge_rating']}"]
    for key, section in (("traits", "special_abilities"), ("actions", "actions")):
        lines += [
            f"{key}:",
            *(f'  - name: {each["name"]}\n    desc: "{each["desc"]}"' for each in monster[section]),
        ]
    return "\n".join([monster["desc"], "", "```statblock", *lines, "```"])


def _as_markdown(monster):
    lines = [f"## {monster['name']}", f"*Medium {monster['type']}, neutral*", "___"]
    lines += [f"**Armor Class** :: {monster['armor_class']}"]
    lines += [
        f"**Hit Points** :: {monster['hit_points']} ({monster['hit_dice']})",
        "|STR|DEX|CON|INT|WIS|CHA|",
    ]
    lines += ["|".join(["", *(str(monster[each]) for each in ABILITIES), ""])]
    lines += [f"**Challenge** :: {monster['challenge_rating']}"]
    for title, section in (("Traits", "special_abilities"), ("Actions", "actions")):
        lines += [f"### {title}", *(f"***{each['name']}.*** {each['desc']}\n" for each in monster[section])]
    return "\n".join(lines)


def _written(folder, seed):
    random = Random(seed)
    monsters = [_monster(random, number) for number in range(SIZE)]
    (folder / "notes").mkdir(parents=True)
    (folder / "all.json").write_text(json.dumps({"results": monsters}))
    (folder / "all.md").write_text("\n\n".join(map(_as_markdown, monsters)))
    for monster in monsters:
        (folder / "notes" / f"{monster['name']}.md").write_text(_as_a_note(monster))
    return {"JSON": folder / "all.json", "Markdown": folder / "all.md", "a folder of notes": folder / "notes"}


def _on_screen(folder, keys, launches):
    with timing.tracker(folder.path, "open", "Tonight").warm() as app:
        launches["launch"].append(app.launch)
        app.settle(1.5)
        keys["`+`"].append(app.key("+")[0])
        keys["a letter after `+`"] += [app.key(key)[0] for key in "grue 12"]
        app.key(ESCAPE)
        keys["next turn"] += [app.key(" ")[0] for _ in range(10)]
        keys["open the library"].append(app.key("L")[0])
        keys["cursor, in the library"] += [app.key("\x1b[B")[0] for _ in range(5)]
        app.key("/")
        keys["a letter of a filter"] += [app.key(key)[0] for key in "undead cr 1-3"]
        for _ in range(2):
            app.key(ESCAPE)
        keys["open the designer"].append(app.key("J", quiet=0)[0])


def run(outer, options):
    heading(f"A bestiary of {SIZE:,}")
    sources = _written(outer.path / "bestiary-files", options.seed)
    keys, launches, imports, key_base, launch_base = (
        defaultdict(list),
        defaultdict(list),
        defaultdict(list),
        [],
        [],
    )
    from_a_filter, from_a_list = [], []
    for number in range(max(3, options.rounds // 10)):
        for what, source in sources.items():
            folder = DataFolder(outer.path / f"bestiary-{number}-{source.name}")
            imports[what].append(processes.shell(folder, "library", "import", source, "--game", "d20"))
        processes.shell(folder, "new", "Tonight", "--game", "d20", "--seed", str(options.seed))
        party = [f"add {name} pc ac=16 hp.max=40" for name in ("Ana", "Bo", "Cy", "Di")]
        arms = 'weapon pcs Axe hit=6 damage="2d6+4 slashing" magical'
        processes.shell(folder, "do", "Tonight", *party, arms, 'add 4 "Grue 0001x"', "start")
        with timing.bare(folder.path) as bare:
            launch_base.append(bare.launch)
            key_base += [bare.warm().key("x")[0], *(bare.key("x")[0] for _ in range(19))]
        _on_screen(folder, keys, launches)
        design = ("design", "Tonight", "--seed", str(number))
        from_a_filter.append(processes.shell(folder, *design, "--from", "undead, hard"))
        listed = ",".join(f"Grue {8 * number + each:04}x" for each in range(8))
        from_a_list.append(processes.shell(folder, *design, "--foes", listed))
    for what, each in imports.items():
        report(f"import {what}", each, launch_base, 10)
    report("launch", launches["launch"], launch_base, 1.25)
    for what, each in keys.items():
        report(what, each, key_base, 2 if what == "next turn" else 10)
    report("design from a filter, against a list of eight", from_a_filter, from_a_list, 1.25)
