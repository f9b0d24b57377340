"""Deals in tiles, and the audit of who holds each and who paid."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tools.faults import game
from tools.faults.game import Json
from tools.faults.records import Deal, Records
from tools.faults.tab import Tab
from tools.faults.verdict import Invariant
from tools.faults.wire import Reply

_REFUSALS = ("tile_unavailable", "price_rose", "insufficient_funds")


async def take_tiles(tab: Tab) -> None:
    """At the price that it has just seen, which another buyer may raise first."""
    await _own(tab)
    listed = tab.expect(await tab.send("GET", "/api/tiles"))["tiles"]
    wanted = tab.dice.sample(listed, tab.dice.choice((1, 1, 2)))
    tiles, most = [each["tile"] for each in wanted], sum(each["price"] for each in wanted)
    if tab.dice.random() < 0.3:
        fields = {"request_id": tab.new_key(), "tiles": tiles}
        reply = await tab.write("POST", "/api/tiles/reserve", fields, lambda _: None)
        if not await tab.is_done(reply, *_REFUSALS) or tab.dice.random() < 0.2:
            return
    deal = Deal(tuple(tiles), len(tiles) * game.TILES["floor"], most)
    await _deal(tab, "take", {"tiles": tiles, "max_price": most}, deal)


async def heat_tile(tab: Tab) -> None:
    if held := await _own(tab):
        amount = tab.dice.randint(1, 3)
        await _deal(tab, "heat", {"tile": tab.dice.choice(held), "amount": amount}, Deal((), amount, amount))


def check_charges(records: Records, ledger: list[Json]) -> None:
    """This also learns of the deals that no client heard of."""
    rows = [row for row in ledger if row["source"] == "tiles"]
    records.tile_charges = {row["gid"]: -row["amount"] for row in rows}
    if len(rows) != len(records.tile_charges):
        records.breach(Invariant.TILES, "a deal was charged twice")
    for gid, price in records.deal_prices.items():
        if (charged := records.tile_charges.get(gid)) != price:
            records.breach(Invariant.TILES, f"{gid} cost {price}, and was charged {charged}")
    for gid, charged in records.tile_charges.items():
        if not (deal := records.deals.get(gid)) or not deal.least <= charged <= deal.most:
            records.breach(Invariant.TILES, f"{gid} was charged {charged}, which nobody agreed to")


async def audit(tabs: Sequence[Tab]) -> None:
    """It follows `check_charges`."""
    held = {tab.records.account_id: await _own(tab) for tab in tabs}
    check_holders([tab.records for tab in tabs], held)


def check_holders(accounts: Sequence[Records], held: Mapping[str, list[int]]) -> None:
    """A player has lost each tile that they paid for, to one who paid in turn, unless they hold it still."""
    verdict = accounts[0].verdict
    for tile, holders in Counter(tile for tiles in held.values() for tile in tiles).items():
        if holders > 1:
            verdict.breach(Invariant.TILES, f"tile {tile} has {holders} holders")
    for records in accounts:
        bought = Counter(
            tile for gid in records.tile_charges if gid in records.deals for tile in records.deals[gid].takes
        )
        had = Counter(held[records.account_id]) + Counter(loss["tile"] for loss in records.losses.values())
        for tile in sorted(bought.keys() | had.keys()):
            if bought[tile] != had[tile]:
                records.breach(
                    Invariant.TILES, f"tile {tile} was paid for {bought[tile]} times, and had {had[tile]}"
                )
        verdict.count("shared", "tiles taken", bought.total())


async def _own(tab: Tab) -> list[int]:
    """It notes the losses, of which the server keeps only the latest."""
    losses = tab.records.losses
    own = tab.expect(await tab.send("GET", f"/api/tiles/mine?after={max(losses, default=0)}"))
    losses.update((loss["id"], loss) for loss in own["lost"])
    return [each["tile"] for each in own["held"]]


async def _deal(tab: Tab, door: str, fields: Json, deal: Deal) -> None:
    records, key = tab.records, tab.new_key()
    records.deals[f"tiles:{key}"] = deal

    def witness(reply: Reply) -> None:
        records.answered(key, reply.body["price"], Invariant.TILES)
        records.deal_prices[f"tiles:{key}"] = reply.body["price"]

    if reply := await tab.write_or_crash(f"/api/tiles/{door}", fields | {"request_id": key}, witness):
        await tab.is_done(reply, *_REFUSALS)
