from random import Random
from uuid import UUID

import pytest

from grantlane.ops.backup import survey
from grantlane.ops.backup.archive_store import ArchiveStore
from grantlane.ops.backup.errors import BackupError
from tests.ops.backup.site import reach_only
from tests.support.client import ok
from tests.support.seaweed import BUCKET, seaweed


@pytest.mark.long
def test_a_bucket_does_what_a_folder_does(site, api, monkeypatch, capsys):
    site.backup_url = f"s3://{BUCKET}/some/prefix"
    small, large = api.player(), api.player()
    ok(small.save({"day": 1}))
    # With its copy in history, this goes up in several parts.
    big = {"noise": Random(1).randbytes(3_000_000).hex()}
    ok(large.save(big))
    with seaweed() as variables:
        reach_only(variables, monkeypatch)
        site.back_up()
        ok(small.save({"day": 2}))
        site.back_up()
        assert "1 unchanged, 1 written" in capsys.readouterr().out
        for day in (3, 4, 5, 2):
            ok(small.save({"day": day}))
            site.archive(small)
        api.clock.advance(days=31)
        site.back_up()
        capsys.readouterr()
        site.look(survey.show, UUID(small.account))
        assert len(capsys.readouterr().out.splitlines()) == 5

        site.lose_database()
        assert site.restore() == 0
        assert (api.player(small.device).data(), api.player(large.device).data()) == ({"day": 2}, big)

        with pytest.raises(BackupError, match="has a part that is empty"):
            ArchiveStore(f"s3://{BUCKET}/a//b", (), {})
        with monkeypatch.context() as patched:
            patched.delenv("AWS_ALLOW_HTTP")
            with pytest.raises(BackupError, match="needs AWS_ALLOW_HTTP"):
                site.look(survey.verify)

        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "a-wrong-key")
        with pytest.raises(BackupError, match=r"no archive can be written to s3://saves/.*403"):
            site.back_up()
        with pytest.raises(BackupError, match=r"the bucket failed.*403") as failure:
            site.look(survey.verify)
        assert variables["AWS_ACCESS_KEY_ID"] not in str(failure.value)
