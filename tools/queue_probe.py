"""Players queue, cancel, dodge and vanish across two servers. Nobody may be matched twice, or left hanging."""

import argparse
import asyncio
import sys
import time
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from random import Random
from typing import Any

import asyncpg

from tools.bench.http import Connection
from tools.bench.rig import rig
from tools.probes.checks import Checks

_QUEUES = ("one", "two")
_WAIT_SECONDS = 4
_WAITS = "".join(f"{wait}_seconds = {_WAIT_SECONDS}\n" for wait in ("lease", "ready", "silence"))
GAME = "".join(f"[pvp.{name}]\nband = 1000\npenalty_seconds = 0\n{_WAITS}" for name in _QUEUES)
_POLL_SECONDS = 1
# Longer than a ready check, a lease and a silence, one after the other.
_SETTLE_SECONDS = 30

Json = dict[str, Any]


@dataclass
class Player:
    """Each request goes to either server."""

    ports: list[int]
    dice: Random
    token: str = ""
    account: str = ""
    # What it was told: each ticket's last status, and each match's outcome.
    tickets: dict[str, Json] = field(default_factory=dict)
    outcomes: dict[str, Json] = field(default_factory=dict)
    taps: list[set[str]] = field(default_factory=list)

    async def ask(self, path: str, **body: object) -> Json:
        """A refusal ends the probe."""
        with closing(Connection(self.dice.choice(self.ports), self.token)) as connection:
            found: Json = await connection.post(f"/api/{path}", body)
        if "status" in found and "ticket" in found:
            self.tickets[found["ticket"]] = found
        return found

    async def play(self, rounds: int) -> None:
        login = await self.ask("auth/device", device_id=self.dice.randbytes(16).hex())
        self.token, self.account = login["token"], login["account_id"]
        for _ in range(rounds):
            await asyncio.sleep(self.dice.random())
            queues = self.dice.sample(_QUEUES, 2 if self.dice.random() < 0.25 else 1)
            if not all(await asyncio.gather(*map(self._queue, queues))):
                return

    async def _queue(self, queue: str) -> bool:
        """False if the player has vanished."""
        joins = [self.ask("pvp/join", queue=queue, request_id=self.dice.randbytes(8).hex()) for _ in range(2)]
        started = time.monotonic()
        first, ticket = await asyncio.gather(*joins)
        # If they took longer, the first ticket may rightly have run out before the second join.
        in_time = time.monotonic() - started < _WAIT_SECONDS
        if in_time and {first["status"], ticket["status"]} <= {"queued", "ready_check"}:
            self.taps.append({first["ticket"], ticket["ticket"]})
        for _ in range(6):
            if ticket["status"] not in ("queued", "ready_check"):
                break
            if (whim := self.dice.random()) < 0.05:
                return False
            door = "cancel" if whim < 0.15 else "accept" if ticket["status"] == "ready_check" else "poll"
            await asyncio.sleep(
                _POLL_SECONDS * self.dice.random() * (1 + (door == "poll" or ticket["accepted"]))
            )
            ticket = await self.ask(f"pvp/{door}", queue=queue, ticket=ticket["ticket"])
        else:
            ticket = await self.ask("pvp/cancel", queue=queue, ticket=ticket["ticket"])
        return await self._match(ticket["match"]) if ticket["status"] == "matched" else True

    async def _match(self, match: str) -> bool:
        if self.dice.random() < 0.1:
            return False
        seen = await self.ask("pvp/match", match=match)
        honest = "win" if seen["side"] == 0 or self.dice.random() < 0.1 else "loss"
        seen = await self.ask("pvp/report", match=match, result=honest)
        while not seen["settled"]:
            await asyncio.sleep(_POLL_SECONDS)
            seen = await self.ask("pvp/match", match=match)
        self.outcomes[match] = seen["settled"]
        return True


# The database itself notes when each match begins and ends, in the order of its commits' locks.
_WITNESS = """
    CREATE TABLE witnessed (n bigserial, match uuid, players uuid[], ended boolean);
    CREATE FUNCTION witness() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO witnessed (match, players, ended) VALUES (NEW.id, NEW.players, NEW.state = 'ended');
        RETURN NULL;
    END $$;
    CREATE TRIGGER witness AFTER INSERT OR UPDATE ON pvp_matches FOR EACH ROW EXECUTE FUNCTION witness()
"""
_HANGING = """
    SELECT (SELECT count(*) FROM pvp_tickets WHERE status IN ('queued', 'ready_check', 'matched'))
        + (SELECT count(*) FROM pvp_seats) + (SELECT count(*) FROM pvp_matches WHERE state <> 'ended')
"""


async def run(url: str, ports: list[int], options: argparse.Namespace, check: Checks) -> None:
    database = await asyncpg.connect(url)
    await database.execute(_WITNESS)
    players = [Player(ports, Random(f"{options.seed} {number}")) for number in range(options.players)]
    await asyncio.gather(*(player.play(options.rounds) for player in players))
    # From here on nobody asks anything, so only the servers' wake-ups can clear up.
    deadline = time.monotonic() + _SETTLE_SECONDS
    while await database.fetchval(_HANGING) and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.2)
    check.equal("no ticket, seat or match is left hanging", await database.fetchval(_HANGING), 0)
    await _audit(database, players, check)
    await database.close()


async def _audit(database: Any, players: list[Player], check: Checks) -> None:
    matches = {str(row["id"]): row for row in await database.fetch("SELECT * FROM pvp_matches")}
    print(f"  endings: {dict(Counter(row['ending'] for row in matches.values()))}")
    check.that(
        "matches were played", any(row["ending"] == "agreed" for row in matches.values()), "none was agreed"
    )
    open_matches: dict[object, set[object]] = defaultdict(set)
    doubled = set()
    for _, match, accounts, ended in await database.fetch("SELECT * FROM witnessed ORDER BY n"):
        for account in accounts:
            (open_matches[account].discard if ended else open_matches[account].add)(match)
            doubled |= {account} if len(open_matches[account]) > 1 else set()
    check.equal("nobody was in two matches at once", doubled, set())
    check.equal(
        "nobody met themselves", [key for key, row in matches.items() if len(set(row["players"])) < 2], []
    )
    check.equal("a double tap made one ticket", {len(tap) for each in players for tap in each.taps}, {1})
    told = [
        (each.account, ticket["match"])
        for each in players
        for ticket in each.tickets.values()
        if ticket["match"]
    ]
    unshared = [
        match
        for account, match in told
        if not all(matches[match]["accepted"]) or account not in map(str, matches[match]["players"])
    ]
    check.equal("whoever was told of a match was in it, and both had accepted", unshared, [])
    results: dict[str, list[str | None]] = defaultdict(list)
    for player in players:
        for match, outcome in player.outcomes.items():
            results[match].append(outcome["result"])
    unlike = [
        each for each in results.values() if len(each) == 2 and set(each) not in ({None}, {"win", "loss"})
    ]
    check.equal("both players saw one outcome", unlike, [])
    rated = sum(row["score"] is not None for row in matches.values())
    check.equal(
        "each result was rated once", await database.fetchval("SELECT sum(games) FROM ratings"), 2 * rated
    )


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="./dev queues", description=__doc__)
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3, help="how often each player queues")
    parser.add_argument("--seed", type=int, default=1)
    options, check = parser.parse_args(arguments), Checks()
    with rig() as site, site.serving(GAME) as first, site.serving(GAME) as second:
        asyncio.run(run(site.url, [first.port, second.port], options, check))
    print(f"queues {check.passed}/{check.total}")
    return int(check.passed < check.total)


if __name__ == "__main__":
    sys.exit(main())
