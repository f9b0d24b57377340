"""The note of which grants can be pending never hides one that is."""

from random import Random

import pytest

from grantlane.core.grants import pending
from tests.core.inventory.games import ack, reset
from tests.support.client import key, ok


@pytest.fixture(autouse=True)
def always_sifting(monkeypatch):
    monkeypatch.setattr(pending, "_SLACK", 0)


def seqs(player, **params):
    return [each["seq"] for each in player.get("/api/grants/pending", **params)["grants"]]


def sifted_through(player):
    sql = "SELECT sifted_through FROM saves WHERE account_id = $1 AND sifted_at IS NOT NULL"
    return next(iter(player.api.sql(sql, player.account)), [None])[0]


@pytest.mark.parametrize("seed", range(4))
def test_polls_and_counts_equal_a_model_whatever_happens(serve, seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(pending, "MOST_COUNTED", 3)
    dice, player = Random(seed), serve("").player()
    clock, expiry, revoked, acked, closed = player.api.clock, {}, set(), set(), 0

    def waiting():
        return [
            seq
            for seq, at in expiry.items()
            if seq > closed and seq not in revoked | acked and (at is None or at > clock.now.timestamp())
        ]

    for _ in range(70):
        step = dice.choices(["mint", "revoke", "ack", "time", "reset"], [8, 2, 6, 4, 0.3])[0]
        if step == "mint" or not expiry:
            seconds = dice.choice([None, 10, 50])
            expiry[player.gift(expires_in=seconds)["seq"]] = seconds and clock.now.timestamp() + seconds
        elif step == "revoke":
            revoked.add(ok(player.ops("revoke", {"request_id": key(), "seq": dice.choice([*expiry])}))["seq"])
        elif step == "ack":
            through = dice.choice([0, 0, dice.choice([*expiry])])
            also = [seq for seq in expiry if dice.random() < 0.4]
            for seq in set(waiting()) & {*range(through + 1), *also}:
                expiry[seq] = None
            acked = {*range(through + 1), *also}
            assert ok(player.save(ack(through, *also)))["pending"] == len(waiting())
        elif step == "time":
            clock.advance(seconds=dice.choice([20, 40, -30]))
        else:
            reset(player)
            acked, closed = set(), max(expiry)
        after = dice.choice([0, 0, dice.choice([*expiry])])
        assert seqs(player, after=after) == [seq for seq in waiting() if seq > after]
    assert player.api.sql("SELECT FROM saves WHERE account_id = $1 AND sifted_through > 0", player.account)


def test_an_expired_grant_whose_item_turns_up_is_pending_again(tracked):
    items = tracked.gift("oak-club", expires_in=5)["items"]
    tracked.api.clock.advance(seconds=5)
    assert (seqs(tracked), sifted_through(tracked)) == ([], 1)
    assert ok(tracked.save({"bag": items}))["pending"] == 1
    assert seqs(tracked) == [1]


def test_a_note_from_before_a_save_is_not_stored(player, monkeypatch):
    player.gift(), player.gift()
    ok(player.save(ack(0, 2)))
    stale = pending.Query(
        pending.SIFT.sql.replace("SELECT ver, checksum, ARRAY", "SELECT ver - 1, checksum, ARRAY")
    )
    monkeypatch.setattr(pending, "SIFT", stale)
    assert (seqs(player), sifted_through(player)) == ([1], None)
