"""What players and support did before the upgrade. Each story leaves its realms in `past.realms`."""

from grantlane.db.tables import metadata

from tests.support.client import Player, compact, key, noise, ok, put, refused

SPELLING = (
    r'{"heroName":"\ud83d","z":1.50,"big":1E+400,"zero":-0.0,"tiny":1e-07,"long":123456789012345678901234567890,'
    r'"text":"\u0000\udc00\/\u00e9é🐉\ud83d\udc09\\u0041","\udfff":[0.10,2e0],"a\/b~":{"":null}}'
).encode()
REPEATED = b'{"twice":1,"inner":{"k":1,"j":2,"k":3},"twice":2,"last":true}'


class Witness(Player):
    """Remembers the last save that landed, with its answer."""

    last_write = None

    def _follow(self, response):
        if response.status_code == 200:
            self.last_write = (response.request.method, response.request.content, response.json())
        return super()._follow(response)


class Past:
    def __init__(self, api, site):
        self.api, self.site, self.realms = api, site, {}
        # Other requests that have a key: (realm, path, body, answer).
        self.requests = []

    def player(self, name, device=None, realm="main"):
        self.realms[name] = player = Witness(self.api, device or key(), realm)
        player.open()
        return player

    def post(self, name, path, **body):
        player = self.realms[name]
        door = path.removeprefix("/api/ops/")
        answer = ok(player.request("POST", path, body) if door == path else player.ops(door, body))
        self.requests.append((name, path, body, answer))
        return answer

    def later(self):
        """By enough for the next save to keep a timed copy."""
        self.api.clock.advance(minutes=11)


def world(seed, regions):
    """About 9 KB a region."""
    return {
        f"region{n}": {"visits": 0, "log": [noise(f"{seed} {n} {line}", 200) for line in range(45)]}
        for n in range(regions)
    }


def restored(past):
    """Its `ver` is above 2^32, and it has a `lost` range."""
    player = past.player("restored")
    ok(player.save({"heroName": "Phoenix"}))
    past.site.back_up()
    for name, table in metadata.tables.items():
        if "account_id" in table.c:
            past.api.sql(f"DELETE FROM {name} WHERE account_id = $1", player.account)
    assert past.site.restore(player) == 0
    assert player.open()["lost"] and player.ver > 2**32
    ok(player.patch(put("/risen", True)))


def small(past):
    player = past.player("small, saved whole")
    ok(player.save({"heroName": "Ash", "n": 1}))
    ok(player.save(b'{ "heroName": "Ash",\n  "n": 2 }', schema=3))
    player = past.player("small, patched")
    ok(player.save({"heroName": "Åsa 勇者", "list": [1, 2]}))
    ok(player.patch(put("/list/-", 3)))
    for name in ("small, saved whole", "small, patched"):
        assert ok(past.realms[name].ops("parts"))["base_bytes"] == 0


def large(past):
    player, data = past.player("large, saved whole"), world(1, 20)
    ok(player.save(data))
    assert ok(player.ops("parts"))["base_bytes"] > 50_000
    data["region7"]["visits"] = 1
    ok(player.save(data))
    player = past.player("large, patched")
    ok(player.save(world(2, 20)))
    past.later()
    for n in (3, 11, 3):
        ok(player.patch(put(f"/region{n}/visits", player.ver)))
    ok(player.patch([{"op": "remove", "path": "/region5"}]))
    for name in ("large, saved whole", "large, patched"):
        parts = ok(past.realms[name].ops("parts"))
        assert parts["base_bytes"] > 50_000 and parts["overlay_bytes"] > 1000


def odd(past):
    padded = b'%b,"world":%b,"again":%b}' % (SPELLING[:-1], compact(world(3, 8)), REPEATED)
    for name, text in ("spelling", SPELLING), ("repeated key", REPEATED), ("large and odd", padded):
        player = past.player(name)
        ok(player.save(text))
        assert player.text() == text


