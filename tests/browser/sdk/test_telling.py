"""What the badge and the dialog tell a player."""

import json
from datetime import timedelta

import jwt
import pytest
from playwright.sync_api import expect

from grantlane.settings import Jwt, read_environment
from tests.browser.sdk.tiny import TOML, Tiny, play, shows
from tests.support.client import key, ok
from tests.support.snapshots import snapshot


def cards(page):
    dialog = page.get_by_role("dialog")
    return [dialog.get_by_role("region", name=name) for name in ("On this device", "In the cloud")]


def test_with_no_summary_the_cards_show_what_differs(serve, other_origin, new_device):
    first, second = Tiny(serve(""), other_origin).pair(new_device)
    play(second, "state.res = [{ name: 'wood', n: 101 }]; state.gold = 9000.123; state.log = 'a'.repeat(500)")
    play(first, "state.res = [{ name: 'wood', n: 100 }]; state.gold = 0.5; state.log = 'b'.repeat(500)")
    first.get_by_role("button", name="Play here").click()
    mine, theirs = cards(first)
    expect(mine.get_by_role("term")).to_have_text(["Gold", "Log", "Res wood n"])
    here, there = (card.get_by_role("definition").all_inner_texts() for card in (mine, theirs))
    assert (here[::2], there[::2]) == (["0.5", "100"], ["9,000", "101"])
    assert here[1] != there[1] and here[1].startswith("500 characters")


def test_a_rewound_server_is_named_as_the_cause(tiny, new_device):
    page = tiny.open(new_device())
    play(page, "state.gold = 10")
    put_back = snapshot(tiny.api, tiny.player(page).account)
    play(page, "state.gold = 500")
    put_back()
    page.reload()
    expect(page.get_by_role("dialog")).to_contain_text("The server has lost progress")
    assert page.evaluate("state.gold") == 500
    page.get_by_role("button", name="Keep this device's save").click()
    shows(page, "Saved")
    assert tiny.player(page).data()["gold"] == 500


def test_a_rollback_is_told_and_stands(tiny, new_device):
    page = tiny.open(new_device())
    play(page, "state.gold = 10")
    ok(tiny.player(page).ops("rollback", {"request_id": key(), "ver": 1}))
    play(page, "state.gold = 11")
    shows(page, "Support rolled the save back")
    page.get_by_role("button", name="Continue").click()
    shows(page, "Support restored another save")
    assert play(page, "")["state"] == "saved" and tiny.player(page).data()["gold"] == 0
    page.get_by_role("button", name="OK").click()
    shows(page, "Saved")


def test_a_banned_player_reads_the_reason_and_the_end(tiny, new_device):
    page = tiny.open(new_device())
    until = tiny.api.clock.now + timedelta(days=40)
    ok(tiny.player(page).ops("ban", {"reason": "<b>Botting</b>", "until": until.isoformat()}))
    page.reload()
    shows(page, "<b>Botting</b>")
    shows(page, f"banned until {until:%b} {until.day}, {until.year}")


def test_a_user_whose_account_the_server_has_lost_keeps_the_save(serve, other_origin, new_device):
    secret = "s" * 32
    api = serve(
        TOML, jwt=read_environment({"GRANTLANE_JWT_KEY": secret, "GRANTLANE_JWT_ALGORITHM": "HS256"}).jwt
    )
    tiny, token = Tiny(api, other_origin), jwt.encode({"sub": key(), "exp": 2**32}, secret)
    page = tiny.open(new_device(), f"{{ login: () => ({{ jwt: '{token}' }}) }}")
    play(page, "state.gold = 500")
    account = page.evaluate("lane.account.me()")["account_id"]
    page.evaluate(
        "lane.account.recoveryCode().then((recoveryCode) => lane.account.reclaim({ recoveryCode }))"
    )
    me = page.evaluate("lane.account.me()")
    assert (me["account_id"], me["logins"]) == (account, ["jwt", "recovery"]), (
        "a reclaim keeps the game's login"
    )
    api.sql("DELETE FROM logins WHERE account_id = $1", account)
    page.reload()
    assert play(page, "await ready")["code"] == "signed_out"
    page.get_by_role("button", name="Play here").click()
    shows(page, "Saved")
    assert page.evaluate("lane.account.me()")["account_id"] != account and page.evaluate("state.gold") == 500


@pytest.mark.parametrize(("own", "asks"), [(3, False), (30, True)])
def test_a_game_that_has_only_begun_to_tick_gets_a_far_larger_cloud_save_unasked(
    serve, other_origin, new_device, own, asks
):
    secret = "s" * 32
    api = serve(TOML, jwt=Jwt(secret, "HS256"))
    tiny, token = Tiny(api, other_origin), jwt.encode({"sub": key(), "exp": 2**32}, secret)
    login = f"{{ login: () => ({{ jwt: '{token}' }}) }}"
    first = tiny.open(new_device(), login)
    play(first, "for (let n = 0; n < 200; n++) state[`upgrade${n}`] = 1")
    ticked = {"gold": 0, "maxFloor": 0, "bag": []} | {f"tick{n}": 1 for n in range(own)}

    second = tiny.open(new_device(), login, before=f"localStorage.save = '{json.dumps(ticked)}'")

    assert second.evaluate("[lane.status.state, 'upgrade0' in state]") == [
        "conflict" if asks else "saved",
        not asks,
    ]
    history = ok(api.ops("history", account=first.evaluate("lane.account.me()")["account_id"]))["versions"]
    assert history[0]["why"] == ("refused" if asks else "replaced")
