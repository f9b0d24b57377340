import asyncio
from datetime import timedelta
from urllib.parse import urlsplit

from grantlane.app import create_service
from grantlane.core.accounts.running import prune
from grantlane.settings import Settings
from tests.core.accounts.steps import PASSWORD, holding, link_email, log_in, me, post
from tests.support.app import game_of
from tests.support.client import ok, refused
from tests.support.postgres import query
from tests.support.server import wait_for


def test_a_token_expires_and_a_refresh_leaves_the_old_one_good(serve):
    api = serve("", token_hours=24)
    first = ok(log_in(api, "device", device_id="expiring"))
    assert (first["expires_at"], first["expires_in"]) == ("2030-01-08T12:00:00Z", 86400)
    player = holding(api.player("expiring"), first["token"])
    api.clock.advance(hours=23)
    ok(post(player, "auth/refresh"))  # this answer is lost
    renewed = holding(player, ok(post(player, "auth/refresh"))["token"])
    api.clock.advance(hours=1)
    assert "expired" in refused(post(player, "auth/refresh"), 401, "unauthorized")["detail"]
    ok(me(renewed))


def test_logging_out_ends_one_login_with_its_refreshed_tokens(tower, player):
    tablet = tower.player(player.device)
    tower.clock.advance(seconds=1)
    renewed = holding(player, ok(post(player, "auth/refresh"))["token"])
    ok(post(player, "auth/logout"))
    for each in (player, renewed):
        refused(me(each), 401, "unauthorized")
    ok(me(tablet))


def test_logging_out_everywhere_spares_the_next_login_even_in_the_same_instant(tower, player):
    for log_out in (lambda p: post(p, "auth/logout", everywhere=True), lambda p: p.ops("logout", {})) * 2:
        phone, tablet = tower.player(player.device), tower.player(player.device)
        ok(log_out(phone))
        for each in (phone, tablet):
            refused(me(each), 401, "unauthorized")


def test_the_hundred_and_first_logout_is_everywhere(tower, player):
    for _ in range(100):
        ok(post(tower.player(player.device, opened=False), "auth/logout"))
    ok(me(player))
    ok(post(tower.player(player.device, opened=False), "auth/logout"))
    refused(me(player), 401, "unauthorized")
    assert tower.sql("SELECT sessions FROM revocations WHERE account_id = $1", player.account) == [([],)]


def test_other_workers_follow_and_a_new_one_knows_at_once(serve):
    first, running = serve(""), serve("")
    player, banned = first.player(), first.player()
    ok(post(player, "auth/logout"))
    ok(banned.ops("ban", {"reason": "cheating"}))
    refused(post(holding(player, api=running), "auth/refresh"), 401, "unauthorized")
    refused(post(holding(player, api=running), "me/recovery-code"), 401, "unauthorized")
    refused(me(holding(player, api=serve(""))), 401, "unauthorized")
    wait_for(lambda: me(holding(banned, api=running)).status_code == 403, "the ban to arrive", 20)
    refused(me(holding(player, api=running)), 401, "unauthorized")


def test_a_worker_that_started_without_the_database_loads_before_it_admits(
    admin_url, own_database_url, serve
):
    first = serve("", url=own_database_url)
    player = first.player()
    ok(post(player, "auth/logout"))
    name = urlsplit(own_database_url).path[1:]
    query(admin_url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    player.api = serve("", url=own_database_url)
    refused(me(player), 503, "unavailable")
    query(admin_url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    refused(me(player), 401, "unauthorized")


def test_a_ban_shuts_every_player_door_and_login_until_it_is_lifted(tower, player):
    email, code = link_email(player), ok(post(player, "me/recovery-code", password=PASSWORD))
    ok(player.ops("ban", {"reason": "<b>cheating</b>"}))
    answers = [
        log_in(tower, "device", device_id=player.device),
        log_in(tower, "email", email=email, password=PASSWORD),
        log_in(tower, "recovery", **code),
    ]
    for path, methods in ok(tower.http.get("/schema"))["paths"].items():
        answers += [
            player.request(name, path) for name in methods if methods[name]["security"] == [{"token": []}]
        ]
    assert len(answers) > 20
    for answer in answers:
        problem = refused(answer, 403, "banned")
        assert (problem["reason"], problem["until"]) == ("<b>cheating</b>", None)
    ok(player.ops("unban", {}))
    ok(player.save({}))


def test_a_ban_with_an_end_ends(tower, player):
    for until in (tower.clock.now.isoformat(), "2999-01-01T00:00:00", "9999-12-31T23:59:59-23:00"):
        refused(player.ops("ban", {"reason": "spam", "until": until}), 400, "bad_request")
    ok(player.ops("ban", {"reason": "spam", "until": (tower.clock.now + timedelta(hours=1)).isoformat()}))
    refused(me(player), 403, "banned")
    tower.clock.advance(hours=1)
    ok(me(player))


def test_pruning_keeps_only_what_still_matters(serve, own_database_url):
    api = serve("", url=own_database_url, token_hours=24)
    out, banned, deleted = api.player(), api.player(), api.player()
    ok(post(out, "auth/logout"))
    ok(banned.ops("ban", {"reason": "cheating"}))
    ok(post(deleted, "me/delete", confirm=deleted.account))
    log_in(api, "email", email="a@example.com", password="no")
    api.sql(
        "INSERT INTO flags VALUES ($1, $2, 'stale_epoch', 'main', '', $2)", deleted.account, api.clock.now
    )

    async def pruned():
        service = create_service(game_of(""), Settings(own_database_url, "s", "k"), clock=api.clock)
        call = service.call()
        await prune(call)
        call.db.release()
        await service.pool.close()
        tables = ("revocations", "login_guesses", "deleted_accounts", "flags")
        return [api.sql(f"SELECT count(*) FROM {table}")[0][0] for table in tables]

    for days, left in ((0, [3, 3, 1, 0]), (30, [3, 0, 1, 0]), (1, [1, 0, 1, 0]), (730, [1, 0, 0, 0])):
        api.clock.advance(days=days)
        assert asyncio.run(pruned()) == left
    refused(log_in(api, "device", device_id=banned.device), 403, "banned")


def test_a_login_works_while_a_worker_still_holds_a_pruned_revocation(serve):
    api = serve("", token_hours=24)
    player = api.player()
    ok(post(player, "auth/logout", everywhere=True))
    api.clock.advance(days=31)
    api.sql("DELETE FROM revocations WHERE account_id = $1", player.account)
    ok(me(api.player(player.device, opened=False)))


def test_a_logout_outlasts_a_token_from_before_the_lifetime_was_lowered(serve):
    before = serve("", token_hours=720)
    after = serve("", token_hours=1, clock=before.clock)
    old = holding(before.player(), api=after)
    ok(post(holding(old, ok(post(old, "auth/refresh"))["token"]), "auth/logout"))
    after.clock.advance(days=29)
    ok(
        post(after.player(old.device, opened=False), "auth/logout")
    )  # which drops the sessions that have ended
    refused(me(old), 401, "unauthorized")
