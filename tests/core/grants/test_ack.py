import pytest

from tests.core.inventory.games import ack, holding, sell
from tests.support.client import ok, refused


@pytest.mark.parametrize("ahead", [ack(2), ack(0, 2), ack(1, 2**53 - 1)])
def test_an_ack_above_the_last_seq_is_refused_and_changes_nothing(anyone, ahead):
    [item] = holding(anyone, "oak-club")
    before = anyone.data()

    assert refused(anyone.save(ahead, consume=sell(item)), 422, "bad_ack")["last_seq"] == 1
    replace = {"op": "replace", "path": "/grantAck", "value": ahead["grantAck"]}
    refused(anyone.patch([replace]), 422, "bad_ack")

    assert (anyone.data(), anyone.wallet(), anyone.inventory()["tombs"]) == (before, {}, [])


def test_a_save_cannot_ack_the_grant_that_it_causes(under):
    refused(under("server").player().save({"bag": [{"uid": "own"}], **ack(1)}), 422, "bad_ack")


@pytest.mark.parametrize(
    "written",
    [b"1", b'"1"', b'{"thru":1}', b'{"also":1}', b'{"also":[null]}']
    + [b'{"through":%b}' % value for value in (b"-1", b"0.5", b"true", b'"1"', b"1e999", b"9" * 30)],
)
def test_a_misshapen_ack_is_refused(player, written):
    player.gift()
    refused(player.save(b'{"grantAck":%b}' % written), 422, "bad_ack")


@pytest.mark.parametrize(
    ("written", "left"),
    [(b"null", 3), (b"{}", 3), (b'{"through":2.0}', 1), (b'{"through":1,"also":[3,1,3]}', 1)],
)
def test_other_spellings_are_read(player, written, left):
    for _ in range(3):
        player.gift()
    assert ok(player.save(b'{"grantAck":%b}' % written))["pending"] == left == len(player.pending())


def test_the_game_says_where_the_ack_is(serve):
    player = serve('[save]\nack = "/meta/seen"').player()
    player.gift()

    assert ok(player.save({"meta": {}, **ack(9)}))["pending"] == 1
    assert ok(player.patch([{"op": "add", "path": "/meta/seen", "value": {"through": 1}}]))["pending"] == 0
