"""What every door of the economy does with a key and an epoch."""

import pytest

from tests.core.inventory.games import holding, uids
from tests.features.economy.play import post
from tests.support.client import ok, refused

# A request, and one with other content.
DOORS = {
    "buy": lambda _: [("shop/buy", {"offer": "club", "count": count}) for count in (1, 2)],
    "spend": lambda _: [("spend", {"currency": {"gold": 1}, "extra": {"n": n}}) for n in (1, 2)],
    "claim": lambda _: [("claim/once", {}), ("claim/day", {})],
    "hatch": lambda held: [("hatch", {"uid": uid}) for uid in held[:2]],
    "breed": lambda held: [("breed", {"parents": pair}) for pair in (held[2:], held[:2])],
    "dismantle": lambda held: [("dismantle", {"base_ver": 1, "uids": [uid]}) for uid in held[:2]],
}


@pytest.mark.parametrize("door", DOORS)
def test_a_stale_tab_is_refused_but_a_repeat_is_answered(player, door):
    held = uids(holding(player, "nest-egg", "nest-egg", "cellar-rat", "ember-newt"))
    player.gift(currency={"gold": 100})
    (route, body), (other_route, other_body) = DOORS[door](held)

    assert refused(post(player, route, **body, request_id="r", epoch="old"), 409, "stale_epoch")["current"]
    first = ok(post(player, route, **body, request_id="r"))
    after = player.wallet(), player.pending()
    player.api.player(player.device)

    assert not first["replayed"]
    assert ok(post(player, route, **body, request_id="r")) == first | {"replayed": True}
    refused(post(player, other_route, **other_body, request_id="r"), 422, "key_reused")
    assert (player.wallet(), player.pending()) == after
