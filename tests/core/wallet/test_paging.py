from tests.support.client import ok, refused


def test_pages_neither_skip_nor_repeat_while_entries_arrive(player):
    for amount in range(1, 5):
        player.gift(currency={"gold": amount})
    first = player.get("/api/wallet/ledger", limit=2)
    player.gift(currency={"gold": 5})
    second = player.get("/api/wallet/ledger", limit=2, before=first["entries"][-1]["entry"])

    assert (first["more"], second["more"]) == (True, False)
    entries = [*first["entries"], *second["entries"]]
    assert [(each["amount"], each["balance"]) for each in entries] == [(4, 10), (3, 6), (2, 3), (1, 1)]
    refused(player.request("GET", "/api/wallet/ledger", limit=1001), 400, "bad_request")


def test_a_realm_sees_its_own_entries_and_the_account_wide_ones_as_ops_do(under):
    player = under(None).player()
    player.gift(currency={"gold": 1}, gid="here")
    player.api.player(player.device, "second").gift(currency={"gold": 2, "gems": 3}, gid="there")

    page = player.get("/api/wallet/ledger")

    assert [(each["currency"], each["source"], each["gid"]) for each in page["entries"]] == [
        ("gems", "ops", "there"),
        ("gold", "ops", "here"),
    ]
    assert ok(player.ops("ledger")) == page
    assert player.get("/api/wallet/ledger", currency="gold")["entries"] == page["entries"][1:]
