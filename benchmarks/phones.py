"""Eight phones at the table: how soon each has an action, and what they cost the GM's keys."""

import multiprocessing
import selectors
from contextlib import ExitStack
from statistics import median
from time import perf_counter

from benchmarks import fights, timing
from benchmarks.keys import DOWN, time_keys_of
from benchmarks.timing import heading, report, slowest_in_a_hundred
from scripts.phones import Phone, invite_on_loopback
from tracker.model.action import GM
from tracker.play.open_fight import OpenFight
from tracker.storage.data_folder import DataFolder

PHONES = 8


def _party_of_eight(folder, name):
    opened = OpenFight(folder, folder.find(name))
    players = [who for who in opened.fight.roster if who.side == "pc"]
    for who in [who for who in opened.fight.roster if who.side != "pc"][: PHONES - len(players)]:
        opened.submit(f"set @{who.label} side=pc", GM, opened.seen())


def _seat(app, invite):
    app.type("O").wait_for("Scan it")
    phones = [Phone(invite).enter() for _ in range(PHONES)]
    for phone, name in zip(phones, phones[0].snapshot["characters"], strict=True):
        phone.post("/seat", name)
        app.wait_for("asks for a seat").type("t")
        assert phone.snapshot["seat"] == "seated"
    app.type("\x1b")
    return phones


def _keep_reading(phones, listening):
    with selectors.DefaultSelector() as streams:
        for phone in phones:
            streams.register(phone.listen().response, selectors.EVENT_READ)
        listening.set()
        while True:
            for stream, _ in streams.select():
                stream.fileobj.read1()


def _keys_beside(phones, app, folder, game, rounds):
    """The phones read in a process of their own, as they would on machines of their own."""
    context = multiprocessing.get_context("fork")
    listening = context.Event()
    reader = context.Process(target=_keep_reading, args=(phones, listening), daemon=True)
    reader.start()
    listening.wait()
    try:
        with timing.tracker(folder.path, "open", "alone").warm() as alone:
            return time_keys_of([app, alone], folder, game, rounds)
    finally:
        reader.kill()


def _arrivals(phones, app, rounds):
    """Seconds until the last of the phones has it: for a key of the GM's, and for a tap."""
    by_key, by_tap = [], []
    with ExitStack() as stack:
        streams = [stack.enter_context(phone.listen()) for phone in phones]
        latest = [stream.snapshot() for stream in streams]
        while len(by_tap) < rounds or len(by_key) < rounds:
            app.settle(0.05)
            view, began = latest[0]["view"], perf_counter()
            acting = [n for n, snapshot in enumerate(latest) if snapshot["name"] == view["turn"]]
            is_tapped = bool(acting) and len(by_tap) <= len(by_key)
            if is_tapped:
                reply = phones[acting[0]].post("/act", "next", moment=latest[acting[0]]["moment"])
                assert reply.status == 200, reply.body
            else:
                app.send(" ")
            app.next_paint(began)  # As a terminal would. The phones are told only after it.
            for n, stream in enumerate(streams):
                while latest[n]["view"] == view:
                    latest[n] = stream.snapshot()
            (by_tap if is_tapped else by_key).append(perf_counter() - began)
            if is_tapped:
                app.key(DOWN)  # A key that changes nothing, to show that the GM has seen the change.
    return by_key, by_tap


def run(folder, options):
    for size in [size for size in options.sizes if size in ("usual", "ten times")]:
        heading(f"Eight phones: {size}")
        rows = {}
        for game in options.games:
            here = DataFolder(folder.path / f"phones-{game}-{size}")
            for name in ("shared", "alone"):
                fights.generate(here, name, game, size, options.seed)
                _party_of_eight(here, name)
            invite = invite_on_loopback(here.path)
            with timing.tracker(here.path, "open", "shared").warm() as app:
                phones = _seat(app, invite)
                (shared, alone), baseline = _keys_beside(phones, app, here, game, options.rounds)
                by_key, by_tap = _arrivals(phones, app, options.rounds)
            shared, alone = ([each for kind in times.values() for each in kind] for times in (shared, alone))
            for what, value, base, target in (
                ("a key's action is on every phone", median(by_key), median(baseline), 12),
                ("a tap's action is on every phone", median(by_tap), median(baseline), 12),
                ("the GM's keys, against not sharing", median(shared), median(alone), 1.2),
                ("the slowest key in a hundred, likewise", *map(slowest_in_a_hundred, (shared, alone)), None),
            ):
                rows.setdefault(what, []).append((value, base, target))
        for what, each in rows.items():
            report(what, *max(each, key=lambda row: row[0] / row[1]))
