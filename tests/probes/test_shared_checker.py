"""The fault probe's checks of what players share, and of rewinds, pass the right story and no other."""

import asyncio
from datetime import date
from decimal import Decimal

import pytest

from tools.faults import boards, contests, rewind, tiles
from tools.faults.records import Deal, Records, Score
from tools.faults.schedule import Event, Schedule
from tools.faults.verdict import Invariant, Verdict

MONDAY = date(2030, 1, 7)


@pytest.fixture
def ann():
    return Records("ann", Verdict(), account_id="ann")


def broken(records):
    return set(records.verdict.breaches)


@pytest.mark.parametrize(
    ("held", "ann_lost", "bob_paid", "holds"),
    [
        ({"ann": [], "bob": [1]}, True, True, True),
        ({"ann": [1], "bob": []}, False, False, True),
        ({"ann": [1], "bob": [1]}, False, True, False),
        ({"ann": [], "bob": [1]}, True, False, False),
        ({"ann": [1], "bob": []}, False, True, False),
        ({"ann": [], "bob": []}, False, False, False),
    ],
)
def test_a_tile_has_one_holder_who_paid(ann, held, ann_lost, bob_paid, holds):
    bob = Records("bob", ann.verdict, account_id="bob")
    ann.deals = bob.deals = {"tiles:a": Deal((1,), 2, 9)}
    ann.tile_charges, bob.tile_charges = {"tiles:a": 2}, {"tiles:a": 3} if bob_paid else {}
    ann.losses = {7: {"tile": 1}} if ann_lost else {}
    tiles.check_holders([ann, bob], held)
    assert broken(ann) == (set() if holds else {Invariant.TILES})


@pytest.mark.parametrize(
    ("answered", "charges", "holds"),
    [
        (5, [5], True),
        (None, [], True),
        (None, [5], True),
        (5, [], False),
        (5, [5, 5], False),
        (None, [10], False),
    ],
)
def test_a_deal_is_charged_once_and_within_its_price(ann, answered, charges, holds):
    ann.deals, ann.deal_prices = {"tiles:a": Deal((1,), 2, 9)}, {"tiles:a": answered} if answered else {}
    tiles.check_charges(ann, [{"source": "tiles", "gid": "tiles:a", "amount": -each} for each in charges])
    assert broken(ann) == (set() if holds else {Invariant.TILES})


@pytest.mark.parametrize(
    ("changed", "games", "holds"),
    [({}, 1, True), ({}, 2, False), ({"state": "playing"}, 1, False), ({"ending": "silence"}, 1, False)],
)
def test_a_match_settles_once_and_as_its_players_were_told(ann, changed, games, holds):
    ann.matches = {"m": {"ending": "agreed", "result": "win", "rating_change": 9}}
    row = {"id": "m", "state": "ended", "ending": "agreed", "score": 0.0, "changes": [-9, 9], "side": 1}
    played = contests.check_matches(ann, [row | changed])
    contests.check_rating(ann, "duel", played, {"games": games, "wins": 1, "rating": 1509.2})
    assert broken(ann) == (set() if holds else {Invariant.MATCHES})


@pytest.mark.parametrize(("stored", "holds"), [("f", True), ("", False), ("g", False), ("fg", False)])
def test_an_attack_is_one_fight(ann, stored, holds):
    ann.attacks, ann.fights = {"key"}, {"f": (True, 1600)}
    rows = [{"id": each, "won": True, "rating_before": 1500, "rating_after": 1600} for each in stored]
    contests.check_fights(ann, rows)
    assert broken(ann) == (set() if holds else {Invariant.MATCHES})


def test_the_recount_keeps_weeks_and_boards_apart(ann):
    ann.scores = {
        "a": [Score("points", MONDAY, 1), Score("stars", MONDAY, 5)],
        "b": [Score("points", date(2030, 1, 13), 2)],
        "c": [Score("points", date(2030, 1, 14), 4)],
    }
    assert boards.recount([ann], "points", MONDAY) == {"ann": 3}
    assert boards.recount([ann], "stars", None) == {"ann": Decimal("4.23809523810")}
    assert boards.recount([ann], "record", None) == {}


@pytest.mark.parametrize("page", ["a5 b3", "a5 b4", "a5", "b3 a5", "a5 b3 c1", "a5 a5 b3"])
def test_a_board_is_the_recount_in_order(ann, page):
    entries = [
        {"rank": rank, "account_id": account, "score": score}
        for rank, (account, score) in enumerate(page.split(), 1)
    ]
    boards.check_board(ann.verdict, "points", entries, {"a": 5, "b": 3})
    assert broken(ann) == (set() if page == "a5 b3" else {Invariant.BOARDS})


@pytest.mark.parametrize("paid", [[], [90], [40], [90, 90]])
def test_a_prize_is_paid_once_and_for_its_place(ann, paid):
    for seq, gold in enumerate(paid):
        ann.grants[seq] = {"source": "board", "gid": "board:points", "currency": {"gold": gold}}
    boards.check_prizes(ann, {"board:points": {"currency": {"gold": 90}}})
    assert broken(ann) == (set() if paid == [90] else {Invariant.PRIZES})


@pytest.mark.parametrize(
    ("told", "holds"),
    [
        ({"save": True, "ack_through": 6}, True),
        ({"save": True, "ack_through": 7}, False),
        ({"save": False, "ack_through": 6}, False),
        (None, False),
    ],
)
def test_a_tab_is_told_all_that_a_rewind_took(ann, told, holds):
    rewind.check_told(ann, told, [7, 9], is_save_lost=True)
    assert broken(ann) == (set() if holds else {Invariant.REWIND})


def test_a_kill_meets_traffic_and_other_events_meet_none():
    under_way, done, met = set(), [], []

    async def note():
        await asyncio.sleep(0)
        met.append((len(done), len(under_way)))

    async def play(schedule, tab):
        while await schedule.begin_operation():
            under_way.add(tab)
            for _ in range(5 + tab):
                await asyncio.sleep(0)
            under_way.remove(tab)
            done.append(tab)
            schedule.end_operation()

    async def run():
        schedule = Schedule(30, [Event(20, note), Event(10, note, under_traffic=True), Event(30, note)])
        await asyncio.gather(schedule.direct(), *(play(schedule, tab) for tab in range(3)))

    asyncio.run(run())
    assert met[0][1] > 0
    assert met[1:] == [(20, 0), (30, 0)]
