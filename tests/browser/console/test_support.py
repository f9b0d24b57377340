"""The work of a support agent, from the first click to what the player gets."""

import re

from playwright.sync_api import expect

from tests.support.app import TOWER
from tests.support.client import key, ok


def test_an_agent_finds_a_player_and_returns_a_lost_item(serve, console):
    api, name = serve(TOWER.replace('authority = "server"', 'authority = "mirror"')), f"Mira {key()}"
    player = api.player()
    dagger = player.gift("ember-dagger")["items"][0] | {"level": 7}
    save = {"heroName": name, "grantAck": {"through": 1}}
    ok(player.save(save | {"bag": [dagger]}))
    ok(player.save(save | {"bag": []}))

    ops = console(api=api)
    ops.page.get_by_label("Value", exact=True).fill(name[2:].upper())
    ops.press("Find")
    ops.page.get_by_role("link", name=name).click()
    ops.row("left the save").get_by_role("link").click()
    ops.press("Redeliver", ops.row("Ember Dagger"))
    expect(ops.dialog).to_contain_text("level7")
    assert player.pending() == []
    ops.agree("Redeliver")
    [grant] = player.pending()
    assert (grant["source"], grant["items"][0]["state"]) == ("redelivery", dagger)

    ops.press("Redeliver")
    expect(ops.dialog).to_contain_text("already on its way, in grant 2")
    expect(ops.dialog.get_by_role("button", name="Redeliver")).to_be_disabled()
    ops.visit(f"players/{player.account}/audit")
    expect(ops.row("redeliver")).to_contain_text(dagger["uid"])


def test_a_rollback_is_previewed_and_cancelling_changes_nothing(player, console):
    ok(player.save({"maxFloor": 3, "title": "Squire"}))
    ok(player.save({"maxFloor": 9}))
    history = player.history()
    ops = console(f"players/{player.account}/history")
    for cancel in (lambda: ops.press("Cancel"), lambda: ops.page.keyboard.press("Enter")):
        ops.press("Roll back", ops.row("timed"))
        expect(ops.dialog.locator("th")).to_have_text(["Path", "Now", "After the rollback"])
        expect(ops.dialog.locator("td")).to_have_text(["/maxFloor", "9", "3", "/title", "absent", '"Squire"'])
        cancel()
        expect(ops.dialog).to_have_count(0)
    assert (ops.writes(), player.data(), player.history()) == ([], {"maxFloor": 9}, history)

    ops.press("Roll back", ops.row("timed"))
    ops.agree("Roll back")
    assert player.data() == {"maxFloor": 3, "title": "Squire"}
    ops.press("Pin", ops.row("rollback"))
    ops.dialog.get_by_label("Note").fill("Before the ticket")
    ops.agree("Pin")
    ops.press("Unpin", ops.row("Before the ticket"))
    ops.agree("Unpin")
    assert {each["pin"] for each in player.history()} == {None}


def test_a_grant_whose_answer_is_lost_is_paid_once_and_can_be_revoked(player, console):
    ops = console(f"players/{player.account}/grants")

    def review():
        for label, value in {"Item": "oak club", "Currency": "gold", "Amount": "50", "Extra": extra}.items():
            ops.page.get_by_label(label).fill(value)
        ops.press("Review grant")

    def lose_answer(route):
        route.fetch()
        route.abort()

    extra = '{"xp":12345678901234567890}'
    review()
    expect(ops.dialog).to_contain_text("the balance goes from 0 to 50")
    ops.page.route(re.compile("/api/ops/grants"), lose_answer, times=2)
    for verb in ("Grant", "Try again"):
        ops.press(verb, ops.dialog)
        expect(ops.dialog.get_by_role("alert")).to_contain_text("It may have gone through")
    ops.page.reload()
    ops.enter(player.api.ops_key)
    review()
    ops.agree("Grant")
    expect(ops.notice).to_contain_text("nothing was done twice")
    [grant] = player.pending()
    assert [write.post_data_json["gid"] for write in ops.writes()] == [grant["gid"]] * 3
    assert (player.wallet(), grant["extra"]) == ({"gold": 50}, {"xp": 12345678901234567890})

    player.gift(currency={"gold": -30})
    ops.press("Revoke", ops.row("Oak Club"))
    expect(ops.dialog).to_contain_text("20 of its 50 gold is taken back")
    ops.agree("Revoke")
    expect(ops.notice).to_contain_text("1 item died; 20 gold taken back; 30 gold already spent")
    assert player.wallet() == {"gold": 0}


def test_a_ban_and_a_reset_reach_only_what_they_name(tower, player, console):
    hard = tower.player(player.device, "hard")
    ok(player.save({"maxFloor": 1})), ok(hard.save({"maxFloor": 2}))
    ops = console(f"players/{player.account}/overview?realm=hard")
    ops.press("Ban")
    ops.dialog.get_by_label("Reason").fill("Scripted battles")
    ops.dialog.get_by_label("Until").fill("2001-01-01T00:00")
    ops.press("Ban", ops.dialog)
    expect(ops.dialog.get_by_role("alert")).to_contain_text("Nothing was changed")
    ops.dialog.get_by_label("Until").fill("2999-01-01T08:00")
    ops.agree("Ban")
    assert player.request("GET", "/api/save").json()["until"] == "2999-01-01T08:00:00Z"
    ops.press("Lift ban")
    ops.agree("Lift ban")

    ops.press("Reset realm")
    ops.press("Reset realm", ops.dialog)
    ops.dialog.get_by_label("Type").fill("reset")
    assert len(ops.writes()) == 3
    ops.agree("Reset realm")
    assert (player.data(), hard.data()) == ({"maxFloor": 1}, None)
