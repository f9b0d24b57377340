"""What holds on every page. The pages are read from the console's own menus, so a new one is covered."""

import re
import uuid
from urllib.parse import quote

from playwright.sync_api import expect

from tests.support.client import key, ok, refused

MARKUP = "<img src=x onerror=alert(1)><blink>&amp;"
SHOWING_IT = ("overview", "save", "parts", "history", "items", "grants", "ledger", "flags", "audit")
PHONE = {"viewport": {"width": 360, "height": 700}}


def routes(ops, menu):
    links = ops.page.get_by_role("navigation", name=menu).get_by_role("link")
    links.first.wait_for()
    return [link.get_attribute("href")[2:] for link in links.all()]


def test_markup_stays_text_on_every_page_and_none_is_wider_than_a_phone(serve, console, tmp_path):
    items = f"id,name,lane,tier,grade\nodd,{MARKUP},weapon,1,common"
    toml = '[save]\nsummary = ["/hero"]\n[inventory]\nbags = ["/bag"]\nauthority = "mirror"'
    api = serve(toml, files={"items.csv": items}, backup_url=str(tmp_path))
    player, hero = api.player(realm=MARKUP), f"{MARKUP}\u202e{key()}"
    bag = [*player.gift("odd", currency={"gold": 1}, gid=MARKUP)["items"], {"uid": MARKUP, MARKUP: MARKUP}]
    ok(player.save({"hero": hero, MARKUP: MARKUP, "bag": bag, "grantAck": {"through": 1}}))
    ok(player.save({"hero": hero, "bag": [], "grantAck": {"through": 1}, MARKUP: 1}))
    refused(player.battle(MARKUP), 400, "bad_request")
    ok(player.ops("pin", {"request_id": key(), "id": 1, "note": MARKUP}))
    ok(player.ops("ban", {"reason": MARKUP}))
    ops = console(f"players/{player.account}/overview?realm={quote(MARKUP)}", api=api, **PHONE)

    def check(where, element=None):
        assert ops.page.locator("blink, img:not(.brand img)").count() == 0, where
        assert ops.page.get_by_role("alert").all_inner_texts() == [], where
        assert ops.page.evaluate("document.documentElement.scrollWidth") <= 360, where
        assert "\u202e" not in ops.page.locator("body").inner_text(), where
        if element:
            expect(element).to_contain_text(MARKUP)

    tabs = routes(ops, "Player")
    assert len(tabs) >= 10
    questions = ("old=1", f"pointer=/{quote(MARKUP)}&list=journal&at=2030-01-07T12:00:00Z")
    for route in [*routes(ops, "Pages"), *tabs, *(f"{tabs[3]}&{each}" for each in questions)]:
        ops.visit(route)
        name = route.removeprefix(f"players/{player.account}/").partition("?")[0]
        # Other tests' rows can crowd this player's out of the pages about everybody.
        shows_it = name in SHOWING_IT and route.startswith("players/")
        check(route, shows_it and ops.page.locator(".card", has_text=MARKUP).first)
        if verb := {"history": "Roll back", "items": "Redeliver", "grants": "Revoke"}.get(name):
            ops.page.get_by_role("button", name=verb).first.click()
            expect(ops.dialog.get_by_role("button", name=verb)).to_be_enabled()
            check(verb, ops.dialog.locator(".preview"))
    ops.visit("players")
    ops.find(hero)
    ops.press("Search every save's summary")
    check("results", ops.row(player.account))


def test_every_page_of_an_account_with_nothing_in_it(tower, console):
    player = tower.player(opened=False)
    ops = console(f"players/{player.account}")
    for route in routes(ops, "Player"):
        ops.visit(route)
        assert ops.page.get_by_role("alert").all_inner_texts() == [], route
        assert ops.page.locator(".card :is(.empty, .note)").count() > 0, route
    ops.visit(f"players/{uuid.uuid4()}")
    expect(ops.page.get_by_role("alert")).to_contain_text("There is no account")


def test_lists_page_and_a_failed_page_can_be_tried_again(player, console):
    player.gift(*["oak-club"] * 70, currency={f"coin-{number}": 1 for number in range(60)})
    ops = console(f"players/{player.account}/ledger")
    rows = ops.page.locator("tbody tr")
    expect(rows).to_have_count(50)
    ops.page.route("**/api/ops/ledger*", lambda route: route.abort(), times=1)
    ops.press("Show more")
    expect(ops.page.get_by_role("alert")).to_contain_text("did not answer")
    ops.press("Try again")
    expect(rows).to_have_count(60)
    ops.visit(f"players/{player.account}/items")
    ops.press("Show more")
    expect(rows).to_have_count(70)
    assert len(set(rows.all_inner_texts())) == 70
    expect(ops.page.get_by_text("Show more")).to_have_count(0)
    player.gift("ember-dagger")
    ops.page.get_by_label("Item name or uid").fill("DAGG")
    ops.press("Filter")
    expect(rows).to_have_text([re.compile("^Ember Dagger")])


def test_a_chart_and_its_table_give_the_same_counts(serve, console):
    api = serve()
    player = api.player()
    for minutes in (1, 60, 0):
        ok(player.battle(won=False))
        api.clock.advance(minutes=minutes)
    ops = console(f"players/{player.account}/flags?days=1", api=api)
    bars = ops.page.locator("svg rect.series-0")
    expect(bars).to_have_count(2)
    first, second = (float(bar.get_attribute("height")) for bar in bars.all())
    assert first == 2 * second > 0
    ops.page.get_by_text("Show as a table").click()
    assert ops.page.locator("figure td").all_inner_texts()[-6:] == [
        *("2030-01-07 11:00", "0"),
        *("2030-01-07 12:00", "2"),
        *("2030-01-07 13:00", "1"),
    ]
