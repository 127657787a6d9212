"""Two fights that differ only in what is secret send a phone the same bytes, in every stream and reply."""

import os
from contextlib import ExitStack
from random import Random

import pytest

from scripts.phones import any_step
from tests.helpers import Fight
from tests.views.test_secrecy import DEEDS, PUBLIC, Teller
from tests.web.sharing import sharing

HITTING_DICE = {"dreamscape": 10, "two-selves": 5}
"""In these games, someone with no weapon has a choice of defence."""
PROBES = (*PUBLIC, "Lurker", "Guard 1", "Guard 2", "@3", "@9", "Nobody")


def probe(phone, story):
    """Go as far as may be into each action, and try names that may or may not be a hidden foe's."""
    replies = [phone.post("/seat", story.choice(PROBES)), phone.answer("none"), phone.play("/offer", "x")]
    replies += [phone.act("attack", story.choice(PROBES)), phone.withdraw()]
    for action in phone.snapshot.get("actions", []):
        if action["verb"] != "next":
            answers = []
            replies.append(phone.act(action["verb"]))
            while step := replies[-1].json.get("step"):
                answers.append(any_step(story, step))
                replies.append(phone.act(action["verb"], *answers))
            replies.append(phone.withdraw())
    return [(status, headers | {"Date": ""}, body) for status, headers, body in replies]


def all_that_is_sent(told, seed):
    story, sent = Random(seed), []
    with sharing(told.fight) as gm, ExitStack() as stack:

        def by_keys(*lines):
            for line in filter(None, lines):
                if line.startswith("fudge") and gm.stack.opened.last.own_rolls:
                    continue  # A player is shown their own roll as the GM has it.
                gm.command(line)
                # The app's dice would differ, by how many were rolled in secret.
                while (question := gm.stack.opened.question) and question.roll:
                    gm.type_roll(question.roll.span()[1])

        told.fight.do = by_keys
        phones = [gm.seat("Ann"), gm.seat("Bo"), gm.table.phone()]
        streams = [stack.enter_context(each.listen()) for each in phones]
        streams.append(stack.enter_context(phones[0].listen("/events?tv")))
        told.secret()
        by_keys("start")
        for _ in range(12):
            told.secret()
            told.public(story.choice(DEEDS), story.choice(PUBLIC), 3)
            for phone in phones:
                sent += probe(phone, story)
            if story.random() < 0.3 and told.fight.game in HITTING_DICE:
                ann, ogre, dice = told.labels["Ann"], told.labels["Ogre"], HITTING_DICE[told.fight.game]
                by_keys(f"attack {ann} by={ogre} with=Club defend=ask dice={dice}")
                sent.append(phones[0].snapshot["question"])
                gm.back()
        by_keys("end")
        gm.table.run(gm.stack.stop_sharing)
        return sent + [list(iter(stream.event, b"")) for stream in streams]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SECRETS", "2"))))
def test_secrets_change_no_byte(game, seed, tmp_path, monkeypatch):
    monkeypatch.setattr("tracker.web.phones.secrets.token_hex", lambda _: "same")
    monkeypatch.setattr("tracker.web.server.HEARTBEAT", 600)
    monkeypatch.setattr("tracker.web.limits.Allowance.spend", lambda *_: None)
    sent, logs = [], []
    for teller in (1, 2):
        monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / str(teller)))
        told = Teller(game, Random(f"{seed}/{teller}"))
        told.fight.do("dice players", f"weapon {told.labels['Ogre']} Club")
        if game == "dreamscape":
            told.fight.do("set Ann per=9 cog=9", "spell Ann Spark")
        sent.append(all_that_is_sent(told, seed))
        logs.append(told.fight.log)
        assert not list(tmp_path.glob("*/reports/*"))
    assert sent[0] == sent[1] and logs[0] != logs[1]
    assert all(len(events) > 3 for events in sent[0][-4:])


def test_a_phone_has_its_own_sheet_alone_without_the_gms_notes(gm):
    gm.command("note Brann TRAITOR", "tag Brann CURSED secret acu=-2", "give Mira LOCKET", "dice players")
    brann = gm.seat("Brann")
    gm.command("attack Ogre")
    shown = str(brann.snapshot)
    assert brann.snapshot["question"]["formula"] == "d20 + ACU 4" and "Sword" in shown
    assert not [word for word in ("TRAITOR", "CURSED", "LOCKET", "Fireball", "Club", "%") if word in shown]


def test_a_hidden_foes_turn_and_wounds_change_nothing_on_the_phone_before_it(share):
    lines = "add Ann pc init=9", "spell Ann Spark", "add Lurker hidden init=5", "add Rat init=1", "start"
    gm = share(Fight("dreamscape", *lines, "dice players"))
    ann = gm.seat("Ann")
    before = ann.snapshot
    assert gm.command("damage Lurker 1d6").fight.json["question"] and ann.snapshot == before
    assert gm.type_roll(1).next_turn().fight.turn == (1, "Lurker") and ann.snapshot == before


def test_a_hidden_attacker_is_not_named(share):
    gm = share(Fight("dreamscape", "add Ann pc", "add Lurker hidden", "weapon Lurker Garrotte", "start"))
    ann = gm.seat("Ann")
    gm.command("attack Ann by=Lurker dice=11")
    assert ann.snapshot["question"]["prompt"] == "Something attacks you"
    gm.back().command("dice players", "attack Ann by=Lurker defend=evade dice=11")
    assert ann.snapshot["question"]["about"] == "Something attacks you"
    assert "Lurker" not in str(ann.snapshot) and "Garrotte" not in str(ann.snapshot)
