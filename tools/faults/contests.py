"""Live duels and attacks in the arena, and the audit of how each was settled."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from tools.faults.database import connected
from tools.faults.game import Json
from tools.faults.records import Records
from tools.faults.tab import Tab
from tools.faults.verdict import Invariant
from tools.faults.wire import Reply

Row = Mapping[str, Any]

_QUEUE = {"queue": "duel"}
_FIRST_RATING = 1500
_RESULTS = {1.0: "win", 0.5: "draw", 0.0: "loss"}
# The shares of players who leave a queue, vanish from a match, or claim the opposite of its result.
_LEAVES, _VANISHES, _LIES = 0.03, 0.08, 0.08

_MATCHES = """
    SELECT id::text, state, ending, score, changes, array_position(players, $1) - 1 AS side
    FROM pvp_matches WHERE $1 = ANY(players)
"""
_FIGHTS = "SELECT id::text, won, rating_before, rating_after FROM arena_fights WHERE account_id = $1"
_RATINGS = "SELECT ladder, rating, games, wins FROM ratings WHERE account_id = $1"


class Game(NamedTuple):
    is_won: bool
    change: int


async def duel(tab: Tab) -> None:
    reply = await tab.send("POST", "/api/pvp/join", _QUEUE | {"request_id": tab.new_key()})
    if reply.outcome != "penalised":
        await _follow(tab, tab.expect(reply))


async def attend(tab: Tab) -> None:
    """A tab in a queue or a match takes one step there after each operation, so that it never just waits."""
    if tab.match:
        await _play(tab)
    elif tab.is_queued:
        await _follow(tab, tab.expect(await tab.send("POST", "/api/pvp/poll", _QUEUE)))


async def _follow(tab: Tab, ticket: Json) -> None:
    own = _QUEUE | {"ticket": ticket["ticket"]}
    if tab.dice.random() < _LEAVES:
        ticket = tab.expect(await tab.send("POST", "/api/pvp/cancel", own))
    elif ticket["status"] == "ready_check" and not ticket["accepted"]:
        ticket = tab.expect(await tab.send("POST", "/api/pvp/accept", own))
    tab.is_queued = ticket["status"] in ("queued", "ready_check")
    tab.match = {"match": ticket["match"]} if ticket["status"] == "matched" else None


async def _play(tab: Tab) -> None:
    """The match's seed decides everything, so that two tabs of one player say the same."""
    assert tab.match
    match, records, door = tab.match, tab.records, "match"
    fields = {"match": match["match"]}
    if "seed" in match:
        manner = Random(f"{match['seed']} {match['side']}").random()
        if manner < _VANISHES:
            tab.match = None
            return
        if not match["sent"]:
            door, fields = "turn", fields | {"number": 1, "data": {"side": match["side"]}}
        elif not match["report"]:
            score = Random(match["seed"]).choice((0, 0, 0.5, 1, 1))
            is_reversed = bool(match["side"]) != (manner > 1 - _LIES)
            door, fields = "report", fields | {"result": _RESULTS[1 - score if is_reversed else score]}

    def witness(reply: Reply) -> None:
        if settled := reply.body["settled"]:
            records.answered(match["match"], settled, Invariant.MATCHES)
            records.matches[match["match"]] = settled

    reply = await tab.send("POST", f"/api/pvp/{door}", fields, witness)
    tab.match = None if reply.outcome == "match_over" or tab.expect(reply)["settled"] else reply.body


