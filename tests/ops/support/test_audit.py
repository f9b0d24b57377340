from tests.support.client import key, ok, refused, together


def entries(player, **params):
    return ok(player.ops("audit", **params))["entries"]


def test_a_write_is_logged_and_its_replay_a_refusal_and_a_read_are_not(tower, player):
    body = {"gid": "ticket-1", "currency": {"token": 5}}
    together(*[lambda: ok(player.ops("grants", body))] * 3)
    refused(player.ops("grants", {"gid": key(), "currency": {"gold": -1}}), 409, "insufficient_funds")
    ok(player.ops("inv"))
    ok(tower.ops("find", {"by": "device", "value": player.device}))
    [entry] = entries(player)
    assert ok(tower.ops("audit", limit=1))["entries"] == [entry]
    assert entry == {
        "id": entry["id"],
        "at": tower.clock.now.isoformat().replace("+00:00", "Z"),
        "actor": "root",
        "address": "127.0.0.1",
        "door": "POST /api/ops/grants",
        "account_id": player.account,
        "realm": "main",
        "content": body | {"items": [], "extra": None},
        "name": None,
        "outcome": {"seq": 1, "items": {}},
    }


def test_a_write_that_cannot_be_logged_is_undone(serve, own_database_url):
    api = serve(url=own_database_url)
    player = api.player()
    api.sql("ALTER TABLE audit_log ADD CHECK (false)")
    refused(player.ops("grants", {"gid": key(), "currency": {"gold": 5}}), 500, "internal")
    assert (player.wallet(), player.pending()) == ({}, [])


def test_writes_of_one_instant_all_land_and_are_paged(tower):
    players = [tower.player() for _ in range(4)]
    together(*[lambda each=each: [each.gift(gid=str(n)) for n in range(3)] for each in players])
    for player in players:
        first = ok(player.ops("audit", limit=2))
        second = ok(player.ops("audit", limit=2, before=first["entries"][-1]["id"]))
        assert [each["content"]["gid"] for each in first["entries"] + second["entries"]] == ["2", "1", "0"]
        assert (first["more"], second["more"]) == (True, False)


def test_a_save_and_a_long_field_are_logged_by_their_size(player):
    ok(player.ops("restore", {"request_id": "r", "data": {"diary": "private"}}))
    player.gift(extra={"letter": "x" * 5000})
    gift, restore = entries(player)
    assert restore["content"] == {"request_id": "r", "data": "(19 bytes)"}
    assert gift["content"]["extra"] == "(5013 bytes)"


def test_a_ban_or_its_lifting_is_refused_if_support_has_acted_since_the_row_that_it_has_seen(tower, player):
    ok(player.ops("ban", {"reason": "Fraud", "seen": 0}))
    for door, body in (("ban", {"reason": "Rude", "until": "2999-01-01T00:00:00Z"}), ("unban", {})):
        refused(player.ops(door, body | {"seen": 0}), 409, "version_conflict")
        assert refused(player.request("GET", "/api/save"), 403, "banned")["reason"] == "Fraud"
    [row] = ok(tower.ops("audit", account=player.account))["entries"]
    ok(tower.player().ops("ban", {"reason": "Another player"}))
    lifts = together(*[lambda: player.ops("unban", {"seen": row["id"]})] * 4)
    assert sorted(each.status_code for each in lifts) == [200, 409, 409, 409]
    assert ok(player.ops("player"))["ban"] is None
