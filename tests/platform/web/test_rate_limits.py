from tests.support.client import key, ok, refused


def test_an_account_gets_a_burst_and_then_its_rate(serve):
    api = serve("[limits]\nrequests_per_second = 2")
    player, other = api.player(), api.player()
    for _ in range(9):
        player.get("/api/me")
    answer = player.save({}, write_id="w")
    refused(answer, 429, "rate_limited")
    other.get("/api/me")
    assert player.flags() == {"rate_limited": 1}

    api.clock.advance(seconds=int(answer.headers["retry-after"]))
    assert not ok(player.save({}, write_id="w"))["replayed"]
    player.get("/api/me")
    refused(player.request("GET", "/api/me"), 429, "rate_limited")


def test_logins_are_limited_by_address(serve):
    api = serve("[limits]\nlogins_per_minute = 3")
    players = [api.player() for _ in range(3)]
    answer = api.http.post("/api/auth/device", json={"device_id": key()})
    refused(answer, 429, "rate_limited")
    assert answer.headers["retry-after"] == "20"
    ok(players[0].save({}))
    api.clock.advance(seconds=20)
    api.player()