def realms(past):
    first = past.player("first of three")
    ok(first.save({"slot": 1}))
    ok(past.player("second of three", first.device, "späť 2").save(world(4, 3)))
    ok(past.player("an empty object", first.device, "third").save({}))
    past.player("opened only")


def reset(past):
    for name in ("reset", "reset and played"):
        player = past.player(name)
        ok(player.save({"heroName": "Gone", "bag": player.gift("oak-club")["items"]}))
        past.post(name, "/api/ops/reset", request_id=key())
        player.last_write = None
        player.open()
    ok(player.save({"heroName": "Anew"}))


def tower(past):
    """The example game: groups, items, a claim, and grants that are acked, acked out of turn and pending."""
    player = past.player("tower")
    fight = {"epoch": player.epoch, "event_id": key(), "chain": "run", "encounter": "floor-1", "won": True}
    drop = past.post("tower", "/api/battle", **fight)["grant"]
    kit = player.gift("cellar-rat", "iron-sword", "padded-vest", *["oak-club"] * 30, currency={"gold": 50})
    rat, sword, vest, *clubs = kit["items"]
    data = {
        "heroName": "Climber",
        "maxFloor": 1,
        "playerXp": 10,
        "run": {"floor": 2, "health": 30},
        "party": [rat | {"weapon": sword}],
        "souls": [],
        "bag": [*drop["items"], *clubs, vest],
        "notes": world(5, 4),
        "grantAck": {"through": kit["seq"]},
    }
    ok(player.save(data))
    data["bag"].pop()
    ok(player.save(data, consume=[{"uid": vest["uid"], "reason": "sell"}]))
    past.post("tower", "/api/ops/grants", gid=key(), items=[{"id": "warm-egg"}], extra={"xp": 3})
    early = player.gift("frost-spear")
    acked = put("/grantAck/also", [early["seq"]])
    ok(player.patch([*put("/bag/-", early["items"][0]), *acked, *put("/run/health", 12)]))
    assert [grant["source"] for grant in player.pending()] == ["claim", "ops"]
    assert {"run", "party"} <= {part["name"] for part in ok(player.ops("parts"))["parts"]}


def eventful(past):
    """Every sort of copy that saves and support make, and two pins."""
    name = "eventful"
    player, data = past.player(name), {"heroName": "Vera", "maxFloor": 1, **world(6, 3)}
    ok(player.save(data))
    ok(player.save(data | {"maxFloor": 2}))
    past.later()
    ok(player.save(data | {"maxFloor": 3}))
    refused(player.save(data | {"heroName": "Refused"}), 409, "regression")
    ok(player.save(data | {"heroName": "Forced"}, force=True))
    past.post(name, "/api/ops/pin", request_id=key(), note="as it was reported")
    ok(player.save({"heroName": "Shrunk", "maxFloor": 1}))
    oldest = player.history()[-1]["id"]
    past.post(name, "/api/ops/pin", request_id=key(), id=oldest, note="the first save")
    past.post(name, "/api/ops/rollback", request_id=key(), id=oldest)
    player.open()
    ok(player.patch(put("/maxFloor", 4)))
    whys = {version["why"] for version in player.history()}
    assert whys == {"timed", "refused", "force", "pin", "shrink", "rollback"}


def mirrored(past):
    """The reconcile sweep has yet to correct it."""
    ok(past.player("wrong mirror").save({"gold": 999, **world(7, 3)}))


def damaged(past):
    """`harm` follows, once nothing will read the realm again."""
    ok(past.player("damaged parts").save(world(8, 6)))


def harm(past):
    account = past.realms["damaged parts"].account
    past.api.sql("UPDATE save_parts SET frame = 'junk' WHERE account_id = $1", account)
    past.api.sql("UPDATE save_parts_mark SET ver = ver - 1 WHERE account_id = $1", account)


STORIES = [restored, small, large, odd, realms, reset, tower, eventful, mirrored, damaged]
