import errno
from datetime import timedelta
from uuid import UUID

import pytest

from grantlane.ops.backup import actions, archive, snapshot
from grantlane.ops.backup.errors import BackupError
from grantlane.ops.backup.folder import Folder
from grantlane.ops.backup.sweep import JOB
from grantlane.platform import clockwatch
from grantlane.platform.jobs.calls import calling
from grantlane.platform.jobs.runner import run_due
from tests.core.inventory.games import ack, holding
from tests.platform.jobs.support import flagged, status
from tests.support.client import ok


def test_an_archive_is_written_only_after_a_change(site, api):
    idle, busy = api.player(), api.player()
    for player in (idle, busy):
        ok(player.save({"day": 1}))
    site.back_up()
    api.clock.advance(days=1)
    ok(busy.save({"day": 2}))
    site.back_up()
    assert [len(site.files(each)) for each in (idle, busy, None)] == [1, 2, 1]


def test_only_the_owner_can_read_an_archive(site, api):
    player = api.player()
    site.back_up()
    (file,) = site.files(player)
    assert [path.stat().st_mode & 0o077 for path in (file, *file.parents[:3])] == [0] * 4


def test_play_goes_on_during_a_snapshot_and_stays_out_of_it(site, api):
    player = api.player()
    items = holding(player, "oak-club")
    seen = []

    class Playing:
        def add(self, record):
            if not seen:
                ok(player.save({"bag": items + player.gift("oak-club")["items"], **ack(2)}))
            seen.append(record)

    async def take(service):
        call = service.call()
        await snapshot.take(call, UUID(player.account), Playing())
        call.db.release()

    site.do(take)
    counts = {each.table: len(each.rows) for each in seen if isinstance(each, archive.Rows)}
    assert (counts["grants"], counts["items"], seen[-1].head["ver"], player.ver) == (1, 1, 1, 2)


def archives_of_days(site, player, days):
    for day in range(days):
        ok(player.api.player(player.device).save({"day": day}))
        site.archive(player)
        player.api.clock.advance(days=1)
    return site.files(player)


def test_retention_keeps_thirty_days_and_always_the_last_five(site, api):
    player = api.player()
    files = archives_of_days(site, player, 9)
    for days, first_kept in ((21, 0), (1, 1), (1000, 3), (0, 4), (0, 4)):
        api.clock.advance(days=days)
        site.archive(player)
        assert site.files(player) == files[first_kept:]


def test_a_good_archive_does_not_make_way_for_a_damaged_one(site, api, capsys):
    player = api.player()
    files = archives_of_days(site, player, 6)
    files[1].write_bytes(bytes(files[1].stat().st_size))
    api.clock.advance(days=40)
    assert site.do(actions.run) == 1
    assert site.files(player) == files and "is damaged" in capsys.readouterr().err


def test_a_doubted_clock_takes_archives_and_neither_deletes_nor_renames_any(site, api):
    async def doubting(service):
        with calling(service.call) as call:
            await clockwatch.check(call)
            assert clockwatch.is_doubted(call), "the tests' clock is years from the database's"
        return await actions.run(service)

    player = api.player()
    files = archives_of_days(site, player, 7)
    for days in (400, -800):
        api.clock.advance(days=days)
        ok(api.player(player.device).save({"days": days}))
        assert site.do(doubting) == 0
        assert site.files(player)[:-1] == files
        files = site.files(player)
    api.clock.advance(days=400)


def test_archives_from_the_future_are_brought_to_the_present_in_their_order(site, api):
    def saved(day):
        ok(api.player(player.device).save({"day": day}))
        site.back_up()

    player, idle = api.player(), api.player()
    saved("before")
    api.clock.advance(days=400)
    ok(api.player(idle.device).save({"day": "ahead"}))
    saved("ahead")
    api.clock.advance(days=-399)
    saved("after")
    today = api.clock.now
    assert max(file.name for each in (player, idle, None) for file in site.files(each)) < f"{today:%Y%m%d}Z"
    assert len(site.files(player)) == 3
    for seconds, day in ((2, "before"), (1, "ahead"), (0, "after")):
        site.restore(player, today - timedelta(seconds=seconds))
        assert api.player(player.device).data() == {"day": day}


def test_a_deleted_accounts_folder_is_not_listed_for_ever(site, api, monkeypatch):
    listed, under = [], Folder.under
    monkeypatch.setattr(Folder, "under", lambda self, folder: listed.append(folder) or under(self, folder))
    api.sql(
        "INSERT INTO deleted_accounts SELECT gen_random_uuid(), $1 FROM generate_series(1, 3)", api.clock.now
    )
    for expected in (3, 3, 0):
        listed.clear()
        site.back_up()
        assert sum(folder.startswith("accounts/") for folder in listed) == expected
        api.clock.advance(days=1)
    assert len(site.files()) == 1
    site.lose_database()
    api.player()
    site.back_up()
    listed.clear()
    site.restore(dry_run=True)
    assert not any(folder.startswith("accounts/") for folder in listed)


