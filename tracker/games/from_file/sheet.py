"""The fields of a sheet, a weapon, armour and a spell, as a game's file describes them."""

from msgspec.structs import replace

from tracker.games.from_file import routine
from tracker.games.from_file.rulebook import USUAL, Figure, PoolRule, Rulebook, label_for
from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.damage import parts_of
from tracker.model.dice import parse_dice
from tracker.model.errors import Refusal, located
from tracker.model.expressions import names_in
from tracker.model.fields import Field, Value
from tracker.model.sheet import Item, Source
from tracker.rules import dying, tags
from tracker.rules.bosses import uses
from tracker.rules.contract.rules import ItemKind
from tracker.rules.sheets import things
from tracker.rules.sheets.table_fields import ALIAS, table_fields

ATTACK_KIND, SURE, SUSTAINED = "attack", "sure", "sustained"
_SUSTAINED = replace(
    fields.flag(SUSTAINED, "Sustained", "its tag ends if they fall", section="Tag it applies"),
    aliases=("concentration",),
    needs="tag",
)
_HOW_IT_LANDS = (
    replace(fields.flag(SURE, "Always hits", "with no roll, and its damage as written"), is_rare=True),
    replace(
        fields.number("targets", "Usually catches", low=1, high=20, hint="over 1, it is an area"),
        is_rare=True,
    ),
)


def sustained_by(who: Combatant, item: Item) -> Source | None:
    return Source(who.id, item.key) if SUSTAINED in item.stats else None


def _pool_fields(key: str, pool: PoolRule) -> tuple[Field, ...]:
    field = fields.number(key, pool.label, pool.default or None, section="Pools", is_pool=True)
    field = replace(field, is_rare=not pool.default, raises_refill=pool.refills != "never")
    if pool.refills == "never":
        return (field,)
    return field, replace(fields.refill(field), default=field.default, is_rare=True)


def sheet_fields(book: Rulebook) -> tuple[Field, ...]:
    stats = [
        fields.number(key, stat.label, stat.default, stat.low, stat.high, aliases=stat.aliases)
        for key, stat in book.stats.items()
    ]
    derived = [
        replace(
            fields.signed(key, label_for(key), hint="empty: worked out"),
            is_derived=True,
            is_rare=True,
            section="Worked out",
        )
        for key in book.derived
    ]
    details = [fields.words(key, label) for key, label in book.details.items()]
    pools = [field for key, pool in book.pools.items() for field in _pool_fields(key, pool)]
    return (
        *stats,
        *details,
        routine.FIELD,
        *derived,
        *pools,
        *table_fields(*book.conditions),
        *(dying.FIELDS if book.dying else ()),
    )


def _figure_field(book: Rulebook, kind: str, key: str, figure: Figure) -> Field:
    label, names = label_for(key).capitalize(), book.item_names
    if isinstance(figure.default, int):
        return fields.signed(key, label, figure.default)
    is_damage = (kind, key) == ("weapon", "damage")
    field = fields.damage(key, label, stats=names) if is_damage else fields.dice(key, label, stats=names)

    def parse(text: str) -> Value:
        tidy = field.parse(text)
        parsed = [parse_dice(part.dice, names) for part in parts_of(str(tidy), names)]
        if not figure.may_have_dice and any(each.dice for each in parsed):
            raise Refusal(f"In {book.title}, {key} is a number or a stat, and cannot have dice.")
        if kind == "armour" and any(book.derived.keys() & set(names_in(each.as_a_tree())) for each in parsed):
            raise Refusal(f"{label} can name a stat, but not a value that is worked out.")
        return tidy

    with located(f"[{kind}] {key}"):
        return replace(
            field,
            parse=parse,
            default=parse(figure.default),
            zeroed_by=frozenset(("save", "tag") if is_damage else ()),
        )


def costs(book: Rulebook) -> dict[str, str]:
    """What an item can cost, with each one's label."""
    resources = {key: track.label for key, track in book.tracks.items() if track.is_resource}
    return resources | {key: pool.label for key, pool in book.pools.items()}


def _example(name: str, figures: list[Field]) -> str:
    return " ".join(
        [name, *(f"{field.key}={'1d6' if field.key == 'damage' else 1}" for field in figures[:2])]
    )


def item_kinds(book: Rulebook) -> tuple[ItemKind, ...]:
    of_weapon = [_figure_field(book, "weapon", key, figure) for key, figure in book.weapon.items()]
    of_armour = [_figure_field(book, "armour", key, figure) for key, figure in book.armour.items()]
    others = [name for name in book.attacks if name != USUAL]
    shared = (
        *([fields.choice(ATTACK_KIND, "Kind of attack", others, hint="empty: the usual")] if others else []),
        *_HOW_IT_LANDS,
        *(
            replace(fields.number(key, f"Costs {label}", section="Cost"), is_rare=True)
            for key, label in costs(book).items()
        ),
        *uses.FIELDS,
        *tags.ITEM_FIELDS,
        _SUSTAINED,
    )
    of_spell = (
        fields.damage("damage", "Damage", stats=book.item_names),
        fields.dice("heal", "Heal", stats=book.item_names),
        *([things.track_field(list(book.tracks))] if len(book.tracks) > 1 else []),
        *(replace(field, default=None) for field in of_weapon if field.key != "damage"),
        fields.words("effect", "Effect"),
        ALIAS,
    )
    strikes = book.check is not None
    weapon = (*of_weapon, things.AMMO, things.NATURAL, *shared)
    return (
        ItemKind("weapon", weapon, _example("Sword", of_weapon), repeats=True, strikes=strikes),
        ItemKind("armour", (*of_armour, things.NATURAL), _example("Mail", of_armour), aliases=("armor",)),
        ItemKind(
            "spell",
            (*of_spell, *shared),
            "Mend heal=1d8",
            aliases=("power",),
            strikes=strikes,
            has_figure_column=False,
        ),
    )


def figures_to_hit(book: Rulebook, item: Item) -> list[str]:
    """Those of the item's that its kind of attack uses only to hit."""
    rule = book.attacks.get(item.traits.get(ATTACK_KIND, USUAL), book.attacks[USUAL])
    to_hit = {
        name for formula in (rule.roll or 0, rule.against or 0, rule.hit.when) for name in names_in(formula)
    }
    return [
        key
        for key in book.weapon
        if key != "damage" and f"weapon.{key}" in to_hit and key in (*item.stats, *item.traits)
    ]


def refuse_idle_figures(book: Rulebook, item: Item, typed: set[str]) -> None:
    instead = "save" if "save" in item.traits else SURE if SURE in item.stats else ""
    for key in figures_to_hit(book, item) if instead and item.kind != "armour" else ():
        if key in typed:
            raise Refusal(f"With {instead} there is no roll to hit, so {key}= would do nothing.")
    if SUSTAINED in item.stats and "tag.lasting" in item.stats:
        raise Refusal("Nothing is sustained past the end of a fight; give either sustained or tag.lasting.")
