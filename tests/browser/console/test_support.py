"""The work of a support agent, from the first click to what the player gets."""

from playwright.sync_api import expect

from tests.support.app import TOWER
from tests.support.client import key, ok


def test_an_agent_finds_a_player_and_returns_a_lost_item(serve, console):
    api, name = (
        serve(TOWER.replace('authority = "server"', 'authority = "mirror"')),
        f"Lady Éowyn {key()[:8]}x",
    )
    player = api.player()
    dagger = player.gift("ember-dagger")["items"][0] | {"level": 7}
    save = {"heroName": name, "grantAck": {"through": 1}}
    ok(player.save(save | {"bag": [dagger]}))
    ok(player.save(save | {"bag": []}))

    ops = console(api=api)
    for value, clue in ((player.account[:8], "account id"), (f"{name[-9:-1]} EOW", "name")):
        ops.find(value)
        expect(ops.row(player.account).locator("td").nth(1)).to_have_text(clue)
    ops.page.get_by_role("link", name=name).click()
    expect(ops.row("item_missing")).to_contain_text("Ember Dagger")
    ops.row("left the save").get_by_role("link", name="Ember Dagger").click()
    ops.press("Redeliver", ops.row("Ember Dagger"))
    expect(ops.dialog).to_contain_text("level7")
    assert player.pending() == []
    ops.agree("Redeliver")
    [grant] = player.pending()
    assert (grant["source"], grant["items"][0]["state"]) == ("redelivery", dagger)

    expect(ops.row("Ember Dagger").locator(".badge")).to_have_text(["on its way"])
    ok(player.save(save | {"bag": [dagger], "grantAck": {"through": 2}}))
    ops.press("Refresh")
    expect(ops.row("Ember Dagger").locator(".badge")).to_have_text(["held"])

    player.gift(*["oak-club"] * 100, currency={"gold": 1500})
    ok(player.ops("revoke", {"request_id": key(), "gid": player.pending()[0]["gid"]}))
    ok(player.ops("rollback", {"request_id": key(), "id": 1}))
    ops.visit(f"players/{player.account}/audit")
    expect(ops.row(name).locator("summary")).to_have_text(
        [
            "Rolled the save back to version 1, of 2030-01-07 12:00:00 UTC",
            "Revoked grant 3; destroyed 100 \xd7 Oak Club; took back 1,500 gold",
            "Gave 100 \xd7 Oak Club, 1,500 gold, as grant 3",
            "Sent Ember Dagger again",
            "Gave Ember Dagger, as grant 1",
        ]
    )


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

    extra = '{"xp":12345678901234567890}'
    review()
    expect(ops.dialog).to_contain_text("the balance goes from 0 to 50")
    ops.lose_answers("grants", times=2)
    for verb in ("Grant", "Try again"):
        ops.press(verb, ops.dialog)
        expect(ops.dialog.get_by_role("alert")).to_contain_text("It may have gone through")
    ops.agree("Try again")
    expect(ops.notice).to_contain_text("nothing was done twice")
    [grant] = player.pending()
    assert [write.post_data_json["gid"] for write in ops.writes()] == [grant["gid"]] * 3
    assert (player.wallet(), grant["extra"]) == ({"gold": 50}, {"xp": 12345678901234567890})

    player.gift(currency={"gold": -30})
    ops.visit(f"players/{player.account}/grants?source=ops")
    ops.press("Revoke", ops.row("Oak Club"))
    expect(ops.dialog).to_contain_text("the balance goes from 20 to 0.Destroyed for good: Oak Club.")
    ops.dialog.get_by_label("keep the currency").check()
    expect(ops.dialog).to_contain_text("No balance changes")
    ops.dialog.get_by_label("keep the currency").uncheck()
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
    expect(ops.fault_at("Until")).to_contain_text("The end must be in the future")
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