def test_a_deleted_account_loses_its_archives_and_never_returns(site, api, capsys):
    gone, staying = api.player(), api.player()
    api.sql("INSERT INTO payments VALUES ('paid', $1, 'main', '{}', now())", gone.account)
    site.back_up()
    then, (file,) = api.clock.now, site.files(gone)
    content = file.read_bytes()
    api.clock.advance(days=1)
    api.sql("DELETE FROM accounts WHERE account_id = $1", gone.account)
    api.sql("INSERT INTO deleted_accounts VALUES ($1, now())", gone.account)
    assert site.restore(gone) == 1
    site.back_up()
    assert not file.parent.exists()

    file.parent.mkdir()
    file.write_bytes(content)  # as from a copy kept elsewhere
    site.lose_database()
    for dry_run in (True, False):
        capsys.readouterr()
        site.restore(at=then, dry_run=dry_run)
        assert "1 brought back, 1 deleted" in capsys.readouterr().out
    assert api.sql("SELECT account_id::text FROM accounts") == [(staying.account,)]
    assert api.sql("SELECT payment_id FROM payments") == [("paid",)]


def test_a_sweep_of_an_empty_database_leaves_the_archives_alone(site, api):
    player = api.player()
    api.sql("INSERT INTO deleted_accounts VALUES (gen_random_uuid(), now())")
    site.back_up()
    before = site.files(player), site.files()
    site.lose_database()
    api.clock.advance(days=100)
    site.back_up()
    assert (site.files(player), site.files()) == before


def test_the_job_sweeps_unless_backups_are_off(site, api):
    player, job = api.player(), JOB

    async def one_pass(service):
        call, about = service.call(), service.call()
        about.account = UUID(player.account)
        if label := await job.wanted(call):
            await job.visit(about, label)
            await job.finish(call, label)
        return label

    assert site.do(one_pass) and len(site.files(player)) == len(site.files()) == 1
    site.backup_url = None
    assert site.do(one_pass) is None
    with pytest.raises(BackupError, match="backups are off"):
        site.back_up()


def sweep(site):
    site.do(lambda service: run_due([JOB], service.call))


def test_a_store_that_refuses_every_write_holds_the_pass_and_blames_nobody(site, api, monkeypatch, capsys):
    players = sorted((api.player() for _ in range(4)), key=lambda player: player.account)
    site.back_up()
    for player in players[1::2]:
        ok(player.save({"day": 2}))

    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    cause = f"no archive can be written to {site.backup_url}: Permission denied"
    with monkeypatch.context() as patched:
        patched.setattr(Folder, "_put", refuse)  # no mode refuses root
        for _ in range(12):
            sweep(site)
            api.clock.advance(minutes=1)
        with pytest.raises(BackupError, match=cause):
            site.back_up()
    job = status(api)
    assert (job["state"], job["last_pass"]["error"], job["last_pass"]["failed"]) == ("paused", cause, 0)
    assert 'grantlane_job_paused{name="backup"} 1' in api.ops("metrics").text
    assert (flagged(api), capsys.readouterr().err) == ([], "")
    sweep(site)
    assert (status(api)["state"], [len(site.files(each)) for each in players]) == ("idle", [1, 2, 1, 2])


def test_a_url_that_cannot_be_used_holds_the_pass(site, api):
    api.player()
    site.backup_url = "ftp://backups"
    sweep(site)
    assert status(api)["last_pass"]["error"].startswith("GRANTLANE_BACKUP_URL must be")


def test_one_accounts_folder_that_refuses_does_not_hold_the_pass(site, api):
    bad, good = api.player(), api.player()
    site.back_up()
    (file,) = site.files(bad)
    file.unlink()
    file.parent.rmdir()
    file.parent.touch()
    ok(good.save({"day": 2}))
    sweep(site)
    assert (status(api)["state"], flagged(api)) == ("failed", [UUID(bad.account).int])
    assert len(site.files(good)) == 2


def test_a_damaged_shared_archive_does_not_end_the_nightly_backups(site, api):
    player = api.player()
    for _ in range(6):
        player.gift("oak-club")  # for its audit row
        site.back_up()
    damaged = site.files()[1]
    damaged.write_bytes(bytes(damaged.stat().st_size))
    api.clock.advance(days=31)
    for day in range(2):
        player = api.player()
        ok(player.save({"day": day}))
        sweep(site)
        job = status(api)
        assert (len(site.files(player)), job["state"], job["succeeded_at"]) == (1, "paused", None)
        assert "is damaged" in job["last_pass"]["error"]
        api.clock.advance(days=1)
