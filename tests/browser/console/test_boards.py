from playwright.sync_api import expect

from tests.support.client import key, ok


def test_support_removes_a_cheat_and_freezes_a_tile(tower, console):
    cheat = tower.player()
    ok(cheat.save({"heroName": f"<b>{key()}", "maxFloor": 0}))
    ok(cheat.ops("scores", {"request_id": key(), "board": "floors", "score": "1e999"}))
    ops = console("boards?board=floors")
    expect(ops.row(cheat.data()["heroName"])).to_contain_text("1e+999")
    ops.visit(f"players/{cheat.account}/scores")
    ops.press("Remove")
    ops.agree("Remove")
    assert cheat.get("/api/boards/floors/me")["me"] is None

    ops.visit("tiles")
    for verb, frozen in (("Freeze", True), ("Thaw", False)):
        ops.page.get_by_role("button", name=verb).first.click()
        ops.agree(verb)
        assert cheat.get("/api/tiles")["tiles"][0]["frozen"] is frozen