async def attack(tab: Tab) -> None:
    """Half are played by hand, and some of those are left open."""
    lobby = tab.expect(await tab.send("POST", "/api/arena/enter", {}))
    if not (lobby["defence"] and lobby["opponents"]):
        return
    records, key = tab.records, tab.new_key()
    records.attacks.add(key)

    def witness(reply: Reply) -> None:
        fight = reply.body
        records.answered(key, fight["fight"], Invariant.MATCHES)
        records.fights.setdefault(fight["fight"], None)
        if fight["winner"]:
            outcome = fight["winner"] == "attacker", fight["rating"]
            records.answered(fight["fight"], outcome, Invariant.MATCHES)
            records.fights[fight["fight"]] = outcome

    offer, autoplay = tab.dice.choice(lobby["opponents"])["offer"], tab.dice.random() < 0.5
    fields = {"request_id": key, "offer": offer, "autoplay": autoplay}
    reply = await tab.send("POST", "/api/arena/attack", fields, witness)
    for number, action in enumerate(({"move": "attack"}, None), 1):
        if reply.status != 200 or reply.body["winner"] or tab.dice.random() < 0.1:
            break
        fields = {"fight": reply.body["fight"], "number": number, "action": action}
        reply = await tab.send("POST", "/api/arena/act", fields, witness)
    if reply.outcome not in ("offer_expired", "not_ready", "match_over"):
        tab.expect(reply)


async def note_week_rating(tab: Tab) -> None:
    """Just before the week turns."""
    record = tab.expect(await tab.send("GET", "/api/arena"))["record"]
    tab.records.week_rating = record["rating"] if record["games"] else None


async def audit(database_url: str, accounts: Sequence[Records]) -> dict[str, dict[str, int]]:
    """Returns the ratings of each ladder, by account."""
    ratings: dict[str, dict[str, int]] = {"duel": {}, "arena": {}}
    async with connected(database_url) as connection:
        for records in accounts:
            matches, fights, rated = [
                [dict(row) for row in await connection.fetch(sql, records.account_id)]
                for sql in (_MATCHES, _FIGHTS, _RATINGS)
            ]
            stored = {row["ladder"]: row for row in rated}
            check_rating(records, "duel", check_matches(records, matches), stored.get("duel"))
            check_rating(records, "arena", check_fights(records, fights), stored.get("arena"))
            for ladder, row in stored.items():
                ratings[ladder][records.account_id] = round(row["rating"])
        if seats := await connection.fetchval("SELECT count(*) FROM pvp_seats"):
            accounts[0].verdict.breach(Invariant.MATCHES, f"{seats} players are still seated")
    return ratings


def check_matches(records: Records, rows: Sequence[Row]) -> list[Game]:
    """Returns those that were rated."""
    games, stored = [], {}
    for row in rows:
        side, score = row["side"], row["score"]
        result = None if score is None else _RESULTS[1 - score if side else score]
        stored[row["id"]] = {"ending": row["ending"], "result": result, "rating_change": row["changes"][side]}
        if row["state"] != "ended":
            records.breach(Invariant.MATCHES, f"match {row['id']} never ended")
        elif not side:
            records.verdict.count("matches", row["ending"])
        if result:
            games.append(Game(result == "win", row["changes"][side]))
    for match, told in records.matches.items():
        if stored.get(match) != told:
            records.breach(
                Invariant.MATCHES, f"match {match} ended as {told}, and is now {stored.get(match)}"
            )
    return games


def check_fights(records: Records, rows: Sequence[Row]) -> list[Game]:
    stored = {row["id"]: (bool(row["won"]), row["rating_after"]) for row in rows}
    if len(rows) > len(records.attacks):
        records.breach(Invariant.MATCHES, f"{len(records.attacks)} attacks made {len(rows)} fights")
    for fight, told in records.fights.items():
        if fight not in stored or told not in (None, stored[fight]):
            records.breach(
                Invariant.MATCHES, f"fight {fight} ended as {told}, and is now {stored.get(fight)}"
            )
    records.verdict.count("shared", "arena fights", len(rows))
    return [Game(bool(row["won"]), row["rating_after"] - row["rating_before"]) for row in rows]


def check_rating(records: Records, ladder: str, games: Sequence[Game], row: Row | None) -> None:
    due = len(games), sum(each.is_won for each in games), _FIRST_RATING + sum(each.change for each in games)
    found = (row["games"], row["wins"], round(row["rating"])) if row else (0, 0, _FIRST_RATING)
    if found != due:
        records.breach(Invariant.MATCHES, f"the games, wins and rating in {ladder} are {found}, not {due}")
