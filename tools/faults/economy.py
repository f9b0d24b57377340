"""A tab's actions in the economy. books.py audits them."""

from contextlib import suppress

import msgspec

from tools.faults import game
from tools.faults.game import Json
from tools.faults.network import Witness
from tools.faults.records import Write, digest_of, dismantle_id
from tools.faults.tab import Tab
from tools.faults.verdict import Invariant
from tools.faults.wire import Reply

_REVOCABLE = ("battle", "ops", "shop", "reward", "hatch", "breed", "starter")
# A revoke picks among this many of the latest grants, so that some are still pending.
_RECENT = 8


async def hatch(tab: Tab) -> None:
    """The egg stays in the bag until the grant is applied, so some are asked for again under a new key."""
    if eggs := _held(tab, "egg"):
        uid = tab.dice.choice(eggs)["uid"]
        tab.records.asked[f"hatch:{uid}"] = {"removes": [uid]}
        await _ask(tab, "hatch", {"request_id": tab.new_key(), "uid": uid}, "item_unavailable")


async def breed(tab: Tab) -> None:
    creatures, key = _held(tab, "creature"), tab.new_key()
    pair = tab.dice.sample(creatures, min(len(creatures), 2))
    if len(pair) == 2 and any(each["tier"] == 1 for each in pair):
        tab.records.asked[f"breed:{key}"] = {}
        fields = {"request_id": key, "parents": [each["uid"] for each in pair]}
        reply = await tab.write("POST", "/api/breed", fields, lambda _: tab.records.breedings.add(key))
        await tab.is_done(reply, "item_unavailable", "insufficient_funds")


async def collect(tab: Tab) -> None:
    if waiting := tab.expect(await tab.send("GET", "/api/breed"))["breedings"]:
        await _ask(tab, "breed/collect", {"id": waiting[0]["id"]}, "not_ready")


async def dismantle(tab: Tab) -> None:
    """The tab works out the save that must result, and the server's patch must lead to the same bytes."""
    await tab.save(whole=False)
    draft, records, held = tab.draft, tab.records, game.items_in(tab.draft.data)
    uids = [item["uid"] for item in tab.dice.sample(held, min(len(held), tab.dice.randint(1, 4)))]
    if not uids:
        return
    digest = digest_of(msgspec.json.encode(game.without(draft.data, uids)))
    name = dismantle_id(draft.base_ver + 1, digest)
    records.writes[name] = Write(
        name, draft.parent, draft.base_ver, digest, (), dict.fromkeys(uids, "dismantle")
    )

    def witness(reply: Reply) -> None:
        records.saved(name, reply.body["ver"])
        if reply.body["grant"]:
            records.granted(reply.body["grant"])

    fields = {"request_id": tab.new_key(), "base_ver": draft.base_ver, "uids": uids}
    reply = await tab.write_or_crash("/api/dismantle", fields, witness)
    if reply and reply.outcome == "version_conflict":
        records.breach(Invariant.PROGRESS, f"{name} got version_conflict: {reply.body['detail']}")
        await tab.reopen()
    elif reply and await tab.is_done(reply, "item_unavailable"):
        with suppress(LookupError):  # a patch that does not apply leaves other bytes too
            draft.follow(reply.body["patch"])
        tab.follow(draft.data, reply.body["ver"], name)
        if digest_of(msgspec.json.encode(draft.data)) != digest:
            records.breach(Invariant.SAVES, f"the patch of {name} does not remove just {uids}")
            await tab.reopen()


async def buy(tab: Tab) -> None:
    # Half go for the cheap stock, so that even a short run gets through it.
    offer = "relic" if tab.dice.random() < 0.5 else tab.dice.choice(list(game.OFFERS))
    key, count = tab.new_key(), tab.dice.choice((1, 1, 2))
    extra = {name: each * count for name, each in game.OFFERS[offer].get("extra", {}).items()}
    tab.records.asked[f"shop:{key}"] = {"extra": extra}
    tab.records.orders[f"shop:{key}"] = offer, count
    fields = {"request_id": key, "offer": offer, "count": count}
    before_any_save = () if tab.records.highest_ver else ("locked",)
    await _ask(tab, "shop/buy", fields, "sold_out", "insufficient_funds", *before_any_save)


async def spend(tab: Tab) -> None:
    key, currency, amount = tab.new_key(), tab.dice.choice(("gold", "gems")), tab.dice.randint(1, 60)
    tab.records.asked[f"spend:{key}"] = {"currency": {currency: -amount}, "extra": {"potions": 1}}
    fields = {"request_id": key, "currency": {currency: amount}, "extra": {"potions": 1}}
    await _ask(tab, "spend", fields, "insufficient_funds")


async def claim_reward(tab: Tab) -> None:
    key, name = tab.new_key(), tab.dice.choice(list(game.REWARDS))
    tab.records.asked[f"reward:{key}"] = {}
    tab.records.rewards[f"reward:{key}"] = name
    await _ask(tab, f"claim/{name}", {"request_id": key}, "not_ready", "already_claimed", "locked")


async def pay(tab: Tab) -> None:
    """A store may tell of one payment again much later, even after its refund."""
    records, known = tab.records, _grants_of(tab, "payment")
    gid = tab.dice.choice(known)["gid"] if known and tab.dice.random() < 0.3 else f"payment:{tab.new_key()}"
    content = records.asked.setdefault(gid, {"currency": {"gems": tab.dice.randint(20, 120)}})
    tab.expect(
        await tab.ops("payments", {"payment_id": gid.removeprefix("payment:")} | content, _granted(tab))
    )


async def refund(tab: Tab) -> None:
    if known := _grants_of(tab, "payment"):
        gid = tab.dice.choice(known)["gid"]
        witness = _noting(tab, tab.records.refunds, gid)
        tab.expect(await tab.ops("refunds", {"payment_id": gid.removeprefix("payment:")}, witness))


async def revoke(tab: Tab) -> None:
    if known := _grants_of(tab, *_REVOCABLE)[-_RECENT:]:
        key, seq = tab.new_key(), tab.dice.choice(known)["seq"]
        tab.expect(
            await tab.ops("revoke", {"request_id": key, "seq": seq}, _noting(tab, tab.records.revokes, key))
        )


async def _ask(tab: Tab, door: str, fields: Json, *refusals: str) -> None:
    """Ask for a grant. Half of them are applied at once, and the rest are left to a drain."""
    reply = await tab.write_or_crash(f"/api/{door}", fields, _granted(tab))
    if reply and await tab.is_done(reply, *refusals) and tab.dice.random() < 0.5:
        tab.draft.apply(reply.body["grant"])


def _granted(tab: Tab) -> Witness:
    return lambda reply: tab.records.granted(reply.body["grant"])


def _noting(tab: Tab, answers: dict[str, Json], key: str) -> Witness:
    def witness(reply: Reply) -> None:
        tab.records.answered(key, reply.body | {"replayed": None})
        answers.setdefault(key, reply.body)

    return witness


def _held(tab: Tab, lane: str) -> list[Json]:
    return [item for item in game.items_in(tab.draft.data) if item["lane"] == lane]


def _grants_of(tab: Tab, *sources: str) -> list[Json]:
    return [grant for grant in tab.records.grants.values() if grant["source"] in sources]
