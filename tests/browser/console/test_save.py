from pathlib import Path

from playwright.sync_api import expect

from tests.support.client import ok

ODD = rb'"9":1e400,"1":12345678901234567890,"a/b":{"":[[],{},1.10,"}]\"\\","caf\u00e9"]},"__proto__":-0'


def test_a_save_of_16_mb_is_browsed_searched_and_downloaded_as_spelled(plain, console):
    player = plain.player()
    log = b",".join(b'{"turn":%d,"note":"%b"}' % (turn, b"x" * 75) for turn in range(158_000))
    text = b'{"log":[%b],%b}' % (log, ODD)
    assert 15_800_000 < len(text) < 16_000_000
    ok(player.save(text))
    ops = console(f"players/{player.account}/save", api=plain)
    tree, leaves = ops.page.locator(".tree"), ops.page.locator(".tree .leaf")

    def search(wanted):
        ops.page.get_by_label("Search the save").fill(wanted)
        ops.press("Search")

    expect(leaves).to_have_text(["91e400", "112345678901234567890", "__proto__-0"])
    for label in ("158,000 elements", "150,000 … 157,999", "157,900 … 157,999", '{"turn":157999,'):
        tree.locator("summary", has_text=label).click()
    expect(leaves.first).to_have_text("turn157999")
    assert tree.locator("*").count() < 2000

    search("CAFÉ")
    ops.press("/a~1b//4")
    expect(leaves).to_have_text(["21.10", r'3"}]\"\\"', r'4"caf\u00e9"'])
    search("/log/77")
    expect(leaves.first).to_have_text("turn77")
    search("turn")
    ops.press("Show more")
    expect(ops.page.locator("tbody tr").last).to_have_text("/log/99/turn99")
    search("absent")
    expect(ops.page.get_by_text("Nothing in the save matches")).to_be_visible()

    with ops.page.expect_download() as download:
        ops.press("Download")
    assert Path(download.value.path()).read_bytes() == text
