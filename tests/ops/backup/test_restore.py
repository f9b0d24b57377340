from datetime import timedelta
from pathlib import Path
from uuid import UUID

import pytest

from grantlane.ops.backup import archive, names, survey
from grantlane.ops.backup.errors import BackupError
from grantlane.ops.support import broadcast
from grantlane.platform.jobs.runner import run_due
from tests.core.inventory.games import ack, held, holding, offered, roll_back, sell, tombs, uids
from tests.support.client import key, ok, refused


def rewrite(file, root, change):
    """Pass an archive's records through `change`, under a checksum that fits."""
    name = names.parse(str(file.relative_to(root)), 0)
    with file.open("rb") as old, archive.scratch() as new:
        writer = archive.Writer(new, name.account)
        for record in archive.records(old, name):
            change(record)
            writer.add(record)
        checksum, _ = writer.finish()
        new.seek(0)
        file.unlink()
        Path(root, name._replace(checksum=checksum).path).write_bytes(new.read())


def test_into_a_living_account_it_is_a_rollback_that_can_be_undone(site, api):
    player = api.player()
    kept, sold = holding(player, "oak-club", "rusty-sword")
    site.back_up()
    later = player.gift("oak-club")["items"]
    newest = {"bag": [kept, *later], **ack(2)}
    ok(player.save(newest, consume=sell(sold)))
    ledger, ver = site.dump()["ledger"], player.ver

    assert site.restore(player) == 0
    assert refused(player.save(newest), 409, "stale_epoch")["why"] == "restore"
    opened = player.open()
    assert (opened["ver"], opened["data"]) == (ver + 1, {"bag": [kept], **ack(1)}) and "lost" not in opened
    assert ledger and site.dump()["ledger"] == ledger
    assert tombs(player)[sold["uid"]] == "sell" and ([], uids(later)) in offered(player)
    assert roll_back(player, ver) == newest


def test_a_date_chooses_the_archive(site, api):
    player, times = api.player(), []
    for day in range(3):
        ok(player.save({"day": day}))
        site.back_up()
        times.append(api.clock.now)
        api.clock.advance(days=1)
    site.restore(player, times[1] + timedelta(hours=23))
    assert player.data() == {"day": 1}
    with pytest.raises(BackupError, match="no archive from"):
        site.restore(player, times[0] - timedelta(seconds=1))


def test_a_dry_run_writes_nothing(site, api, capsys):
    player = api.player()
    ok(player.save({"day": 1}))
    site.back_up()
    ok(player.save({"day": 2}))
    for expected in ("1 rolled back", "1 brought back"):
        before = site.dump()
        assert site.restore(dry_run=True) == 0
        assert site.dump() == before and expected in capsys.readouterr().out
        site.lose_database()


@pytest.mark.parametrize(
    "harm", [lambda data: data[:-1], lambda data: data[:40] + b"??" + data[42:], lambda _: b""]
)
def test_one_damaged_archive_stops_a_restore_before_it_writes(site, api, capsys, harm):
    players = [api.player() for _ in range(3)]
    site.back_up()
    (file,) = site.files(players[1])
    file.write_bytes(harm(file.read_bytes()))
    site.lose_database()
    assert site.look(survey.verify) == 1 and file.name in capsys.readouterr().err
    with pytest.raises(BackupError, match="nothing was restored"):
        site.restore()
    assert not any(site.dump().values())


def test_an_archive_in_another_accounts_folder_is_refused(site, api, capsys):
    one, other = api.player(), api.player()
    site.back_up()
    (file,), (others,) = site.files(one), site.files(other)
    file.rename(others.parent / file.name)
    assert site.look(survey.verify, UUID(other.account)) == 1 and "misplaced" in capsys.readouterr().err


def test_an_archive_from_before_a_column_existed_restores(site, api):
    player = api.player()
    ok(player.save({"day": 1}))
    site.back_up()

    def age(record):
        if isinstance(record, archive.Save):
            del record.head["lost"]
        elif record.table == "accounts":
            record.columns, record.rows = record.columns[:2], [row[:2] for row in record.rows]

    rewrite(*site.files(player), site.backup_url, age)
    site.lose_database()
    assert site.restore(player) == 0 and player.data() == {"day": 1}


def test_an_archive_from_a_newer_release_is_refused(site, api, capsys):
    player = api.player()
    site.back_up()

    def modernise(record):
        if isinstance(record, archive.Rows) and record.table == "logins":
            record.table = "passkeys"

    rewrite(*site.files(player), site.backup_url, modernise)
    with pytest.raises(BackupError):
        site.restore(player)
    assert "newer Grantlane" in capsys.readouterr().err


def test_every_realm_comes_back_as_the_clients_bytes(site, api):
    text = rb'{"z":1.0E+2,"a":"\ud83d\u0000","big":123456789012345678901234567890}'
    main = api.player()
    other, unsaved, emptied = (api.player(main.device, realm) for realm in ("второй", "unsaved", "emptied"))
    for player, data in ((main, text), (other, {}), (emptied, {})):
        ok(player.save(data))
    ok(emptied.ops("reset", {"request_id": key()}))
    site.back_up()
    site.lose_database()
    site.restore()
    assert [each.text() for each in (main, other, unsaved, emptied)] == [text, b"{}", b"null", b"null"]
    assert ok(main.ops("parts"))["in_step"] and not main.flags()


def test_a_restore_that_is_run_again_can_spare_those_who_have_played_since(site, api):
    player = api.player()
    ok(player.save({"day": 1}))
    site.back_up()
    site.lose_database()
    site.restore()
    player.open()
    site.restore()
    ok(player.save({"day": 2}))
    site.restore(only_missing=True)
    assert player.data() == {"day": 2}


