"""One save, written in turn by servers whose [inventory] differs."""

from tests.core.inventory.games import ack, game, held, holding, offered, sell, tombs
from tests.support.client import ok


def test_with_no_inventory_a_save_is_not_searched(under):
    player = under(None).player()
    twice, _lost = holding(player, "oak-club", "rusty-sword")

    ok(player.save({"bag": [twice, twice, {"uid": "own"}], **ack(1)}))

    assert (player.pending(), tombs(player), player.flags()) == ([], {}, {})
    assert "own" not in held(player)


def test_the_first_write_under_an_inventory_looks_at_the_whole_save(under, authority):
    before = under(None).player()
    kept, lost, sold = holding(before, "oak-club", "rusty-sword", "oak-club")
    ok(before.save({"bag": [kept, sold], **ack(1)}, consume=sell(sold, reason="burn")))

    after = under(authority).player(before.device)
    ok(after.patch([]))

    assert held(after) == {kept["uid"]: 1}
    assert tombs(after) == {lost["uid"]: "missing", sold["uid"]: "burn"}
    assert offered(after) == [([sold["uid"]], [lost["uid"]] if authority == "server" else [])]


def test_counts_are_made_afresh_after_a_spell_with_no_inventory(under):
    player = under("mirror").player()
    ok(player.save({"bag": [{"uid": "a"}, {"uid": "b"}]}))
    ok(under(None).player(player.device).save({"bag": [{"uid": "b"}, {"uid": "b"}, {"uid": "c"}]}))

    player.open()
    ok(player.patch([]))

    assert (held(player), tombs(player)) == ({"b": 2, "c": 1}, {"a": "missing"})


def test_going_from_mirror_to_server_keeps_adopted_items_and_offers_missing_ones(under):
    before = under("mirror").player()
    [lost] = holding(before, "oak-club")
    ok(before.save({"bag": [{"uid": "old"}], **ack(1)}))

    after = under("server").player(before.device)
    ok(after.patch([{"op": "add", "path": "/bag/-", "value": {"uid": "new"}}]))

    assert (held(after), offered(after)) == ({"old": 1}, [(["new"], [lost["uid"]])])


def test_a_new_bag_is_searched_though_the_write_leaves_it_alone(under, serve):
    before = under("mirror").player()
    ok(before.save({"bag": [{"uid": "a"}], "vault": [{"uid": "b"}]}))

    after = serve(game("mirror", 'bags = ["/vault"]')).player(before.device)
    ok(after.patch([]))

    assert (held(after), tombs(after)) == ({"b": 1}, {"a": "missing"})
