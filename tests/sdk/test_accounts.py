"""Tokens, logins, and moving a device between accounts."""

from tests.sdk.driver import NEW_GAME, SAVES
from tests.sdk.steps import in_step, progress, refusal, win
from tests.support.client import key, ok


def email():
    return {"email": f"{key()}@example.test", "password": "correct horse"}


def test_an_expired_token_is_replaced_unnoticed(game, api):
    game.network.forget()
    api.clock.advance(hours=25)
    game.play(xp=1)
    assert game.call("save")["state"] == "saved"
    assert len(game.network.seen("POST /api/auth/device")) == 1
    assert game.network.seen("POST /api/save/open") == []
    assert game.owner().data()["xp"] == 1


def test_a_taken_login_offers_a_switch_that_mixes_no_saves(game, owner, device):
    login = email()
    assert game.call("account.link", login) == ["device", "email"]
    other = device().start(NEW_GAME | {"hero": "Guest"}).settle()
    guest = other.owner()
    taken = refusal(other, "account.link", login)
    assert (taken.code, taken.problem["other"]["account_id"]) == ("login_taken", owner.account)
    assert refusal(other, "account.log_in", login | {"password": "wrong horse"}).code == "unauthorized"

    # The server refuses this progress, so it is still unsent at the switch.
    other.play(xp=8, pad="x" * 210_000)
    other.call("account.log_in", login)
    assert other.settle().state == owner.data() and progress(owner.data()) == progress(game.state)
    assert other.restart().owner().account == owner.account

    other.call("account.log_out")
    assert (other.state["hero"], other.state["xp"]) == ("Guest", 8)
    other.play(pad="")
    in_step(other, guest)
    assert owner.data()["hero"] == "Ash"


def test_a_recovery_code_outlives_the_store(game, owner):
    code = game.call("account.recovery_code")
    game.crash()
    game.wipe()
    assert game.start().settle().owner().account != owner.account
    game.call("account.log_in", {"recovery_code": code})
    assert game.restart().owner().account == owner.account
    in_step(game, owner)
    assert game.state["hero"] == "Ash"


def test_passwords_unlinking_export_and_deletion(game, owner):
    login = email()
    assert refusal(game, "account.log_out").code == "last_login"
    game.call("account.link", login)
    assert refusal(game, "account.unlink", "email").code == "forbidden"
    game.call("account.change_password", "battery staple", password=login["password"])
    code = game.call("account.recovery_code", password="battery staple")
    assert game.call("account.unlink", "email", recovery_code=code) == ["device", "recovery"]
    assert game.call("account.export")["tables"]["saves"][0]["data"]["hero"] == "Ash"
    game.call("account.delete")
    assert progress(game.restart().settle().state) == NEW_GAME
    assert game.call("account.me")["account_id"] != owner.account
    assert owner.ops("export").status_code == 404


def test_a_deletion_whose_answer_is_lost_does_not_save_the_progress_anew(game, owner):
    game.network.fail(["POST /api/me/delete"], "lost")
    assert refusal(game, "account.delete").code == "offline"
    game.restart().settle()
    assert progress(game.state) == NEW_GAME and game.owner().account != owner.account


def test_an_unlinked_device_is_told_and_keeps_its_unsent_progress(game, owner):
    login = email()
    game.call("account.link", login)
    club = win(game)
    game.settle().network.offline = True
    game.play(xp=9)
    game.call("save")
    game.crash()
    ok(owner.ops("unlink", {"kind": "device"}))
    game.network.offline = False
    game.network.forget()
    assert game.start().shows("refused")["code"] == "signed_out"
    assert game.network.seen(*SAVES) == []

    game.call("account.log_in", login)
    owner = game.settle().restart().settle().owner()
    assert (owner.data()["xp"], game.uids, owner.wallet()) == (9, [club], {"gold": 10})


def test_reclaiming_shuts_out_a_thief_who_has_the_device_id_and_keeps_unsent_progress(game, owner, api):
    code = {"recovery_code": game.call("account.recovery_code")}
    stolen = email()
    ok(owner.request("POST", "/api/me/link/email", stolen))
    ok(owner.request("POST", "/api/me/recovery-code", {"password": stolen["password"]}))
    game.network.fail(["POST /api/auth/reclaim"], "lost")
    assert refusal(game, "account.reclaim", code).code == "offline"
    game.play(xp=9)
    game.call("account.reclaim", code)

    back = game.settle().restart().settle().owner()
    assert (back.account, back.data()["xp"]) == (owner.account, 9)
    assert game.call("account.me")["logins"] == ["device", "recovery"]
    assert owner.request("GET", "/api/me").status_code == 401
    assert api.player(owner.device).account != owner.account
    game.call("account.recovery_code", None, code["recovery_code"])
    assert refusal(game, "account.reclaim", code).code == "unauthorized"


def test_reclaiming_on_another_device_moves_there(game, owner, device):
    login = email()
    game.call("account.link", login)
    other = device().start(NEW_GAME | {"hero": "Guest"}).settle()
    other.call("account.reclaim", login)
    assert other.settle().restart().settle().state["hero"] == "Ash"
    assert owner.request("GET", "/api/me").status_code == 401
    other.call("account.log_out")
    assert other.state["hero"] == "Guest"
