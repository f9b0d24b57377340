"""What must hold after every step. Each takes the model, and a player through whom to look at the server."""

from grantlane.core.facade import queries
from grantlane.core.facade.parts import Fetched
from grantlane.core.facade.replay import Replay
from grantlane.core.facade.snapshot import Snapshot
from tests.core.wallet.books import audit
from tests.machine import saves


def no_acknowledged_save_is_lost(model, player):
    stored = player.get("/api/save")
    assert (stored["ver"], stored["data"]) == (model.ver, model.data)


def pending_is_what_the_stored_save_has_not_acked(model, player):
    def alive(items):
        return [item for item in items if item["uid"] not in model.dead]

    grants = [model.grants[seq] for seq in model.pending()]
    assert player.pending() == [grant | {"items": alive(grant["items"])} for grant in grants]


def each_live_minted_uid_is_held_once_or_pending(model, player):
    """In `mirror` it may have a tomb instead. A client that ignored three corrections is on its own."""
    copies, on_the_way = saves.copies(model.data), model.on_the_way()
    for uid in model.minted.keys() - model.dead - model.lapsed():
        if not (model.is_given_up(uid) or model.is_being_corrected(uid)):
            assert copies[uid] == 1 or (not copies[uid] and (uid in on_the_way or not model.is_server))


def the_item_table_agrees_with_the_save(model, player):
    table, copies = player.inventory(), saves.copies(model.data)
    held = {uid: count for uid, count in copies.items() if uid in model.live}
    assert {row["uid"]: row["copies"] for row in table["rows"]} == held
    assert {tomb["uid"] for tomb in table["tombs"] if tomb["dead"]} == model.dead
    missing, gone = {tomb["uid"] for tomb in table["tombs"] if not tomb["dead"]}, model.live - held.keys()
    assert gone - model.on_the_way() <= missing <= gone


def a_revoked_or_expired_item_never_comes_back(model, player):
    """A client may still hold a revoked one, or put it back. It is then told to remove it."""
    closed = model.uids_of(model.revoked) | model.lapsed()
    assert not closed & {item["uid"] for grant in player.pending() for item in grant["items"]}
    for uid in closed & saves.copies(model.data).keys():
        assert model.is_being_corrected(uid) or model.is_given_up(uid)


def an_egg_gives_exactly_one_creature(model, player):
    sql = "SELECT item::jsonb #>> '{origin,egg}' FROM items WHERE account_id = $1"
    eggs = [egg for (egg,) in player.api.sql(sql, player.account) if egg]
    hatches = [grant for grant in model.grants.values() if grant["source"] == "hatch"]
    assert sorted(eggs) == sorted({uid for grant in hatches for uid in grant["removes"]})


def the_wallet_counts_each_credit_and_charge_once(model, player):
    assert {name: amount for name, amount in player.wallet().items() if amount} == +model.wallet


def the_ledger_sums_to_the_balance(model, player):
    audit(player)


def parts_equal_the_monolith(model, player):
    """The save is joined from its base and the journal alone, and from its parts and the journal alone."""

    def read(query, argument, *columns):
        statement = f"SELECT {', '.join(columns)} FROM ({query.sql}) whole"
        [values] = player.api.sql(statement, player.account, player.realm, argument)
        return dict(zip(columns, values, strict=True))

    row, replay = read(queries.READ, 0, "in_step", "checksum", "entries"), Replay(Snapshot(), {})
    for sealed in row["entries"]:
        replay.add(sealed)
    pieces = replay.snapshot(row["checksum"]).pieces()
    shelved = read(queries.READ_BY_PARTS, 2**31 - 1, "entries", "names", "frames", "digests")
    assert row["in_step"] and bool(pieces) == bool(shelved["names"]) == (model.data is not None)
    fetched = Fetched(shelved)
    for name in {*pieces, *(shelved["names"] or ())}:
        assert fetched.piece(name) == pieces.get(name, b"")
    # A part that is lost gets rebuilt, which only its flag shows.
    assert not [kind for kind in player.flags() if not kind.startswith(EXPECTED_FLAGS)]


EXPECTED_FLAGS = (
    "item_",
    "claim_ignored",
    "corrections_spent",
    "battle_lost",
    "stale_epoch",
    "insufficient_funds",
    "version_conflict",
    "sold_out",
    "locked",
    "not_ready",
    "not_found",
    "already_claimed",
    "refund_shortfall",
)

ALL = (
    no_acknowledged_save_is_lost,
    pending_is_what_the_stored_save_has_not_acked,
    each_live_minted_uid_is_held_once_or_pending,
    the_item_table_agrees_with_the_save,
    a_revoked_or_expired_item_never_comes_back,
    an_egg_gives_exactly_one_creature,
    the_wallet_counts_each_credit_and_charge_once,
    the_ledger_sums_to_the_balance,
    parts_equal_the_monolith,
)
