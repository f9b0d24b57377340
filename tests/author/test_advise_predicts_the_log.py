"""What `advise` says that a save writes, against what PostgreSQL logs."""

import re
import tempfile
from pathlib import Path
from random import Random

import pytest

from grantlane.db.embedded import own_database
from grantlane.db.migrate import migrate
from tests.support.app import serving
from tests.support.client import compact, noise, ok
from tests.support.postgres import cached_programs, query


@pytest.fixture(scope="module")
def quiet():
    """A PostgreSQL that logs nothing else: no other test, no vacuum and no checkpoint."""
    with (
        tempfile.TemporaryDirectory(prefix="grantlane-test-") as folder,
        own_database(Path(folder), connections=15, programs=cached_programs()) as url,
    ):
        migrate(url)
        for setting in ("autovacuum = off", "checkpoint_timeout = '1d'", "synchronous_commit = off"):
            query(url, f"ALTER SYSTEM SET {setting}")
        query(url, "SELECT pg_reload_conf()")
        yield url


def counters(changed):
    dice = Random(1)
    zones = [{f"stock{n}": dice.random() for n in range(200)} for _ in range(8)]
    while True:
        for _ in range(changed):
            dice.choice(zones)[f"stock{dice.randrange(200)}"] = dice.random()
        yield compact({"zones": zones})


def sealed():
    dice = Random(1)
    while True:
        yield compact({"sealed": noise(dice.random(), 30_000)})


# Each plays long enough for several folds, or for a fold to matter little.
@pytest.mark.parametrize(
    ("game", "saves"),
    [(counters(3), 330), (counters(600), 80), (sealed(), 20)],
    ids=["a few values change", "most change", "all is new"],
)
def test_the_prediction_is_within_a_fifth(quiet, run, save, game, saves):
    texts = [next(game) for _ in range(saves + 1)]
    advice = run("advise", save(b"\n".join(texts[:12]))).out
    predicted = int(re.search(r"A save here writes about ([\d,]+) bytes", advice)[1].replace(",", ""))

    def logged():
        return int(query(quiet, "SELECT pg_current_wal_insert_lsn() - '0/0'")[0][0])

    with serving(quiet, "") as api:
        player = api.player()
        ok(player.save(texts[0]))
        before = logged()
        for text in texts[1:]:
            ok(player.save(text))
        measured = (logged() - before) / saves
    assert predicted == pytest.approx(measured, rel=0.2)
