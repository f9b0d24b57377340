"""The server runs 400 days ahead for a while, and is then put right."""

from contextlib import contextmanager
from functools import partial

import pytest

from grantlane.core.accounts.running import prune
from grantlane.platform import clockwatch
from grantlane.platform.jobs.calls import calling
from tests.core.accounts.steps import PASSWORD, holding, link_email, log_in, me, post
from tests.platform.jobs.support import with_calls
from tests.support.client import key, ok, refused


@pytest.fixture
def api(serve, own_database_url):
    return serve("", url=own_database_url, token_hours=24)


@pytest.fixture
def ahead(api, monkeypatch):
    @contextmanager
    def for_a_while(doubted=True):
        with monkeypatch.context() as patch:
            patch.setattr(clockwatch, "is_doubted", lambda call: doubted)
            api.clock.advance(days=400)
            yield
            api.clock.advance(days=-400)

    return for_a_while


def pruned(api, watching=False):
    async def work(new_call):
        with calling(new_call) as call:
            if watching:
                await clockwatch.check(call)
            await prune(call)

    with_calls(api, work)


def again(player):
    return player.api.player(player.device, opened=False)


def test_a_lockout_ends_and_guesses_count_again(api, ahead):
    email = link_email(api.player())
    wrong = partial(log_in, api, "email", email=email, password="no")
    with ahead():
        assert [wrong().status_code for _ in range(6)] == [401] * 5 + [429]
        log_in(api, "email", email=f"{key()}@example.com", password="no")
    ok(log_in(api, "email", email=email, password=PASSWORD))
    assert [wrong().status_code for _ in range(6)] == [401] * 5 + [429]
    api.clock.advance(days=31)
    pruned(api)
    assert api.sql("SELECT until FROM login_guesses") == []


def test_a_token_from_the_future_is_refused_and_once_revoked_never_comes_back(api, ahead):
    with ahead():
        early = api.player()
    assert "ran ahead" in refused(me(early), 401, "unauthorized")["detail"]
    ok(post(again(early), "auth/logout", everywhere=True))
    api.clock.advance(days=399)
    pruned(api)
    assert "revoked" in refused(post(early, "auth/refresh"), 401, "unauthorized")["detail"]
    api.clock.advance(days=34)
    pruned(api)
    assert api.sql("SELECT until FROM token_horizons UNION ALL SELECT keep_until FROM revocations") == []


def test_logging_out_everywhere_still_ends_a_series_from_the_future(api, ahead):
    player = api.player()
    with ahead(doubted=False):
        ok(player.ops("logout", {}))
    ok(post(again(player), "auth/logout"))
    thief = again(player)
    for _ in range(33):
        api.clock.advance(hours=23)
        thief = holding(thief, ok(post(thief, "auth/refresh"))["token"])
    pruned(api)
    ok(player.ops("logout", {}))
    refused(me(thief), 401, "unauthorized")


def test_a_doubted_clock_prunes_no_revocation_ban_or_code(api, ahead):
    out, banned, robbed = api.player(), api.player(), api.player()
    ok(post(out, "auth/logout"))
    ok(banned.ops("ban", {"reason": "spam", "until": "2030-03-01T00:00:00Z"}))
    code, _ = (ok(post(robbed, "me/recovery-code")) for _ in range(2))
    with ahead():
        ok(post(again(out), "auth/logout"))
    api.clock.advance(days=400)
    pruned(api, watching=True)
    api.clock.advance(days=-400)
    refused(post(out, "auth/refresh"), 401, "unauthorized")
    refused(post(banned, "auth/refresh"), 403, "banned")
    ok(log_in(api, "reclaim", **code))


def test_a_code_that_was_replaced_in_the_future_ends_after_thirty_days(api, ahead):
    with ahead():
        player = api.player()
        code, _ = (ok(post(player, "me/recovery-code")) for _ in range(2))
    pruned(api)
    api.clock.advance(days=30)
    refused(log_in(api, "reclaim", **code), 401, "unauthorized")
