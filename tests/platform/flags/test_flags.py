from functools import partial

from tests.support.client import ok, refused, together


def test_one_row_for_an_account_kind_and_minute_across_servers(serve):
    first = serve("")
    second = serve("", clock=first.clock)
    player, other = first.player(), first.player()
    twin = second.player(player.device, "second", opened=False)

    for minutes in (1, 2):
        together(*[partial(each.save, {}, epoch="old") for each in (player, twin, other) * 3])
        first.clock.advance(seconds=59)
        refused(twin.save({}), 409, "stale_epoch")
        assert player.flags() == other.flags() == {"stale_epoch": minutes}
        first.clock.advance(seconds=1)


def test_a_flag_outlives_the_transaction_that_was_refused(player):
    refused(player.save({"grantAck": {"through": 3}}), 422, "bad_ack")
    [flag] = ok(player.ops("flags"))["flags"]
    assert (flag["account_id"], flag["realm"], flag["kind"]) == (player.account, "main", "bad_ack")
    assert "acks grant 3" in flag["note"]


def test_a_storm_of_refusals_writes_one_flag_and_one_copy(tower, player):
    ok(player.save({"maxFloor": 2}))
    row = "SELECT xmin::text FROM saves WHERE account_id = $1", player.account
    before = tower.sql(*row)
    together(*[lambda: [refused(player.save({}), 409, "regression") for _ in range(10)]] * 4)
    assert player.flags() == {"regression": 1}
    assert [each["why"] for each in player.history()] == ["refused", "timed"]
    assert tower.sql(*row) == before


def test_flags_are_listed_newest_first_and_can_be_narrowed(tower, player):
    player.save([])
    tower.clock.advance(days=2)
    player.save({}, base_ver=1)

    def kinds(**query):
        return [flag["kind"] for flag in ok(player.ops("flags", **query))["flags"]]

    assert kinds() == ["version_conflict", "bad_request"]
    assert kinds(limit=1) == kinds(days=1) == ["version_conflict"]
    assert kinds(kind="bad_request") == ["bad_request"]
    assert player.account in [flag["account_id"] for flag in ok(tower.ops("flags", days=1))["flags"]]
