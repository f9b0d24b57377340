from functools import partial

import pytest

from tests.core.accounts.steps import LOOPBACK, PASSWORD, holding, link_email, log_in, me, post
from tests.support.client import key, ok, refused, together


@pytest.fixture
def api(serve):
    """With a secret of its own, so that its throttles start empty."""
    return serve("", secret=key(), trusted_proxies=LOOPBACK)


def test_a_linked_email_logs_in_however_it_is_spelled(api):
    player, name = api.player(), key()
    linked = ok(post(player, "me/link/email", email=f" Zoë{name}@Example.com", password="pâté en croûte"))
    assert linked["logins"] == player.get("/api/me")["logins"] == ["device", "email"]
    answer = ok(log_in(api, "email", email=f"ZOE\u0308{name}@example.COM ", password="pa\u0302té en croûte"))
    assert ok(me(holding(player, answer["token"])))["account_id"] == player.account
    [(stored,)] = api.sql("SELECT hash FROM passwords WHERE account_id = $1", player.account)
    assert stored.startswith("$argon2id$")


def test_an_unknown_email_and_a_wrong_password_look_alike(api):
    wrong = log_in(api, "email", email=link_email(api.player()), password="wrong")
    unknown = log_in(api, "email", email="nobody@example.com", password="wrong")
    assert refused(wrong, 401, "unauthorized") == unknown.json()
    assert wrong.headers["grantlane-cost"] == unknown.headers["grantlane-cost"]


@pytest.mark.parametrize(
    "body",
    [
        *({"email": each} for each in ("ada", "a@b@c", "@example.com", "a b@c.d", "a\0@b", "a@" + "b" * 253)),
        *({"password": each} for each in ("seven77", "x" * 257, None)),
    ],
)
def test_a_bad_email_or_password_is_refused(player, body):
    body = {"email": f"{key()}@example.com", "password": PASSWORD} | body
    refused(post(player, "me/link/email", **body), 400, "bad_request")


def test_guesses_sent_together_to_two_workers_share_one_limit(api, serve):
    secret = key()
    workers = [serve("", secret=secret, clock=api.clock) for _ in range(2)]
    email = link_email(api.player())
    answers = together(*[partial(log_in, each, "email", email=email, password="no") for each in workers * 5])
    assert sorted(each.status_code for each in answers) == [401] * 5 + [429] * 5

    right = partial(log_in, workers[0], "email", email=email, password=PASSWORD)
    answer = right()
    refused(answer, 429, "rate_limited")
    assert answer.headers["grantlane-cost"].startswith("rows=0,")
    api.clock.advance(seconds=int(answer.headers["retry-after"]))
    for _ in range(3):
        ok(right())


def test_one_stranger_cannot_lock_a_player_out(api):
    email = link_email(api.player())
    statuses = [log_in(api, "email", "192.0.2.1", email=email, password="no").status_code for _ in range(25)]
    assert statuses == [401] * 5 + [429] * 20
    ok(log_in(api, "email", "192.0.2.2", email=email, password=PASSWORD))


def test_many_strangers_are_slowed_and_the_players_own_address_is_not(api):
    email = link_email(api.player())
    right = partial(log_in, api, "email", email=email, password=PASSWORD)
    ok(right(address="198.51.100.1"))
    statuses = [
        log_in(api, "email", f"192.0.2.{n}", email=email, password="no").status_code for n in range(21)
    ]
    assert statuses == [401] * 20 + [429]
    ok(right(address="198.51.100.1"))
    refused(right(address="198.51.100.2"), 429, "rate_limited")
    api.clock.advance(minutes=1)
    ok(right(address="198.51.100.2"))


def test_one_address_cannot_try_many_emails(api):
    statuses = [log_in(api, "email", email=f"{n}@example.com", password="no").status_code for n in range(31)]
    assert statuses == [401] * 30 + [429]


def test_changing_the_password_takes_the_old_one_and_revokes_every_token(api):
    player = api.player()
    refused(post(player, "me/password", new_password="another one"), 400, "bad_request")
    email = link_email(player)
    for proof in ({}, {"password": "wrong"}, {"recovery_code": "wrong"}):
        refused(post(player, "me/password", new_password="another one", **proof), 403, "forbidden")
    changed = ok(post(player, "me/password", password=PASSWORD, new_password="another one"))
    refused(me(player), 401, "unauthorized")
    ok(me(holding(player, changed["token"])))
    refused(log_in(api, "email", email=email, password=PASSWORD), 401, "unauthorized")
    ok(log_in(api, "email", email=email, password="another one"))


def test_the_recovery_code_replaces_a_forgotten_password(api):
    player = api.player()
    code = ok(post(player, "me/recovery-code"))["recovery_code"]
    foreign = ok(post(api.player(), "me/recovery-code"))["recovery_code"]
    email = link_email(player)
    refused(post(player, "me/password", recovery_code=foreign, new_password="another one"), 403, "forbidden")
    ok(post(player, "me/password", recovery_code=code, new_password="another one"))
    ok(log_in(api, "email", email=email, password="another one"))


def test_a_token_alone_cannot_take_an_account_that_has_a_password(api):
    player = api.player()
    link_email(player)
    for path in ("unlink", "recovery-code", "delete"):
        refused(post(player, f"me/{path}", kind="email", confirm=player.account), 403, "forbidden")
    statuses = [post(player, "me/unlink", kind="email", password="no").status_code for _ in range(6)]
    assert statuses == [403] * 5 + [429]
    assert ok(player.ops("unlink", {"kind": "email"}))["logins"] == ["device"]
    ok(post(player, "me/recovery-code"))


def test_a_password_that_a_busy_worker_never_checked_is_no_guess(api, monkeypatch):
    right = partial(log_in, api, "email", email=link_email(api.player()), password=PASSWORD)
    with monkeypatch.context() as busy:
        busy.setattr("grantlane.core.accounts.hashing._WAITING", 0)
        for _ in range(6):
            refused(right(), 503, "unavailable")
    ok(right())
