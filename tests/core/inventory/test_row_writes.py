"""Item rows are written only when an item arrives or leaves. `xmin` is the transaction that last wrote one."""

from tests.core.inventory.games import ack, holding
from tests.support.client import ok


def versions(player):
    return dict(player.api.sql("SELECT uid, xmin::text FROM items WHERE account_id = $1", player.account))


def test_editing_moving_and_acking_write_no_row(tracked):
    first, second = holding(tracked, "oak-club", "rusty-sword")
    tracked.gift(currency={"gold": 1})
    before = versions(tracked)

    ok(tracked.patch([{"op": "add", "path": "/bag/0/level", "value": 2}]))
    ok(tracked.save({"bag": [second], "worn": {"hand": first}, **ack(0)}))
    ok(tracked.save({"bag": [second, first], **ack(2)}))

    assert len(before) == 2 and versions(tracked) == before


def test_only_the_rows_of_what_came_and_went_are_written(tracked):
    stays, leaves = holding(tracked, "oak-club", "rusty-sword")
    [arrives] = tracked.gift("oak-club")["items"]
    before = versions(tracked)

    ok(tracked.save({"bag": [arrives, stays], **ack(2)}))

    written = {uid for uid, version in versions(tracked).items() if version != before[uid]}
    assert written == {leaves["uid"], arrives["uid"]}
