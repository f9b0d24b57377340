from tests.core.inventory.games import ack
from tests.support.client import ok, refused


def seqs(player, **params):
    page = player.get("/api/grants/pending", **params)
    return [grant["seq"] for grant in page["grants"]], page["more"]


def test_pending_is_what_the_stored_save_has_not_acked(anyone):
    grants = [anyone.gift(extra={"xp": n}) for n in range(5)]
    assert anyone.pending() == grants

    assert ok(anyone.save(ack(2, 4)))["pending"] == 2
    assert seqs(anyone) == ([3, 5], False)

    assert ok(anyone.save({}))["pending"] == 5
    assert anyone.pending() == grants


def test_a_refused_save_acks_nothing(anyone):
    grant = anyone.gift("oak-club")
    refused(anyone.save(ack(1), base_ver=7), 409, "version_conflict")
    assert anyone.pending() == [grant]


def test_pages_follow_on_from_after(under):
    player = under(None).player()
    for _ in range(102):
        player.gift()
    ok(player.save(ack(0, 50)))

    assert seqs(player) == ([*range(1, 50), *range(51, 102)], True)
    assert seqs(player, after=101) == ([102], False)
    assert seqs(player, after=1) == ([*range(2, 50), *range(51, 103)], False)
    assert seqs(player, after=102) == ([], False)


def test_a_page_is_cut_by_size_and_always_holds_a_grant(under):
    player = under("server").player()
    [item] = player.gift("oak-club")["items"]
    ok(player.save({"bag": [item | {"notes": "x" * 4_100_000}], **ack(1)}))
    ok(player.save(ack(1)))
    player.gift()

    assert seqs(player) == ([2], True)
    assert seqs(player, after=2) == ([3], False)


def test_a_bad_cursor_is_refused(player):
    for after in ("-1", "x", "1.5", str(2**63)):
        refused(player.request("GET", "/api/grants/pending", after=after), 400, "bad_request")


def test_grants_belong_to_one_realm_of_one_account(player):
    player.gift("oak-club")
    for other in (player.api.player(), player.api.player(player.device, "second")):
        assert other.pending() == []
        assert other.gift()["seq"] == 1


def test_polling_writes_nothing_and_nothing_is_pruned(serve, own_database_url):
    player = serve(url=own_database_url).player()
    grant = player.gift("oak-club")
    tables = [
        name for (name,) in player.api.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    ]
    rows = " UNION ALL ".join(f"SELECT '{name}', xmin::text, xmax::text FROM {name}" for name in tables)
    before = player.api.sql(rows)
    assert player.pending() == [grant]
    assert player.api.sql(rows) == before

    player.api.clock.advance(days=400)
    assert player.api.player(player.device).pending() == [grant]
