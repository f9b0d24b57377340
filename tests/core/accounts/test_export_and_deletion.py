from functools import partial

import pytest

from grantlane.assembly import BUILT_IN
from grantlane.base.db.distribute import per_player_tables
from tests.core.accounts.steps import PASSWORD, link_email, log_in, me, post
from tests.support.client import key, noise, ok, refused, together

TEXT = b'{"z":1.50,"name":"\\ud83d\\u0000"}'
PREMIUM = "[currencies.gems]\npremium = true"


@pytest.fixture
def api(serve):
    return serve(PREMIUM, secret=key())


def pay(player, payment):
    return player.ops("payments", {"payment_id": payment, "currency": {"gems": 5}})


def rows_of(player):
    counts = " UNION ALL ".join(
        f"SELECT '{name}', count(*) FROM {name} WHERE account_id = '{player.account}'"
        for name in (*per_player_tables(BUILT_IN.tables), "logins")
    )
    return {name: count for name, count in player.api.sql(counts) if count}


def test_the_export_has_every_row_and_no_secret(api):
    player, other, payment = api.player(), api.player(), key()
    link_email(player)
    ok(player.save(TEXT))
    ok(api.player(player.device, "second").save({"b": 2}))
    player.gift("oak-club", extra={"xp": 3})
    ok(pay(player, payment))
    ok(pay(other, key()))

    answer = player.request("GET", "/api/me/export")
    tables = ok(answer)["tables"]
    assert set(tables) == {
        *per_player_tables(BUILT_IN.tables),
        "logins",
        "payments",
        "bans",
        *(name for name, table in BUILT_IN.tables.items() if "owner" in table.info),
    }
    assert {name: len(rows) for name, rows in tables.items() if rows} == rows_of(player) | {"payments": 1}
    assert answer.content.count(b'"data":' + TEXT) == 2, "the save, and its copy in history"
    assert tables["saves"][1]["data"] == {"b": 2}
    assert (tables["grants"][0]["extra"], tables["payments"][0]["payment_id"]) == ({"xp": 3}, payment)
    assert not any(each in answer.text for each in ("argon2", player.token, player.device, other.account))
    assert ok(player.ops("export")) == answer.json()


def test_past_saves_come_in_pages(api, monkeypatch):
    monkeypatch.setattr("grantlane.core.accounts.export._PAGE_BYTES", 1500)
    player = api.player()
    for number in range(5):
        ok(player.save({"n": number, "text": noise(number, 1000)}, force=True))
    pages = [player.get("/api/me/export")]
    while pages[-1]["next"] is not None:
        pages.append(player.get("/api/me/export", after=pages[-1]["next"]))
    ids = [row["id"] for page in pages for row in page["tables"]["save_history"]]
    assert len(pages) > 1 and ids == sorted(each["id"] for each in player.history())


def test_every_table_comes_in_pages_of_bytes(api, monkeypatch):
    player = api.player()
    for number in range(4):
        ok(api.player(player.device, f"realm{number}").save({"text": noise(number, 2000)}))
    player.gift(currency={"gold": 1})
    api.sql(
        "INSERT INTO first_wins SELECT $1, 'main', n::text, 1 FROM generate_series(1, 1100) n", player.account
    )
    whole, joined, after, sizes = ok(player.ops("export")), {}, 0, []
    assert whole["next"] is None and len(whole["tables"]["first_wins"]) == 1100
    assert ok(player.ops("export", after=3))["tables"] == {
        "save_history": whole["tables"]["save_history"][3:]
    }
    monkeypatch.setattr("grantlane.core.accounts.export._PAGE_BYTES", 5000)
    while after is not None:
        answer = player.ops("export", after=after)
        for name, rows in ok(answer)["tables"].items():
            joined.setdefault(name, []).extend(rows)
        after, sizes = answer.json()["next"], [*sizes, len(answer.content)]
    assert joined == whole["tables"] and max(sizes) < 12_000
    refused(player.ops("export", after=2**53 - 1), 400, "bad_request")


def test_exports_are_limited(player):
    assert [player.request("GET", "/api/me/export").status_code for _ in range(11)] == [200] * 10 + [429]


@pytest.mark.parametrize("by_ops", [False, True])
def test_deletion_leaves_only_payments_and_a_record(api, by_ops):
    player, other, payment = api.player(), api.player(), key()
    email = link_email(player)
    for each in (player, other):
        ok(each.save({"a": 1}))
        each.gift("oak-club")
    ok(pay(player, payment))
    others = rows_of(other)

    def delete(**body):
        return player.ops("delete", body) if by_ops else post(player, "me/delete", password=PASSWORD, **body)

    refused(delete(), 400, "bad_request")
    refused(delete(confirm=other.account), 400, "bad_request")
    assert player.data() == {"a": 1}
    ok(delete(confirm=player.account))

    refused(player.request("GET", "/api/save"), 401, "unauthorized")
    refused(log_in(api, "email", email=email, password=PASSWORD), 401, "unauthorized")
    assert (rows_of(player), rows_of(other)) == ({}, others)
    recorded = api.sql("SELECT deleted_at FROM deleted_accounts WHERE account_id = $1", player.account)
    assert recorded == [(api.clock.now,)]
    reborn = api.player(player.device)
    assert reborn.account != player.account and reborn.data() is None
    refused(pay(reborn, payment), 422, "key_reused")


def test_a_save_that_races_the_deletion_leaves_no_part_of_itself(plain):
    for _ in range(10):
        player = plain.player()
        ok(player.save({"a": 1}))
        saved, deleted = together(
            partial(player.save, {"a": noise(1, 20_000), "b": noise(2, 20_000)}),
            partial(post, player, "me/delete", confirm=player.account),
        )
        ok(deleted)
        assert saved.status_code in (200, 401, 409)
        refused(me(player), 401, "unauthorized")
        assert set(rows_of(player)) <= {"flags"}, "which pruning takes"
