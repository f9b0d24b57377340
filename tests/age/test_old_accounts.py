"""An account that is ten times older than any real one costs what a new one does, in rows read."""

import threading

import pytest

from grantlane.base.document.model import Document
from grantlane.base.offload import HEAVY_BYTES
from grantlane.core.facade.parts import Fetched
from tests.conftest import migrated
from tests.core.inventory.games import ack, holding, uids
from tests.features.arena import steps as arena
from tests.features.economy.play import GAME, buy, claim, hatch, post
from tests.features.pvp import steps as pvp
from tests.support.app import serving
from tests.support.client import noise, ok, put
from tests.support.reads import rows_read

AGE = 100_000
CONTESTS = """
[tiles]
[pvp.duel]
[encounters.rat]
seconds = 0
drops = "coin"
[drops.coin]
entries = [{ currency = { gold = 1 }, item = "oak-club" }]
"""


@pytest.fixture(scope="module")
def api(admin_url):
    with migrated(admin_url) as url, serving(url, GAME + CONTESTS) as api:
        yield api


def copy(player, table, count, where="true", **columns):
    """Add so many rows like one of the account's own. `columns` are SQL, in which `n` counts from 1."""
    sql = "SELECT attname FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0"
    values = ", ".join(columns.get(name, f"t.{name}") for (name,) in player.api.sql(sql, table))
    one = f"SELECT * FROM {table} WHERE account_id = $1 AND {where} LIMIT 1"
    sql = f"INSERT INTO {table} SELECT {values} FROM ({one}) t, generate_series(1, {count}) n RETURNING true"
    assert player.api.sql(f"WITH added AS ({sql}) SELECT count(*) FROM added", player.account) == [(count,)]


def cost(action):
    with rows_read() as read:
        action()
    return read


def same_cost(young, old):
    """But for a few dead entries of indexes, which come and go."""
    assert young.total() > 0 and old.total() <= young.total() + 50, old.most_common(3)


@pytest.fixture(scope="module")
def veteran(api):
    """Its first grant waits. Of the rest, a tenth are to be acked in `also`, and the others expired or were revoked."""
    player = api.player()
    player.gift()
    copy(
        player,
        "grants",
        AGE - 1,
        seq="n + 1",
        gid="n::text",
        revoked_at="CASE WHEN (n + 1) % 10 > 5 THEN t.minted_at END",
        expires_at="CASE WHEN (n + 1) % 10 BETWEEN 1 AND 5 THEN t.minted_at END",
    )
    return player


def lane_costs(player, through, also):
    """Once the ack is stored and a poll has seen it."""
    ok(player.save(ack(through, *also)))
    waiting = len(player.pending())
    saves = []
    costs = [cost(player.pending), cost(lambda: saves.append(ok(player.patch(put("/n", 1)))))]
    seq = player.gift()["seq"]
    costs.append(cost(lambda: saves.append(ok(player.save(ack(through, *also, seq))))))
    assert [each["pending"] for each in saves] == [waiting] * 2
    return waiting, costs


@pytest.mark.parametrize("is_stuck", [True, False])
def test_polls_and_saves(api, veteran, is_stuck):
    young = api.player()
    young.gift()
    ok(young.save({}))
    last = veteran.gift()["seq"]
    ack_of_old = (0, [*range(10, AGE + 1, 10)][2:]) if is_stuck else (last, [])
    expected = lane_costs(young, int(not is_stuck), [])[1]
    waiting, costs = lane_costs(veteran, *ack_of_old)
    assert waiting == (4 if is_stuck else 0)
    for each in zip(expected, costs, strict=True):
        same_cost(*each)


def test_a_backlog_is_paged_and_counted_only_so_far(api):
    player = api.player()
    player.gift()
    copy(player, "grants", 20_000, seq="n + 1", gid="n::text")
    assert ok(player.save({}))["pending"] == 1000
    assert cost(player.pending).total() < 300
    assert cost(lambda: ok(player.patch(put("/n", 1)))).total() < 1020


