"""How rightly a bestiary's attacks are read: `python -m scripts.bestiary_accuracy FILE_OR_FOLDER [--list]`.

It reads each action's prose alone, and checks the figures against the bonus and the averages that the prose
prints, and against the file's own fields where it has them.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from tracker.library.exchange.bestiaries import finding
from tracker.library.exchange.bestiaries.prose import read_action
from tracker.library.exchange.folders import notes_in
from tracker.model.dice import parse_dice
from tracker.model.errors import Refusal

AN_ATTACK = re.compile(
    r"(?i)(\d to hit|attack roll:).*?(\bhit[:.]?|(target|creature|space|ft|feet)[,.]*) \(?\d"
)
A_LOT_LEFT_OVER = re.compile(r"[^.\d]*?plus\d*\(\d+d[\d+-]+\)[a-z]+?damage\.")
A_SAVE = re.compile(r"(?i)DC ?\d+ \w+ (sav|half|negates)|saving throw: DC")


def mean(dice):
    parsed = parse_dice(dice)
    return sum((sides + (1 if sides > 0 else -1)) / 2 for sides in parsed.dice) + parsed.constant


def agrees_with_print(strike, text):
    """The bonus or the DC is the first one printed, and the lots are those that it adds up."""
    text = text.lower()
    bonus = r"([+-]? ?\d+(?= to hit)|(?<=roll: )[+-]\d+|(?<=attack: )[+-]\d+)"
    first = re.search(r"dc ?(\d+)" if strike.save else bonus, text)
    if not first:
        return False
    if int(first[1].replace(" ", "")) != (strike.dc if strike.save else strike.hit):
        return False
    packed = re.sub(r"plus(?=\d+d\d+\))", "+", text.replace(" ", "")).replace("+0)", ")")
    for number, (dice, kind) in enumerate(strike.damage):
        lot = re.search(rf"(\d+\()?{re.escape(dice)}\)?(\(\d+\))?(magical|pointsof)?{kind}", packed)
        if not lot or (lot[1] and abs(int(lot[1][:-1]) - max(0.5, mean(dice))) >= 1):
            return False
        is_added = re.search(r"plus|and|\+", packed[: lot.start()]) or kind != strike.damage[number - 1].kind
        if number and not is_added:
            return False
        packed = packed[lot.end() :]
    return not A_LOT_LEFT_OVER.match(packed) or not strike.damage


def agrees_with_fields(strike, given):
    figures = ("hit", "save", "dc", "half", "damage")
    return all(getattr(strike, key) == getattr(given, key) for key in figures)


def verdicts(feature):
    what = "attacks" if AN_ATTACK.search(feature.text) else "saves" if A_SAVE.search(feature.text) else ""
    if not what or feature.section == "trait":
        return
    if not (reading := read_action(feature.text)):
        yield f"{what}: kept as text"
        return
    yield f"{what}: {'right' if agrees_with_print(reading.strike, feature.text) else 'WRONG'} by the print"
    if feature.strike:
        is_same = agrees_with_fields(reading.strike, feature.strike)
        yield f"{what}: {'same as' if is_same else 'UNLIKE'} the fields"


def main(path, lists):
    if path.is_dir():
        everyone = [found for note in notes_in(path).values() for found in finding.in_a_note(note)]
    else:
        everyone = finding.in_a_file(path.read_text(encoding="utf-8-sig"))
    counts = Counter()
    for found in everyone:
        try:
            features = found.read().features
        except Refusal:
            counts["creatures: unread"] += 1
            continue
        counts["creatures: read"] += 1
        for feature in features:
            for verdict in verdicts(feature):
                counts[verdict] += 1
                if lists and not re.search("right|same", verdict):
                    print(f"{verdict} | {found.name}, {feature.name} | {feature.text}")
    for verdict, count in sorted(counts.items()):
        print(f"{count:>6}  {verdict}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--list" in sys.argv)
