from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from grantlane.ops.backup import sweep
from tests.ops.backup.site import Site, reach_only
from tests.support.app import TOWER
from tests.support.client import ok
from tests.support.seaweed import BUCKET, seaweed


def run_the_nightly_sweep(api, place):
    with ThreadPoolExecutor(1) as thread:
        thread.submit(Site(api, place, TOWER).run_job, sweep.JOB).result()


def test_the_first_page_warns_of_backups_that_are_missing_old_or_off(url, serve, console, tmp_path):
    api = serve(url=url, backup_url=str(tmp_path))
    ops = console(api=api)
    warnings = ops.page.locator(".page > .note")
    expect(warnings).to_contain_text("No nightly backup has succeeded yet")
    run_the_nightly_sweep(api, str(tmp_path))
    ops.visit("players?again")
    expect(warnings).to_have_count(0)

    api.clock.advance(days=5)
    ops.visit("jobs")
    expect(ops.row("backup").locator(".badge")).to_have_text(["overdue"])
    ops.visit("players")
    expect(warnings).to_contain_text("The last complete backup is 5 days old")

    off = console(api=serve(url=url))
    expect(off.page.locator(".page > .note")).to_contain_text("Backups are off")
    off.visit("backups")
    expect(off.page.locator(".stats .badge")).to_have_text(["off"])


@pytest.mark.long
def test_the_backup_page_lists_a_bucket_and_says_when_it_cannot(url, serve, console, monkeypatch):
    place = f"s3://{BUCKET}/tower"
    with seaweed() as variables:
        reach_only(variables, monkeypatch)
        api = serve(url=url, backup_url=place)
        player = api.player()
        for day in (1, 2):
            api.clock.advance(days=1)
            ok(player.save({"day": day}))
            run_the_nightly_sweep(api, place)
        ops = console("backups", api=api)
        expect(ops.page.get_by_role("region", name="Shared archives")).to_contain_text(f"kept in {place}")
        expect(ops.page.locator(".stats dd")).to_have_text(["idle", "2030-01-09 12:00:00", "1", "0"])
        ops.visit(f"players/{player.account}/backups")
        expect(ops.page.locator("tbody time")).to_have_text(["2030-01-09 12:00:00", "2030-01-08 12:00:00"])

        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "a-wrong-key")
        ops = console("backups", api=serve(url=url, backup_url=place))
        expect(ops.page.get_by_role("alert")).to_contain_text(f"{place} cannot be listed")
        shown = ops.page.locator("body").inner_text()
        assert "403" in shown and variables["AWS_ACCESS_KEY_ID"] not in shown