def test_a_realm_that_began_after_the_backup_can_be_brought_back_by_its_client(site, api):
    device = api.player().device
    site.back_up()
    player = api.player(device, "second")
    items = holding(player, "oak-club")
    site.lose_database()
    site.restore()
    opened = player.open()
    ((after, before),) = [each.values() for each in opened["lost"]]
    assert (opened["ver"], after) == (0, 0)
    later = player.gift("oak-club")
    assert ok(player.save({"bag": items, **ack(1)}, force=True))["ver"] > before > 1
    assert player.pending() == [later] and held(player) == {items[0]["uid"]: 1}


def test_a_second_loss_keeps_the_first_range(site, api):
    player = api.player()
    for _ in range(2):
        ok(player.save({}))
        site.back_up()
        site.lose_database()
        site.restore()
        opened = player.open()
    first, second = opened["lost"]
    assert (
        1
        == first["after_ver"]
        < first["before_ver"]
        < second["after_ver"]
        < second["before_ver"]
        == player.ver
    )


def test_a_lost_grant_that_is_sent_again_gives_no_second_item_and_revives_none(site, api):
    player = api.player()
    site.back_up()
    kept, sold = player.gift("oak-club", "oak-club", gid="sorry")["items"]
    site.lose_database()
    site.restore()
    player.open()
    ok(player.save({"bag": [kept, sold], **ack(1)}))
    ok(player.save({"bag": [kept], **ack(1)}, consume=sell(sold)))
    seq = player.gift("oak-club", "oak-club", gid="sorry")["seq"]
    assert offered(player) == [([], [kept["uid"]])]
    ok(player.save({"bag": [kept], **ack(seq)}))
    assert (offered(player), held(player)) == ([], {kept["uid"]: 1})


def test_another_players_item_is_still_forged(api):
    owner, thief = api.player(), api.player()
    items = owner.gift("oak-club")["items"]
    ok(thief.save({"bag": items}))
    assert tombs(thief) == {items[0]["uid"]: "forged"}


def test_a_login_that_was_taken_meanwhile_and_a_new_secret_are_reported(site, api, capsys):
    player = api.player()
    site.back_up()
    site.restore()
    assert "secret" not in capsys.readouterr().err
    site.lose_database()
    api.player(player.device)
    site.secret = "another-secret-for-tests"
    site.restore()
    said = capsys.readouterr()
    assert f"{player.account}: another account now holds some of its logins" in said.out
    assert "another secret" in said.err


def test_verify_names_every_damaged_archive_however_many(site, api, capsys):
    player = api.player()
    site.back_up()
    (file,) = site.files(player)
    for year in range(2000, 2030):
        file.with_name(f"{year}{file.name[4:]}").touch()
    assert site.look(survey.verify) == 1 and "30 failed, 2 sound" in capsys.readouterr().out


def test_a_restore_is_audited_and_keeps_its_flags(site, api):
    def audited():
        entries = ok(api.ops("audit"))["entries"]
        return [(each["account_id"], each["realm"]) for each in entries if each["door"] == "backup restore"]

    player = api.player()
    ok(player.save({"bag": [{"uid": {}}]}))
    site.back_up()
    ok(player.save({"bag": []}))
    api.sql("DELETE FROM flags")
    site.restore(player, dry_run=True)
    assert (audited(), api.sql("SELECT kind FROM flags")) == ([], [])
    for _ in range(2):
        site.restore(player)
    assert audited() == [(player.account, "main")]
    assert api.sql("SELECT kind FROM flags") == [("uid_unusable",)]
    site.lose_database()
    site.restore(player)
    site.restore(only_missing=True)
    assert audited() == [(None, None), (player.account, None)]


def test_a_server_that_ran_on_the_empty_database_hides_no_shared_row(site, api):
    player, gone = api.player(), api.player()
    player.gift("oak-club")
    api.sql("INSERT INTO payments VALUES ('paid', $1, 'main', '{}', now())", gone.account)
    api.sql("DELETE FROM accounts WHERE account_id = $1", gone.account)
    api.sql("INSERT INTO deleted_accounts VALUES ($1, now())", gone.account)
    site.back_up()
    before = site.dump()
    site.lose_database()
    api.player()
    site.back_up()
    site.lose_database()
    site.restore()
    after = site.dump()
    for table in ("payments", "deleted_accounts", "audit_log"):
        assert before[table] and set(before[table]) <= set(after[table])


@pytest.mark.parametrize("alone", [False, True])
def test_a_broadcast_reaches_an_account_whose_archive_is_from_before_it_once(site, api, alone):
    def deliver():
        site.do(lambda service: run_due([broadcast.JOB], service.call))

    early, late = api.player(), api.player()
    site.archive(early)
    ok(api.ops("broadcasts", {"gid": "sorry", "currency": {"gold": 5}}))
    deliver()
    api.clock.advance(days=3)
    site.archive(late)  # and the sweep never reaches its end
    site.lose_database()
    for player in (late, early) if alone else (None,):
        assert site.restore(player) == 0
        deliver()
    assert [api.player(each.device).wallet()["gold"] for each in (early, late)] == [5, 5]


def test_a_broadcast_that_an_older_database_lacks_reaches_its_accounts(site, api):
    player = api.player()
    ok(api.ops("broadcasts", {"gid": "sorry", "currency": {"gold": 5}}))
    api.sql("UPDATE broadcasts SET finished_at = created_at")
    site.back_up()
    api.sql("DELETE FROM broadcasts")
    assert site.restore() == 0
    site.do(lambda service: run_due([broadcast.JOB], service.call))
    assert player.wallet()["gold"] == 5
