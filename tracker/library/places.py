"""A sheet as single values, each at its place, so that two sheets can be compared."""

from collections import Counter

from tracker.model.combatant import Combatant
from tracker.model.fields import Value, split_phrases
from tracker.model.journal import Place
from tracker.rules.contract.rules import Rules

OWN = ("name", "side", "defend", "note")
Values = dict[Place, Value]


def values_of(game: Rules, who: Combatant) -> Values:
    values: Values = {Place("own", key): getattr(who, key) for key in OWN}
    for key, track in who.tracks.items():
        values[Place("lost", key)] = track.lost
        if track.fixed:
            values[Place("maximum", key)] = track.max
    for key, stat in who.stats.items():
        values[Place("stat", key)] = stat
    for key, text in who.traits.items():
        if key in game.field_names and game.field_names[key].is_list:
            for phrase, count in Counter(split_phrases(text)).items():
                values[Place("phrase", key, phrase)] = count
        else:
            values[Place("trait", key)] = text
    for item in who.items:
        name = item.name.casefold()
        values[Place("item", item.kind, name)] = item.name
        figures: dict[str, Value] = {**item.stats, **item.traits}
        for field, value in figures.items():
            values[Place("item", item.kind, name, field)] = value
    return values


def differing(before: Values, after: Values) -> list[Place]:
    return [place for place in before | after if before.get(place) != after.get(place)]
