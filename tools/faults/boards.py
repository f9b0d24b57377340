"""Scores, the recount of each board, and the prizes of the week that ended."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from decimal import Context, Decimal

from tools.faults import game
from tools.faults.clocks import monday_of
from tools.faults.game import Json
from tools.faults.records import Records, Score
from tools.faults.tab import Tab
from tools.faults.verdict import Invariant, Verdict
from tools.faults.wire import Reply

PRIZE_SOURCES = ("board", "arena")

_WEEK = timedelta(days=7)
_WEEKLY = [name for name, board in game.BOARDS.items() if board.get("period") == "week"]
_STARS = game.BOARDS["stars"]


def _average(amounts: list[int]) -> Decimal:
    total = _STARS["weight"] * Decimal(repr(_STARS["prior"])) + sum(amounts)
    return Context(prec=12).divide(total, _STARS["weight"] + len(amounts))


# What each board that counts facts makes of them.
_FOLDS: dict[str, Callable[[list[int]], Decimal | int]] = {
    "climbers": sum,
    "wins": sum,
    "points": sum,
    "record": max,
    "stars": _average,
}


async def score(tab: Tab) -> None:
    """The amounts are small, so that there are ties."""
    key, board, amount = tab.new_key(), tab.dice.choice(("points", "points", "record", "stars")), 1
    amount += tab.dice.randrange(1000 if board == "record" else 5)
    scored = Score(board, tab.clocks.servers_day(), amount)

    def witness(reply: Reply) -> None:
        tab.records.answered(key, reply.body["score"], Invariant.BOARDS)
        tab.records.scores[key] = [scored]

    reply = await tab.write("POST", f"/api/boards/{board}", {"request_id": key, "score": amount}, witness)
    await tab.is_done(reply)


async def audit(tabs: Sequence[Tab], ratings: Mapping[str, Mapping[str, int]], week: date) -> None:
    """`week` has ended. `ratings` has those of each ladder by account, which their own audits vouch for."""
    accounts, verdict = [tab.records for tab in tabs], tabs[0].records.verdict
    due: dict[tuple[str, date | None], Mapping[str, Decimal | int]] = {
        ("potions", None): {tab.records.account_id: tab.draft.data["potions"] for tab in tabs},
        ("duellists", None): ratings["duel"],
        ("champions", None): ratings["arena"],
    }
    for board in _FOLDS:
        for period in (week, week + _WEEK) if board in _WEEKLY else (None,):
            due[board, period] = recount(accounts, board, period)
    prizes: dict[str, dict[str, Json]] = {records.account_id: {} for records in accounts}
    for (board, period), scores in due.items():
        entries = await _entries(tabs[0], board, period)
        check_board(verdict, f"{board} of {period or 'all time'}", entries, scores)
        verdict.count("shared", "board entries", len(entries))
        for entry in entries if period == week else ():
            tiers = [each for each in game.BOARDS[board]["rewards"] if entry["rank"] <= each["top"]]
            if tiers and entry["account_id"] in prizes:
                prizes[entry["account_id"]][f"board:{board}:{week}/{week + _WEEK}"] = tiers[0]
    for records in accounts:
        if records.week_rating is not None:
            tiers = [each for each in game.ARENA_REWARDS if each["rating"] <= max(records.week_rating, 0)]
            prizes[records.account_id][f"arena:{week}"] = tiers[-1]
        check_prizes(records, prizes[records.account_id])


def recount(accounts: Iterable[Records], board: str, week: date | None) -> dict[str, Decimal | int]:
    found = {}
    for records in accounts:
        amounts = [
            each.amount
            for scores in records.scores.values()
            for each in scores
            if each.board == board and week in (None, monday_of(each.day))
        ]
        if amounts:
            found[records.account_id] = _FOLDS[board](amounts)
    return found


def check_board(verdict: Verdict, name: str, entries: list[Json], due: Mapping[str, Decimal | int]) -> None:
    shown = {entry["account_id"]: Decimal(entry["score"]) for entry in entries}
    for account in sorted(shown.keys() | due.keys()):
        if shown.get(account) != due.get(account):
            verdict.breach(
                Invariant.BOARDS, f"{name} shows {shown.get(account)} for {account}, not {due.get(account)}"
            )
    ranked = [(entry["rank"], Decimal(entry["score"])) for entry in entries]
    if ranked != list(enumerate(sorted(shown.values(), reverse=True), 1)):
        verdict.breach(Invariant.BOARDS, f"{name} is out of order, or has a player twice")


def check_prizes(records: Records, due: Mapping[str, Json]) -> None:
    """The audit of grants has shown that each was applied once, and is in the wallet."""
    paid = sorted(
        (grant["gid"], grant["currency"].get("gold"))
        for grant in records.grants.values()
        if grant["source"] in PRIZE_SOURCES
    )
    if paid != (owed := sorted((gid, prize["currency"]["gold"]) for gid, prize in due.items())):
        records.breach(Invariant.PRIZES, f"the prizes in gold are {paid}, and not {owed}")
    records.verdict.count("shared", "prizes", len(paid))


async def _entries(tab: Tab, board: str, period: date | None) -> list[Json]:
    """In small pages, so that there are several."""
    entries: list[Json] = []
    query = f"period={period or 'current'}"
    while True:
        page = tab.expect(await tab.send("GET", f"/api/boards/{board}?limit=7&{query}"))
        entries += page["entries"]
        if not page["next"]:
            return entries
        query = f"cursor={page['next']}"
