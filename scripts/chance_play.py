"""Plausible commands chosen at random, for the property tests and the fuzzer."""

from tracker.language.vocabulary import commands_of
from tracker.play.history.replay import CORRECTIONS
from tracker.rules.sheets import sheet

NAMES = ("Goblin", "Imp", '"Orc [boss]"', "D'Arc", "竜", '"7th Legionnaire"', "Zoë", "[/]", '"a,b"', "🐉")
TAGS = (
    "prone 1",
    "slow 2 bonus=-2",
    "burning damage=1d4",
    "mending 3 heal=2",
    "asleep 1 skip",
    "warded offset=2",
    "hasted 2 extra=+1",
    "cursed secret damage=2d4kh1",
)


def random_line(random, opened):
    fight, game = opened.fight, opened.game
    if opened.question:
        return random.choice([*opened.question.options * 4, "cancel", "3", "best"])

    def who():
        if not fight.roster or random.random() < 0.1:
            return random.choice(("all", "foes", "pcs"))
        return "@" + random.choice(fight.roster).label

    often = ["next"] * 6 + ["attack"] * 5 + [command.name for command in game.commands]
    commands = {command.name: command for command in commands_of(game)}
    command = commands[
        random.choice(often + [name for name in commands if not name.startswith(("keep", "rewind"))])
    ]
    if command.name in CORRECTIONS:
        depth = opened.state.past.depth
        line = "" if command.name == "strike" else random_line(random, opened)
        return f"{command.name} {random.randint(max(0, depth - 12), depth)} {line}" + random.choice(
            ("", " force")
        )
    if command.name == "add":
        extra = random.choice(("", "pc", "ally", "hidden", "later", "group", "event init=9"))
        return f"add {random.randint(1, 2)} {random.choice(NAMES)} {extra}"
    if command.name == "tag":
        return f"tag {who()} " + random.choice(
            [*TAGS, f"marked until=start:{who()}", f"hexed until=end:{who()}"]
        )
    words, args = [command.name], opened.args()
    for param in (*command.params, *(option for option in command.options if random.random() < 0.12)):
        try:
            picks = [pick.word for pick in param.choices(args)] if param.choices else []
        except Exception:
            picks = []
        if param.optional and random.random() < 0.4:
            continue
        if picks:
            value = random.choice(picks)
        elif param.kind in ("who", "one"):
            value = who()
        else:
            value = str(random.randint(1, 6))
        args.values[param.name] = value.strip('"')
        words.append(f"{param.name}={value}" if param in command.options and "=" not in value else value)
    for field in random.sample(command.fields, min(len(command.fields), random.randint(1, 2))):
        if field is not sheet.NAME or random.random() < 0.3:
            words.append(f"{field.key}={random.choice(field.choices or ('0', '1', '3', '7', ''))}")
    return " ".join(words + [flag for flag in command.flags if random.random() < 0.15])
