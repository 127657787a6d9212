"""The signs beside a name, which the GM's order and the players' share."""

SIDE_MARKS = {"pc": "◆", "ally": "◇", "foe": " ", "event": "~"}
SIDE_ROLES = {"pc": "pc", "ally": "party", "foe": "", "event": "dim"}


def turn_mark(*, is_acting: bool, is_next: bool) -> str:
    if is_acting:
        return "▶"
    return "›" if is_next else " "
