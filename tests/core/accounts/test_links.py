from functools import partial

from tests.core.accounts.steps import PASSWORD, holding, link_email, log_in, me, post
from tests.support.client import key, ok, refused, together


def test_a_login_that_another_account_holds_merges_nothing(plain):
    player, other = plain.player(), plain.player()
    ok(player.save({"mine": 1}))
    ok(other.save({"theirs": 2}))
    email = link_email(other)
    shown = {"account_id": other.account, "realms": other.get("/api/me")["realms"]}

    for answer, expected in (
        (post(player, "me/link/device", device_id=other.device), shown),
        (post(player, "me/link/email", email=email, password=PASSWORD), shown),
        (post(player, "me/link/email", email=email, password="not the password"), None),
    ):
        assert refused(answer, 409, "login_taken")["other"] == expected
    assert (player.data(), player.get("/api/me")["logins"]) == ({"mine": 1}, ["device"])
    assert other.data() == {"theirs": 2}
    assert ok(log_in(plain, "email", email=email, password=PASSWORD))["account_id"] == other.account


def test_of_accounts_that_race_for_an_email_one_gets_it(plain):
    players, email = [plain.player() for _ in range(3)], f"{key()}@example.com"
    answers = together(*[partial(post, p, "me/link/email", email=email, password=p.account) for p in players])
    assert sorted(each.status_code for each in answers) == [200, 409, 409]
    [winner] = [p.account for p, answer in zip(players, answers, strict=True) if answer.status_code == 200]
    assert ok(log_in(plain, "email", email=email, password=winner))["account_id"] == winner


def test_a_link_can_be_repeated_but_replaces_nothing(player):
    email = link_email(player)
    ok(post(player, "me/link/email", email=email, password=PASSWORD))
    ok(post(player, "me/link/device", device_id=player.device))
    refused(post(player, "me/link/email", email=email, password="another one"), 403, "forbidden")
    second = {"email": f"{key()}@example.com", "password": "another one"}
    assert refused(post(player, "me/link/email", **second), 400, "bad_request")["limit"] == 1
    ok(log_in(player.api, "email", email=email, password=PASSWORD))

    ok(post(player, "me/unlink", kind="email", password=PASSWORD))
    ok(post(player, "me/link/email", **second))
    refused(log_in(player.api, "email", email=email, password="another one"), 401, "unauthorized")


def test_the_last_login_cannot_be_unlinked(tower, player):
    refused(post(player, "me/unlink", kind="device"), 400, "bad_request")
    ok(post(player, "me/recovery-code"))
    assert ok(post(player, "me/unlink", kind="device"))["logins"] == ["recovery"]
    assert tower.player(player.device).account != player.account


def test_a_recovery_code_brings_the_account_to_a_new_device(tower, player):
    ok(player.save({"a": 1}))
    old, code = (ok(post(player, "me/recovery-code"))["recovery_code"] for _ in range(2))
    refused(log_in(tower, "recovery", recovery_code=old), 401, "unauthorized")

    ok(log_in(tower, "recovery", recovery_code=code))  # this answer is lost
    answer = ok(log_in(tower, "recovery", recovery_code=code.lower().replace("-", " ").replace("o", "0")))
    device = key()
    ok(post(holding(player, answer["token"]), "me/link/device", device_id=device))
    assert tower.player(device).data() == {"a": 1}
    assert code.replace("-", "") not in repr(tower.sql("SELECT * FROM logins WHERE kind = 'recovery'"))


def test_an_account_has_at_most_fifty_devices(player):
    for _ in range(49):
        ok(post(player, "me/link/device", device_id=key()))
    assert refused(post(player, "me/link/device", device_id=key()), 400, "bad_request")["limit"] == 50


def test_support_gives_a_player_who_lost_every_login_a_way_back(tower, player):
    ok(player.save({"a": 1}))
    old = ok(post(player, "me/recovery-code"))
    email = link_email(player)
    code = ok(player.ops("recovery-code", {}))["recovery_code"]
    refused(log_in(tower, "recovery", **old), 401, "unauthorized")

    back = holding(player, ok(log_in(tower, "recovery", recovery_code=code))["token"])
    assert back.data() == {"a": 1}
    ok(post(back, "me/password", recovery_code=code, new_password="another one"))
    assert ok(log_in(tower, "email", email=email, password="another one"))["account_id"] == player.account
    [entry] = ok(player.ops("audit"))["entries"]
    assert (entry["door"], entry["content"]) == ("POST /api/ops/recovery-code", {})


def test_a_lost_device_is_shut_out_and_this_one_keeps_the_account(tower, player):
    lost, device = tower.player(player.device, opened=False), key()
    ok(post(player, "me/recovery-code"))
    ok(post(player, "me/unlink", kind="device"))
    ok(post(player, "me/link/device", device_id=device))
    ok(post(player, "auth/logout", everywhere=True))
    refused(me(lost), 401, "unauthorized")
    assert tower.player(lost.device).account != player.account == tower.player(device).account


def test_a_taken_login_can_be_moved_and_both_saves_stay_in_reach(plain):
    player, other = plain.player(), plain.player()
    ok(player.save({"mine": 1}))
    ok(other.save({"theirs": 2}))
    login = {"email": link_email(other), "password": PASSWORD}
    there = holding(other, ok(log_in(plain, "email", **login))["token"])
    code = ok(post(there, "me/recovery-code", password=PASSWORD))
    ok(post(there, "me/unlink", kind="email", password=PASSWORD))
    ok(post(player, "me/link/email", **login))
    assert holding(player, ok(log_in(plain, "email", **login))["token"]).data() == {"mine": 1}
    assert holding(other, ok(log_in(plain, "recovery", **code))["token"]).data() == {"theirs": 2}
