import asyncio
from contextlib import asynccontextmanager
from random import Random

import pytest

from grantlane.core.accounts import sessions
from tests.core.accounts.steps import PASSWORD, holding, link_email, log_in, me, post
from tests.support.client import key, ok, refused


@pytest.fixture
def api(serve):
    return serve("", secret=key())


def new_code(player, **proof):
    return ok(post(player, "me/recovery-code", **proof))


class Thief:
    """Starts with a token, tries whatever the doors offer, and keeps every way in that it gains."""

    def __init__(self, owner):
        self.api, self.player = owner.api, holding(owner)
        self.logins, self.proof = [], {}

    def _try(self, path, kind=None, **body):
        answer = post(self.player, path, **body)
        if answer.status_code == 200 and kind:
            self.logins.append((kind, answer.json() if kind == "recovery" else body))
        return answer.status_code == 200

    def device(self):
        self._try("me/link/device", "device", device_id=key())

    def email(self):
        if self._try("me/link/email", "email", email=f"{key()}@example.com", password="the thief's"):
            self.proof = {"password": "the thief's"}

    def code(self):
        self._try("me/recovery-code", "recovery", **self.proof)

    def unlink_code(self):
        post(self.player, "me/unlink", kind="recovery", **self.proof)

    def unlink_others(self):
        for kind in ("device", "email"):
            post(self.player, "me/unlink", kind=kind, **self.proof)

    def reclaim(self):
        for kind, body in self.logins[::-1]:
            if kind != "device" and (answer := log_in(self.api, "reclaim", **body)).status_code == 200:
                self.player = holding(self.player, answer.json()["token"])
                return

    def is_out(self):
        answers = [me(self.player)]
        for kind, body in self.logins:
            answers += [log_in(self.api, kind, **body), log_in(self.api, "reclaim", **body)]
        return all(each.json().get("account_id") != self.player.account for each in answers)


MOVES = ["device", "email", "code", "unlink_code", "unlink_others", "reclaim"]
THEFTS = [
    ["device", "email", "code", "unlink_others"],
    ["code", "code", "reclaim"],
    ["email", "reclaim", "code", "reclaim"],
    ["device", "unlink_code"],
    *(Random(seed).choices(MOVES, k=8) for seed in range(3)),
]


@pytest.mark.parametrize("has", ["code", "password"])
def test_an_owner_ends_whatever_a_thief_has_made_of_a_token(api, has):
    for moves in THEFTS:
        api.clock.advance(hours=1)  # the thief's wrong passwords come from the same address
        owner, device = api.player(), key()
        ok(owner.save({"a": 1}))
        proof = new_code(owner) if has == "code" else {"email": link_email(owner), "password": PASSWORD}
        thief = Thief(owner)
        for move in moves:
            getattr(thief, move)()
        ok(me(thief.player))

        ok(log_in(api, "reclaim", **proof, device_id=device))  # this answer is lost
        back = holding(owner, ok(log_in(api, "reclaim", **proof, device_id=device))["token"])
        assert thief.is_out(), moves
        assert ok(me(back))["logins"] == ["device", "recovery" if has == "code" else "email"]
        assert api.player(device).data() == {"a": 1}
        assert api.player(owner.device).account != owner.account


def test_a_thief_cannot_push_the_owners_code_out(api):
    owner = api.player()
    new_code(owner)  # this answer is lost
    code = new_code(owner)
    for _ in range(25):
        new_code(owner)
    assert api.sql("SELECT count(*) FROM earlier_codes WHERE account_id = $1", owner.account) == [(20,)]
    assert ok(log_in(api, "reclaim", **code))["account_id"] == owner.account
    ok(log_in(api, "recovery", **code))


def test_a_replaced_code_ends_after_thirty_days_or_when_it_is_shown(api):
    player, foreign = api.player(), new_code(api.player())["recovery_code"]
    first, leaked = new_code(player), new_code(player)
    refused(post(player, "me/recovery-code", old_code=foreign), 403, "forbidden")
    new_code(player, old_code=leaked["recovery_code"])
    refused(log_in(api, "reclaim", **leaked), 401, "unauthorized")
    api.clock.advance(days=30)
    refused(log_in(api, "reclaim", **first), 401, "unauthorized")


def test_a_code_that_the_password_replaced_ends_at_once(api):
    player = api.player()
    link_email(player)
    old = new_code(player, password=PASSWORD)
    new_code(player, password=PASSWORD)
    refused(log_in(api, "reclaim", **old), 401, "unauthorized")


def test_a_refused_reclaim_changes_nothing(api):
    player = api.player()
    code, email = new_code(player), link_email(player)
    for body, *expected in (
        ({}, 400, "bad_request"),
        ({"email": email}, 400, "bad_request"),
        ({"email": email, "password": PASSWORD, **code}, 400, "bad_request"),
        ({"email": email, "password": "wrong"}, 401, "unauthorized"),
        ({"recovery_code": "wrong"}, 401, "unauthorized"),
        ({**code, "device_id": api.player().device}, 409, "login_taken"),
    ):
        refused(log_in(api, "reclaim", **body), *expected)
    ok(player.ops("ban", {"reason": "cheating"}))
    refused(log_in(api, "reclaim", **code), 403, "banned")
    ok(player.ops("unban", {}))
    assert ok(me(player))["logins"] == ["device", "email", "recovery"]


@pytest.mark.parametrize("kind", ["device", "recovery"])
def test_a_login_that_was_under_way_gets_no_token(api, monkeypatch, kind):
    owner, start = api.player(), sessions.start
    proof = {"email": link_email(owner), "password": PASSWORD}
    body = {"device_id": owner.device} if kind == "device" else new_code(owner, password=PASSWORD)

    async def late(call, account):
        monkeypatch.undo()
        await asyncio.to_thread(lambda: ok(log_in(api, "reclaim", **proof)))
        return await start(call, account)

    monkeypatch.setattr(sessions, "start", late)
    assert log_in(api, kind, **body).json().get("account_id") != owner.account


def test_a_token_alone_gets_no_code_from_an_account_that_has_just_got_a_password(api, monkeypatch):
    owner, locked = api.player(), sessions.locked

    @asynccontextmanager
    async def late(call):
        monkeypatch.undo()
        await asyncio.to_thread(link_email, owner)
        async with locked(call) as tx:
            yield tx

    monkeypatch.setattr(sessions, "locked", late)
    refused(post(owner, "me/recovery-code"), 403, "forbidden")


def test_support_reclaims_an_account_that_had_no_proof(api):
    owner = api.player()
    thief = Thief(owner)
    for move in ("code", "code", "email", "device"):
        getattr(thief, move)()
    code = ok(owner.ops("reclaim", {}))
    assert thief.is_out()
    assert ok(me(holding(owner, ok(log_in(api, "recovery", **code))["token"])))["logins"] == ["recovery"]
    assert code["recovery_code"] not in owner.ops("audit").text


def test_deletion_takes_the_earlier_codes(api):
    player = api.player()
    new_code(player), new_code(player)
    ok(post(player, "me/delete", confirm=player.account))
    assert api.sql("SELECT place FROM earlier_codes WHERE account_id = $1", player.account) == []
