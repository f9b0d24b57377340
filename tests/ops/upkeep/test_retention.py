import pytest

from grantlane.ops.upkeep import feature as upkeep
from grantlane.ops.upkeep import queries
from tests.platform.jobs.support import run
from tests.support.client import ok, refused

GAME = """
inventory = { authority = "server", bags = ["/bag"] }
claims.sell = [{ currency = { gold = 5 } }]
encounters.floor-1 = { seconds = 1 }
"""


@pytest.fixture
def api(serve, own_database_url):
    return serve(GAME, url=own_database_url)


def after(api, days, player):
    """Returns the same player, logged in again."""
    api.clock.advance(days=days)
    run(api, *upkeep.FEATURE.jobs, toml=GAME)
    assert {job["state"] for job in ok(api.ops("jobs"))["jobs"]} == {"idle"}
    again = api.player(player.device, opened=False)
    again.epoch, again.ver = player.epoch, player.ver
    return again


def test_old_keys_go_and_a_late_repeat_neither_pays_nor_resets(api):
    player = api.player()
    reset = {"request_id": "reset"}
    ok(player.ops("reset", reset))
    player.open(request_id="open")
    uid = player.gift("oak-club")["items"][0]["uid"]
    ok(player.save({"bag": [{"uid": uid}], "grantAck": {"through": 1}}))
    sale = {"epoch": player.epoch, "base_ver": player.ver, "request_id": "s", "uids": [uid], "reason": "sell"}
    ok(player.request("POST", "/api/dismantle", sale))
    ok(player.battle(event_id="e"))

    player = after(api, 29, player)
    assert ok(player.request("POST", "/api/dismantle", sale))["replayed"]
    api.sql(
        "INSERT INTO request_keys SELECT account_id, realm, kind, n::text, digest, answer, at "
        "FROM request_keys, generate_series(1, $1::int) n WHERE kind = 'open'",
        queries.BATCH,
    )
    player = after(api, 2, player)
    assert api.sql("SELECT kind FROM request_keys") == [("ops",)]
    refused(player.request("POST", "/api/dismantle", sale), 409, "version_conflict")
    assert not ok(player.battle(event_id="e"))["replayed"]
    assert not player.open(request_id="open")["replayed"]
    assert ok(player.ops("reset", reset))["replayed"]
    assert player.wallet() == {"gold": 5}


def test_a_tomb_loses_its_contents_unless_an_offer_needs_them(api):
    player = api.player()
    sold, lost = (item["uid"] for item in player.gift("oak-club", "oak-club")["items"])
    ack = {"grantAck": {"through": 1}}
    ok(player.save({"bag": [{"uid": sold, "plus": 1}, {"uid": lost, "plus": 9}], **ack}))
    ok(player.save({"bag": [], **ack}, consume=[{"uid": sold, "reason": "sell"}]))
    pending = player.pending()

    def states():
        return {tomb["uid"]: tomb.get("state") for tomb in player.inventory()["tombs"]}

    player = after(api, 29, player)
    assert states()[sold] == {"uid": sold, "plus": 1}
    player = after(api, 2, player)
    assert states() == {sold: None, lost: {"uid": lost, "plus": 9}}
    assert player.pending() == pending

    ok(player.save({"bag": [{"uid": sold}], "grantAck": {"through": pending[-1]["seq"]}}))
    [fix] = player.pending()
    assert (fix["removes"], fix["items"][0]["state"]["plus"]) == ([sold], 9)


def test_flags_last_ninety_days(api):
    player = api.player()
    refused(player.save({}, base_ver=7), 409, "version_conflict")
    api.sql("INSERT INTO flags SELECT gen_random_uuid(), minute, kind, realm, note, at FROM flags")
    after(api, 89, player)
    assert api.sql("SELECT count(*) FROM flags") == [(2,)]
    after(api, 2, player)
    assert api.sql("SELECT count(*) FROM flags") == [(0,)]


def test_the_audit_log_lasts_two_years(api):
    player = api.player()
    player.gift("oak-club")
    api.sql(
        "INSERT INTO audit_log SELECT id - n, at, actor, address, door, target, realm, content "
        "FROM audit_log, generate_series(1, $1::int) n",
        queries.BATCH,
    )
    after(api, 729, player).gift("oak-club", gid="later")
    assert api.sql("SELECT count(*) FROM audit_log") == [(queries.BATCH + 2,)]
    after(api, 2, player)
    assert [each["content"]["gid"] for each in ok(api.ops("audit"))["entries"]] == ["later"]
