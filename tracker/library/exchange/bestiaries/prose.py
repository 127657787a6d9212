"""The one reader of an action's prose. It takes only wordings that it knows, and hands back the rest."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.exchange.bestiaries.creature import ABILITIES, Strike
from tracker.library.exchange.bestiaries.damage_prose import DICE, damage_at

CONDITIONS = (
    *("blinded", "charmed", "deafened", "frightened", "grappled", "incapacitated", "invisible"),
    *("paralyzed", "paralysed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious"),
)
ROUNDS_A_MINUTE = 10
WIDE_AREA = 30
"""From this many feet an area is taken to catch three creatures, and below it two."""

_ATTACK = re.compile(
    r"(?i)(?P<how>(?:(?:melee|ranged|or|weapon|spell|magic|magical)[ /]*)*attack(?: roll)?)[ :.,(]*"
    r"(?P<hit>[+-] ?\d{1,2}|\d{1,2}(?= to hit))(?!\d| ?[+d])(?: to hit\)?)?"
    r"|(?P<bare>[+-]\d{1,2}) to hit"
)
_HIT = re.compile(r"(?i)(?<!to )\bhit ?[:.,]? ?(?:the target takes |it takes )?(?=\(?\d)")
_NO_HIT = re.compile(
    r"(?i)[^:]{0,120}?\b(?:target|creature|space|ft|feet)(?P<gap>[,.]{0,2} )(?=\d+ \(|\d+ \w+ damage)"
)
"""Some books leave that word out."""
_REACH = re.compile(r"(?i)(?:reach|ranged?|or|and|ft|feet|one|target|creature|[\d/ ,.;'-])*")
_USUAL_REACH = re.compile(r"(?i)(?:(?:reach )?5 ?(?:ft|feet))?[ .,]*(?:one (?:target|creature))?")

_ABILITY = "|".join(f"{name}|{key}" for key, name in ABILITIES.items())
_SAVE = re.compile(
    rf"(?i)\bDC ?(?P<dc>\d{{1,2}}) (?P<ability>{_ABILITY}) (?:saving throw|save)(?: against (?:this )?\w+)?"
    rf"|\b(?P<ability2>{_ABILITY}) (?:saving throw|save)"
    r"(?:: DC (?P<dc2>\d{1,2})| \(DC (?P<dc3>\d{1,2})\))"
)
_SAVE_AFTERWARDS = re.compile(
    r"(?i)(?P<whom>[^:]*?)(?::| takes?) (?=\d)(?P<suffered>[^.:]{1,160}?)"
    r"(?: \(|,? or (?P<half>half)(?: as much)? damage (?:with|on) a successful )"
    rf"DC (?P<dc>\d{{1,2}}) (?P<ability>{_ABILITY}) "
    r"(?(half)(?:saving throw|save)|(?:(?P<halves>half)|negates))(?P<rest>.*)"
)
_NOT_AT_ONCE = re.compile(
    rf"(?i){DICE}|\d \w+ damage|\b(?:when|whenever|starts?|ends? (?:its|their|a) turn|enters?|until|"
    r"reaction|the first time|option|following|(?<!opportunity )attacks?|if(?! (?:it|the target) can))\b"
    r"|(?<!make a )\bsuccessful"
)
_SUBJECT = r"(?:(?:a|the|each|that) (?:creature|target)|it|they|creatures|targets) "
_FAILING = r"on a (?:failure|failed (?:save|saving throw|one))"
_ON_FAILING = re.compile(
    rf"(?i),? or (?:take |suffer )?|(?P<taking>,? (?:taking|and takes?) |\. {_SUBJECT}takes? )"
    rf"|[.;] {_FAILING},? (?:{_SUBJECT})?(?:takes? )?"
    r"|\. (?:a creature|a target|those|creatures) that fails? (?:the (?:save|saving throw) )?(?:takes? )?"
    r"|(?P<whom>[,.][^:]*?)\bFailure: (?:the (?:target|creature) takes )?"
)
_FAILED = re.compile(rf"(?i),? {_FAILING}")
_PASSING = r"(?:on|with) a (?:success(?:ful (?:one|save|saving throw))?)\b"
_HALF_DAMAGE = r"(?:only )?half(?: as much| the| that| of the| this)?(?: \w+)??(?: damage)?"
_HALF = re.compile(
    rf"(?i),? (?:or|and) (?:takes? |taking )?{_HALF_DAMAGE} {_PASSING}"
    rf"|{_PASSING},? (?:{_SUBJECT})?(?:only )?(?:takes? )?half(?: as much| the)?(?: \w+){{0,3}}? damage"
    r"|\bSuccess: half damage(?: only)?"
    rf"|(?:succeeds?|is successful)[^.]{{0,40}} takes? {_HALF_DAMAGE} damage"
)
_OTHER_HALF = re.compile(r"(?i)(?<!equal to )\bhalf\b(?! (?:of )?(?:its|their|his|her) )|\bhalved? on")
_CONDITION = re.compile(
    r"(?i)(?:,? and )?(?:(?:the target|it) )?(?:be|is|are|becomes?|falls?|falling|has the|have the) "
    rf"(?:knocked |magically )?(?P<tag>{'|'.join(CONDITIONS)})(?: condition)?"
    r"(?: for (?P<count>\d{1,2}) (?P<unit>round|minute|min|hour)s?\b"
    r"|(?P<turn> until the (?:start|end) of [\w' -]{1,40}? next turn))?"
)
_AREA = re.compile(r"(?i)\b(?:each|every|all|any)\b(?! of)|\bcreatures (?:in|within)\b")
_TERMS = re.compile(
    r"(?i)\b(?:grappl|swallow|engulf|restrain|teleport|regain|non-)|\b(?:prone|charmed|frightened|poisoned|"
    r"incapacitated|unconscious|moves|flies|leaps|jumps|swims|speed|pulled|pushed|terrain|obscured|dies|"
    r"provided|only|while|except|other than|is ?n[o']t|are ?n[o']t|humanoids?|living|undead|smaller|larger)\b"
)
"""Before a save, these tell of more than its area: whom it is limited to, or what else happens."""
_LATER_SAVE = re.compile(
    r"(?i)\b(?:repeat(?:s|ing)?|re-?saves?|save ends|(?:another|new) (?:DC \d+ )?(?:\w+ )?sav(?:e|ing)|"
    r"(?:save|saving throw) at (?:the )?(?:end|start) of)\b"
)
_FEET = re.compile(r"(?i)(\d{1,4})[ -]?(?:foot|feet|ft|')")


class Reading(NamedTuple):
    strike: Strike
    rest: str
    """What it does that the strike does not."""
    aim: str
    """Its reach, or whom it catches."""


def _says_something(text: str) -> bool:
    return bool(text.strip(" .,;"))


def _attack(text: str, roll: re.Match[str]) -> Reading | None:
    hit = _HIT.search(text, roll.end()) or _NO_HIT.match(text, roll.end())
    dealt = hit and damage_at(text, hit.end())
    if not (hit and dealt):
        return None
    how = (roll["how"] or "").lower()
    aim = text[roll.end() : hit.start(hit.lastindex or 0)].strip(" .,;")
    if re.search(rf"(?i)\bhit:|\bDC\b|{DICE}", aim):
        return None
    strike = Strike(
        dealt.parts,
        hit=int((roll["hit"] or roll["bare"]).replace(" ", "")),
        is_magical=dealt.is_magical or "spell" in how or "magic" in how,
        ranges=tuple(each for each in ("melee", "ranged") if each in how),
    )
    if _says_something(text[: roll.start()]) or not dealt.is_whole or not _REACH.fullmatch(aim):
        return Reading(strike, text, "")
    rest = text[dealt.end :].lstrip(" .,;")
    if rest[:1].islower():
        rest = f"…{rest}"
    return Reading(strike, rest, "" if _USUAL_REACH.fullmatch(aim) else aim)


def _targets(whom: str) -> int:
    if not _AREA.search(whom):
        return 1
    feet = [int(each) for each in _FEET.findall(whom)]
    is_wide = max(feet, default=0) >= WIDE_AREA and not re.search(r"(?i)\b(?:line|point)\b", whom)
    return 3 if is_wide else 2


def _with_condition(strike: Strike, text: str, at: int) -> tuple[Strike, int]:
    """Only falling prone needs no word of how long it lasts."""
    found = _CONDITION.match(text, at)
    if not found or re.match(r"(?i),? (?:if|unless|when)\b", text[found.end() :]):
        return strike, at
    rounds = 1 if found["turn"] else 0
    if found["unit"]:
        each = {"round": 1, "hour": 60 * ROUNDS_A_MINUTE}.get(found["unit"].lower(), ROUNDS_A_MINUTE)
        rounds = int(found["count"]) * each
    tag = found["tag"].lower()
    repeats = re.match(r"(?i),? and repeats the save", text[found.end() :])
    if not (rounds or tag == "prone" or repeats):
        return strike, at
    return replace(strike, tag=tag, rounds=rounds), found.end()


def _save(text: str, save: re.Match[str]) -> Reading | None:
    lead, failing = text[: save.start()], _ON_FAILING.match(text, save.end())
    if not failing or _NOT_AT_ONCE.search(whom := lead + (failing["whom"] or "")):
        return None
    strike = Strike(
        save=(save["ability"] or save["ability2"]).lower()[:3],
        dc=int(save["dc"] or save["dc2"] or save["dc3"]),
        targets=_targets(whom),
        is_magical=bool(re.search(r"(?i)(?<!non)(?<!non-)magic", text[: save.end()])),
    )
    dealt = damage_at(text, failing.end())
    at = dealt.end if dealt else failing.end()
    strike, at = _with_condition(replace(strike, damage=dealt.parts if dealt else ()), text, at)
    if failed := _FAILED.match(text, at):
        at = failed.end()
    elif failing["taking"] and not re.match(rf"(?i)[^.\d]*{_FAILING}", text[at:]):
        return None
    another = _SAVE.search(text, at)
    halves = _HALF.search(text, at, another.start() if another else len(text))
    rest = text[at : halves.start()] + text[halves.end() :] if halves else text[at:]
    if not (dealt or strike.tag):
        return None
    if dealt and not halves and _OTHER_HALF.search(rest):
        return None  # Something is halved, in words that are not understood.
    if not dealt and re.match(rf"[^.]*{DICE}", rest):
        return None
    strike = replace(strike, half=bool(halves and dealt))
    if _says_something(rest) or _TERMS.search(whom) or (dealt and not dealt.is_whole):
        return Reading(strike, text, "")
    return Reading(
        strike, "", re.sub(r"(?i),? (?:must )?(?:makes?|succeeds? on) an? $", "", whom).strip(" ,.")
    )


def _save_afterwards(text: str) -> Reading | None:
    """The damage comes first, as in `Each creature nearby: 7 (2d6) fire (DC 12 Dex half)`."""
    found = _SAVE_AFTERWARDS.match(text)
    dealt = found and damage_at(text, found.start("suffered"))
    if not (found and dealt) or _NOT_AT_ONCE.search(found["whom"]) or "DC" in text[: found.end("suffered")]:
        return None
    strike = Strike(
        dealt.parts,
        save=found["ability"].lower()[:3],
        dc=int(found["dc"]),
        half=bool(found["half"] or found["halves"]),
        targets=_targets(found["whom"]),
    )
    is_whole = dealt.is_whole and dealt.end == found.end("suffered") and not found["rest"].strip(").")
    if is_whole and not _TERMS.search(found["whom"]):
        return Reading(strike, "", found["whom"])
    return Reading(strike, text, "")


def can_be_shaken_off(reading: Reading) -> bool:
    """Whether a later save ends its condition, which no weapon has a way to say."""
    return reading.strike.tag not in ("", "prone") and bool(_LATER_SAVE.search(reading.rest))


def has_figures(text: str) -> bool:
    """Whether it gives any damage, in whatever words."""
    return bool(re.search(rf"(?i){DICE}|\d \w* ?damage", text))


def read_action(text: str) -> Reading | None:
    """An attack roll or a save, whichever comes first."""
    roll = _ATTACK.match(text) or ("to hit" in text and _ATTACK.search(text)) or None
    before = text[: roll.start()] if roll else text
    if "DC" not in before.upper():
        return _attack(text, roll) if roll else None
    if save := _SAVE.search(before):
        return _save(text, save) or _save_afterwards(text)
    return _attack(text, roll) if roll else _save_afterwards(text)
