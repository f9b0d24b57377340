import errno
import io
import logging

import pyrage
import pytest
import zstandard

from grantlane.cli import main
from grantlane.ops.backup import survey, sweep
from grantlane.ops.backup.errors import BackupError
from grantlane.ops.backup.keyring import Keyring, new_key
from grantlane.platform.jobs.runner import run_due
from grantlane.settings import SettingsError, read_environment
from tests.platform.jobs.support import status
from tests.support.client import ok

(OLD, OLD_PUBLIC), (NEW, NEW_PUBLIC) = new_key(), new_key()


def keys_of(files):
    return [file.name.partition(".zst")[2] for file in files]


def test_an_archive_is_an_age_file_and_is_written_only_after_a_change(site, api):
    player, site.keys = api.player(), (NEW, OLD)
    ok(player.save({"motto": "find me"}))
    for _ in range(2):
        site.back_up()
    (file,), (shared,) = site.files(player), site.files()
    assert keys_of([file, shared]) == [f".{NEW_PUBLIC[-8:]}.age"] * 2
    plain = pyrage.decrypt(file.read_bytes(), [pyrage.x25519.Identity.from_str(NEW)])
    assert b"find me" in zstandard.ZstdDecompressor().stream_reader(plain).read()
    site.lose_database()
    assert site.restore() == 0 and player.data() == {"motto": "find me"}


def test_a_mixed_folder_restores_and_keys_rotate(site, api, capsys):
    player, times = api.player(), []
    for day, site.keys in enumerate([(), (OLD,), (NEW, OLD)]):
        ok(player.save({"day": day}))
        site.back_up()
        times.append(api.clock.now)
        api.clock.advance(hours=1)
    assert keys_of(site.files(player)) == ["", f".{OLD_PUBLIC[-8:]}.age", f".{NEW_PUBLIC[-8:]}.age"]
    for is_rotated in (False, True):
        for day, time in enumerate(times):
            site.lose_database()
            assert site.restore(at=time) == 0 and player.data() == {"day": day}
        assert site.look(survey.rekey) == 0
        assert ("Archives: 6 unchanged" if is_rotated else "4 encrypted anew") in capsys.readouterr().out
        site.keys = (NEW,)
    assert set(keys_of(site.files(player) + site.files())) == {f".{NEW_PUBLIC[-8:]}.age"}


@pytest.mark.parametrize(
    ("keys", "words"), [((), "is not set"), ((NEW,), "does not hold it")], ids=["none", "wrong"]
)
def test_without_the_key_nothing_is_restored_and_the_message_says_which(site, api, capsys, keys, words):
    player, site.keys = api.player(), (OLD,)
    site.back_up()
    site.lose_database()
    site.keys, said = keys, f"ends in {OLD_PUBLIC[-8:]}, and GRANTLANE_BACKUP_KEYS {words}"
    for whom in (player, None):
        with pytest.raises(BackupError, match=said):
            site.restore(whom)
    assert not any(site.dump().values())
    assert site.look(survey.verify) == 1 and said in capsys.readouterr().err
    assert site.look(survey.show) == 0 and f"key {OLD_PUBLIC[-8:]}" in capsys.readouterr().out


def test_a_sweep_without_keys_leaves_no_plain_archive_and_one_with_a_new_key_goes_on(site, api, caplog):
    caplog.set_level(logging.DEBUG)
    player, site.keys = api.player(), (OLD,)
    for day in range(6):
        ok(player.save({"day": day}))
        site.archive(player)
    site.archive(None)
    site.keys, newcomer = (), api.player()
    with pytest.raises(BackupError, match="are encrypted, and GRANTLANE_BACKUP_KEYS is not set"):
        site.back_up()
    site.do(lambda service: run_due([sweep.JOB], service.call))
    assert (status(api)["state"], site.files(newcomer)) == ("paused", [])

    site.keys = (NEW,)
    api.clock.advance(days=40)
    site.back_up()
    site.lose_database()
    assert site.restore(player) == 0 and api.player(player.device).data() == {"day": 5}
    assert "paused" in caplog.text and "AGE-SECRET" not in caplog.text.upper()


@pytest.mark.parametrize(
    "harm", [lambda data: data[:-1], lambda data: data[:40] + b"??" + data[42:], lambda _: b""]
)
def test_a_damaged_archive_is_named_and_kept(site, api, capsys, harm):
    player, site.keys = api.player(), (OLD,)
    site.back_up()
    (file,), site.keys = site.files(player), (NEW, OLD)
    file.write_bytes(harm(file.read_bytes()))
    assert site.look(survey.rekey) == 1 and f"{file.name} is damaged" in capsys.readouterr().err
    assert site.files(player) == [file]


def test_a_full_disk_does_not_pass_for_an_encrypted_file():
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    for size in (10, 200_000):
        with pytest.raises(OSError, match="No space"):
            Keyring([NEW]).encrypt(io.BytesIO(bytes(size)), Full())


@pytest.mark.parametrize("bad", [OLD[:-1], OLD_PUBLIC, "hunter2"], ids=["cut", "public", "word"])
def test_a_bad_key_is_refused_at_start_and_not_shown(bad):
    with pytest.raises(SettingsError, match="key 2 of 2 is not") as refusal:
        read_environment({"GRANTLANE_BACKUP_KEYS": f"{NEW}, {bad}"})
    assert bad not in str(refusal.value) and NEW not in str(refusal.value)


def test_keygen_prints_a_key_that_the_settings_take(capsys):
    assert main(["backup", "keygen"]) == 0
    environment = read_environment({"GRANTLANE_BACKUP_KEYS": capsys.readouterr().out})
    assert len(environment.backup_keys) == 1 and "AGE-SECRET" not in repr(environment)
