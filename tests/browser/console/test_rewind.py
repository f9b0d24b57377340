from playwright.sync_api import expect

from grantlane.ops.support import readings
from tests.ops.support.timelines import damage, play


def rich(*amounts):
    return [{"gold & gems": gold, "turn": turn, "rest": "x" * 900} for turn, gold in enumerate(amounts)]


def test_a_path_in_a_diff_leads_to_the_save_that_changed_it_and_back_to_before(serve, console):
    player = serve("").player()
    saves = rich(5, 5, 5, 900, 900)
    play(player, *saves)
    ops = console(f"players/{player.account}/history?old=1", api=player.api)
    ops.page.get_by_role("link", name="/gold & gems").click()
    found = ops.page.get_by_role("region", name="Which save changed a value?")
    expect(found.locator("td:not(.actions)")).to_have_text(
        [
            *("Version 4", "2030-01-07 12:03:00", "5", "900"),
            *("Version 1", "2030-01-07 12:00:00", "absent", "5"),
        ]
    )
    ops.press("Roll back to before")
    expect(ops.dialog).to_contain_text("Roll back to “Version 3”?")
    expect(ops.dialog.locator("td")).to_have_text(["/gold & gems", "900", "5", "/turn", "4", "2"])
    ops.agree("Roll back")
    assert player.data() == saves[2]
    expect(found.locator("tbody tr").first).to_contain_text("Version 6")

    ops.page.get_by_role("link", name="Every save").click()
    journal = ops.page.get_by_role("region", name="The journal")
    expect(journal.locator("tbody tr")).to_have_count(6)
    ops.press("Pin", journal.locator("tr", has_text="Version 2"))
    ops.agree("Pin")
    assert [each["ver"] for each in player.history() if each["pin"] is not None] == [2]
    journal.get_by_role("link", name="Version 4").click()
    expect(ops.page.locator(".tree .leaf").first).to_have_text("gold & gems900")


def test_a_search_says_how_far_it_went_and_what_it_could_not_read(serve, console, monkeypatch):
    player = serve("").player()
    play(player, *rich(1, 1, 1, *[2] * 6))
    damage(player, 3)
    player.open()
    monkeypatch.setattr(readings, "MOST_VERSIONS", 1)
    ops = console(f"players/{player.account}/history", api=player.api)
    found = ops.page.get_by_role("region", name="Which save changed a value?")

    def trace(pointer):
        ops.page.get_by_label("JSON Pointer").fill(pointer)
        ops.press("Trace")

    trace("gold")
    expect(found.get_by_role("alert")).to_contain_text("starts with '/'")
    trace("/gold & gems")
    expect(found).to_contain_text("Looked back to version 9")
    ops.press("Look further back")
    expect(found.locator("td").first).to_have_text("not exact Version 9or an earlier one, after Version 2")
    expect(found).to_contain_text("6 damaged versions could not be read")


def test_a_typed_time_is_taken_in_the_chosen_zone(serve, console):
    player = serve("").player()
    saves = rich(1, 2, 3)
    play(player, *saves, minutes=60)
    ops = console(f"players/{player.account}/history", api=player.api, timezone_id="Europe/Berlin")
    found = ops.page.get_by_role("region", name="The save at a time")

    def find(time, zone):
        found.get_by_label("Time", exact=True).fill(time)
        found.get_by_label("Time zone").select_option(zone)
        ops.press("Find")

    for time, zone, problem in (
        ("2029-02-30 12:00", "UTC", "no time in UTC"),
        ("2029-03-25 02:30", "Europe/Berlin", "no time in Europe/Berlin"),
        ("2030-01-07 15:01", "UTC", "up to now"),
        ("2030-01-07 12:30", "Europe/Berlin", "no save from 2030-01-07T11:30:00Z"),
    ):
        find(time, zone)
        expect(found.get_by_role("alert")).to_contain_text(problem)
    find("2030-01-07 14:30", "UTC")
    expect(found.locator("tbody")).to_contain_text("Version 3")
    find("2030-01-07 14:30", "Europe/Berlin")
    expect(found).to_contain_text("2030-01-07 13:30:00 UTC, which is 2030-01-07 14:30:00 in Europe/Berlin")
    expect(found.get_by_label("Time zone")).to_have_value("Europe/Berlin")
    expect(found.get_by_label("Time", exact=True)).to_have_value("2030-01-07 14:30:00")
    ops.press("Roll back", found)
    ops.agree("Roll back")
    assert player.data() == saves[1]


def test_every_page_warns_of_a_doubted_clock(console, monkeypatch):
    monkeypatch.setattr("grantlane.platform.clockwatch.doubt", lambda _: "it has <b>leapt</b>")
    expect(console("players").page.get_by_text("pruning wait: it has <b>leapt</b>.")).to_be_visible()


def test_every_page_warns_of_a_rewound_database(console, player):
    tab = console("jobs")
    expect(tab.page.get_by_role("heading", name="Jobs").first).to_be_visible()
    warning = tab.page.get_by_text("The database may have been put back")
    expect(warning).to_have_count(0)
    player.open(seen={"ver": 5})
    tab.visit("players")
    expect(warning).to_be_visible()
    tab.page.get_by_role("link", name="See which").click()
    expect(tab.row("server_rewound")).to_contain_text("ver 5")
