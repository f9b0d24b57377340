import pytest

from grantlane.ops.upkeep import feature as upkeep
from grantlane.ops.upkeep import queries
from tests.platform.jobs.support import run
from tests.support.client import key, ok, refused

GAME = """
currencies.gold.mirror = "/gold"
currencies.medals = { account_wide = true, mirror = "/purse/medals" }
rewards.away = { offline = { seconds = 3600, cap = 360_000 }, extra = { xp = 1 } }
"""


@pytest.fixture
def api(serve, own_database_url):
    return serve(GAME, url=own_database_url)


def sweep(api):
    api.clock.advance(days=1)
    run(api, *upkeep.FEATURE.jobs, toml=GAME)
    assert {job["state"] for job in ok(api.ops("jobs"))["jobs"]} == {"idle"}


def again(player):
    """With a new token, and the same epoch."""
    player.token = player.api.player(player.device, opened=False).token
    return player


def holding(api, text, **currency):
    player = api.player()
    player.gift(currency=currency)
    ok(player.save(b'{%b,"grantAck":{"through":1}}' % text, schema=4))
    return player


def test_the_ledger_wins_over_a_balance(api):
    player = api.player()
    player.gift(currency={"gold": 10, "medals": 3, "dust": 2})
    api.sql("UPDATE wallets SET balance = 999 WHERE currency = 'gold'")
    api.sql("DELETE FROM wallets WHERE currency = 'medals'")
    api.sql("UPDATE ledger SET amount = -2 WHERE currency = 'dust'")
    api.sql("INSERT INTO wallets SELECT account_id, 'main', 'pearls', 7 FROM accounts")
    sweep(api)
    assert {name: n for name, n in again(player).wallet().items() if n} == {"gold": 10, "medals": 3}
    assert player.flags() == {"balance_repaired": 1, "ledger_negative": 1}
    ok(player.save({}))


def test_a_mirror_is_corrected_and_nothing_else_changes(api):
    player = holding(api, rb'"a":1.50,"b":"\ud83d","gold":999,"purse":{"medals":"1"}', gold=10, medals=3)
    sweep(api)
    sweep(api)
    text = rb'{"a":1.50,"b":"\ud83d","gold":10,"purse":{"medals":"3"},"grantAck":{"through":1}}'
    assert again(player).text() == text
    assert player.history()[0]["why"] == "reconcile"
    assert player.flags() == {"mirror_corrected": 1}
    assert refused(player.save({}, schema=4), 409, "stale_epoch")["why"] == "reconcile"
    player.open(schema=4)
    claim = ok(player.request("POST", "/api/claim/away", {"epoch": player.epoch, "request_id": key()}))
    assert claim["grant"]["extra"] == {"xp": 48}, "the time away was lost"


def test_nothing_is_written_or_locked_when_nothing_differs(api):
    holding(api, b'"gold":1.0e1,"purse":{"medals":null}', gold=10, medals=3)
    tables = ("accounts", "saves", "wallets", "flags", "mirror_sightings")
    stamps = " UNION ALL ".join(f"SELECT xmin::text, xmax::text FROM {table}" for table in tables)
    before = api.sql(stamps)
    sweep(api)
    sweep(api)
    assert api.sql(stamps) == before


def test_a_client_that_is_active_or_behind_is_left_alone(api):
    idle, saved, opened, charged, behind = (holding(api, b'"gold":999', gold=10) for _ in range(5))
    behind.gift(currency={"gold": 1})
    sweep(api)
    api.clock.advance(hours=23)
    ok(again(saved).save({"gold": 999, "grantAck": {"through": 1}}, schema=4))
    again(opened).open(schema=4)
    other_realm = api.player(charged.device, "other")
    other_realm.gift(currency={"medals": 1})
    api.clock.advance(hours=-23)
    sweep(api)
    assert [again(each).data()["gold"] for each in (idle, saved, opened, charged, behind)] == [10, *[999] * 4]


def test_a_long_ledger_is_summed_in_its_turn_or_when_its_end_is_off(api):
    def gold():
        return api.sql("SELECT balance FROM wallets")[0][0]

    player = api.player()
    player.gift(currency={"gold": 10})
    api.sql(
        "INSERT INTO ledger SELECT account_id, n, realm, currency, 0, balance, source, gid, at "
        "FROM ledger, generate_series(2, $1::int) n",
        2 * queries.BATCH,
    )
    summed = 0
    for _ in range(3):
        api.sql("UPDATE ledger SET amount = 7 WHERE entry = 1")
        api.sql("UPDATE wallets SET balance = 10")
        sweep(api)
        summed += gold() == 7
    assert summed == 1
    for _ in range(2):
        api.sql("UPDATE wallets SET balance = 999")
        sweep(api)
        assert gold() == 7


def test_times_from_a_wrong_clock_hold_off_no_correction(api):
    api.clock.advance(days=400)
    player = holding(api, b'"gold":999', gold=10)
    sweep(api)
    api.clock.advance(days=-400)
    sweep(api)
    sweep(api)
    assert again(player).data()["gold"] == 10
