"""What `advise` says that a save writes, against what PostgreSQL logs."""

import re
import tempfile
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from grantlane.base.db.embedded import own_database
from grantlane.base.document.model import Splice
from grantlane.cli.author.advise.sdk import edits_between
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


def herd():
    """In each of many records, the last digits of one number change."""
    dice = Random(1)
    beasts = [
        {"name": noise(n, 12), "trait": "wise", "job": "farmer", "rank": n % 9, "exp": 10**6}
        for n in range(900)
    ]
    while True:
        for each in beasts:
            each["exp"] += dice.randrange(50)
        yield compact({"beasts": beasts})


def sealed():
    dice = Random(1)
    while True:
        yield compact({"sealed": noise(dice.random(), 30_000)})


def test_the_edits_that_it_supposes_lead_from_each_save_to_the_next():
    dice, values = Random(1), [1, 12, 1.5, "é", "è,", [], {"a": [1, 2]}]
    for _ in range(300):
        old = dice.choices(values, k=dice.randrange(40))
        new = old.copy()
        for _ in range(3):
            at = dice.randrange(len(new) + 1)
            new[at : at + dice.randrange(4)] = dice.choices(values, k=dice.randrange(4))
        old, new = compact({"a": old}), compact({"a": new})
        edits = edits_between(old, new)
        assert Splice(edits.lengths, edits.inserts).applied(old) == new
    assert edits_between(compact(list(range(500))), compact(list(range(500, 1000)))) is None


# Each plays long enough for several folds, or for a fold to matter little.
@pytest.mark.parametrize(
    ("game", "saves"),
    [(counters(3), 330), (counters(600), 80), (herd(), 90), (sealed(), 20)],
    ids=["a few values change", "most change", "many digits change", "all is new"],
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
        for old, new in pairwise(texts):
            ok(player.edit(old, new))
        measured = (logged() - before) / saves
    assert predicted == pytest.approx(measured, rel=0.2)