def economy_costs(player, parents):
    def breed():
        breeding = ok(post(player, "breed", parents=parents))["breeding"]
        player.api.clock.advance(seconds=600)
        ok(hatch(player, ok(post(player, "breed/collect", id=breeding["id"]))["grant"]["items"][0]))

    def tiles():
        [*_, free] = player.get("/api/tiles", limit=10)["tiles"]
        ok(post(player, "tiles/take", tiles=[free["tile"]], max_price=99))
        player.get("/api/tiles/mine")

    player.api.clock.advance(days=1)
    actions = [
        lambda: [player.get(f"/api/{each}") for each in ("shop", "rewards", "breed", "wallet", "pvp")],
        lambda: player.get("/api/wallet/ledger", limit=1),
        lambda: [ok(buy(player, "deal")), ok(claim(player, "day"))],
        lambda: ok(post(player, "spend", currency={"gold": 1})),
        lambda: ok(player.battle("rat")),
        lambda: [pvp.join(player), pvp.answer(player, "cancel")],
        breed,
        tiles,
    ]
    return [cost(action) for action in actions]


def test_the_economy_battles_tiles_and_queues(api):
    player = api.player()
    parents = uids(holding(player, "ember-newt", "cellar-rat"))
    player.gift(currency={"gold": 1000})
    economy_costs(player, parents)
    young = economy_costs(player, parents)
    count = AGE // 10
    copy(player, "grants", count, seq="n + 100", gid="n::text")
    copy(player, "ledger", count, entry="n + 100")
    copy(player, "items", count, "dead", uid="n::text")
    copy(player, "breedings", count, id="n::text")
    copy(player, "request_keys", count, key="n::text")
    for each in zip(young, economy_costs(player, parents), strict=True):
        same_cost(*each)


def test_the_arena(api, serve):
    api = serve(arena.GAME, url=api.database_url)
    player, other = arena.fighter(api), arena.fighter(api)

    def costs():
        api.clock.advance(days=1)
        fights = []
        return [
            cost(lambda: fights.append(ok(arena.attack(player, other))["fight"])),
            cost(lambda: [each.get("/api/arena/fight", fight=fights[0]) for each in (player, other)]),
            cost(lambda: [each.get("/api/arena/log") for each in (player, other)]),
        ]

    def age(count):
        copy(player, "arena_fights", count, id="gen_random_uuid()", at="t.at - n * interval '1 second'")

    costs()
    age(50)
    young = costs()
    age(AGE // 10)
    for each in zip(young, costs(), strict=True):
        same_cost(*each)


@pytest.mark.parametrize("path", ["/api/shop", "/api/rewards"])
@pytest.mark.parametrize("is_remembered", [True, False])
def test_a_large_save_is_not_opened_on_the_event_loop(api, serve, monkeypatch, path, is_remembered):
    player, opened = api.player(), []
    ok(player.save({"maxFloor": 3, "notes": {str(n): noise(n, 300) for n in range(3000)}}))
    if not is_remembered:
        player = serve(GAME, url=api.database_url).player(player.device, opened=False)

    def spy(owner, name, size_of):
        honest = getattr(owner, name)

        def method(self, *arguments):
            result = honest(self, *arguments)
            is_on_loop = not threading.current_thread().name.startswith("grantlane-heavy")
            opened.append(is_on_loop * size_of(self, result))
            return result

        monkeypatch.setattr(owner, name, method)

    # A save in memory is all there to be parsed. Of any other, only the pieces that are unpacked are.
    spy(Document, "at", lambda document, _: is_remembered * document.size)
    spy(Fetched, "piece", lambda _, text: len(text))
    assert not any(each["locked"] for listed in player.get(path).values() for each in listed.values())
    assert opened and sum(opened) < HEAVY_BYTES
