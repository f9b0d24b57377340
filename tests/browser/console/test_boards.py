import re

from playwright.sync_api import expect

from tests.support.client import key, ok


def test_support_removes_a_cheat_and_looks_up_and_freezes_a_tile(tower, console):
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
    for typed, shown in (
        ("seven", "must be a whole number"),
        ("1001", "the last is 1000"),
        ("777", "nobody"),
    ):
        ops.page.get_by_label("Tile number").fill(typed)
        ops.press("Filter")
        expect(ops.page.locator(".card :is([role=alert], tbody tr)")).to_have_text([re.compile(shown)])
    for verb, frozen in (("Freeze", True), ("Thaw", False)):
        ops.press(verb)
        ops.agree(verb)
        assert ok(tower.ops("tiles", tile=777))["tiles"][0]["frozen"] is frozen
    ops.row("open").wait_for()
    for tile in (777, 778):
        ok(tower.ops("tiles/freeze", {"tile": tile, "frozen": False}))
    ops.press("Freeze")
    expect(ops.dialog.locator(".caution li")).to_have_text([re.compile("^Thawed tile 777")])
    ops.visit("audit")
    expect(ops.page.locator("summary").nth(3)).to_have_text("Froze tile 777")
