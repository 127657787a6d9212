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
    "blessed 2 advantage",
    "jinxed secret disadvantage",
    "exposed attackers.advantage vulnerable=fire",
    "blurred 1 attackers.disadvantage",
    "charmed secret resist=fire,slashing immune=prone",
    'seared 2 damage="1d4 fire + 1 acid"',
)
DAMAGES = ("2d6", "3", '"2d6 fire"', '"1d8 slashing + 1d6 fire"', '"1d4 + 2 cold"')
EDGES = ("advantage", "disadvantage", "defend.advantage", "defend.disadvantage")
AFTERMATHS = ("", "tag=prone rounds=1", "tag=cursed tag.secret tag.disadvantage")


def _lines_that_must_fit(random, game, who):
    """Those whose words hang together, so that they seldom come up one by one."""
    stat, damage = random.choice(game.combat.check_stats or ("luck",)), random.choice(DAMAGES)
    aftermath, kind = random.choice(AFTERMATHS), random.choice(("fire", "cold", "slashing"))
    keys = {field.key for field in game.kinds["weapon"].fields}
    breathes = "save.damage" if "save.damage" in keys else "damage"
    brand = f"deals={kind}" if "deals" in keys else f"damage={damage}"
    breath = f"Breath save={stat} save.target=9 {breathes}={damage} {random.choice(('', 'save.half'))}"
    return [
        f"check {who()} {stat} 9 damage={damage} {random.choice(('', 'half', *EDGES[:2]))} {aftermath}",
        f"check {who()} {stat} vs={who()} damage={damage} {random.choice(EDGES)}",
        f"attack {who()} {random.choice(EDGES)} {random.choice(('damage', 'soak'))}.bonus=2",
        f"attack {who()} with={random.choice(('Breath', 'Brand'))}",
        f"weapon all {breath} recharge=5 {aftermath}",
        f"weapon all Brand {brand} {random.choice(('', 'alias=Stick'))}",
        f"damage {who()} {damage}",
        f"set {who()} {random.choice(('resist', 'vulnerable', 'immune'))}={kind}",
        f"condition prone {random.choice(('bonus=-2', 'attackers.advantage', 'remove'))}",
        f"add 2 Rat {game.first_track}=2d6",
        f"give {who()} coin 40",
        f"split pcs {random.choice(('coin', 'xp'))} 25",
        f"give {who()} Gem 2 price=10",
        f"sell {who()} Gem",
        f"buy {who()} Gem price=3",
        "rule critical double",
    ]


def random_line(random, opened):
    fight, game = opened.fight, opened.game
    if opened.question:
        return random.choice([*opened.question.options * 4, "cancel", "3", "best"])

    def who():
        if not fight.roster or random.random() < 0.1:
            return random.choice(("all", "foes", "pcs"))
        return "@" + random.choice(fight.roster).label

    if random.random() < 0.25:
        return random.choice(_lines_that_must_fit(random, game, who))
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
