"""Whatever happens to the copy, a rank is true and no score is lost."""

import logging
import signal
from functools import partial
from random import Random

import pytest

from grantlane.features.boards.closing import JOB
from grantlane.features.boards.copies import Sets
from grantlane.settings import SettingsError, read_environment
from tests.features.boards.conftest import until_copied
from tests.features.boards.steps import GAME, order, rows, scoring, submit
from tests.ops.backup.site import Site
from tests.support.client import ok, together
from tests.support.server import wait_for
from tools.own_valkey import PASSWORD, own_valkey


@pytest.fixture
def valkey():
    with own_valkey() as server:
        yield server


@pytest.fixture
def api(valkey, own_database_url, serve):
    api = serve(GAME, url=own_database_url, redis_url=valkey.url)
    until_copied(api)
    return api


def copy_of(valkey, board="best"):
    names = valkey.client.keys(f"grantlane:*:{board} *:all")
    return valkey.client.zrange(names[0], 0, -2) if names else None


def until_equal(api, valkey, board="best"):
    stored = f"SELECT key FROM board_entries WHERE board LIKE '{board} %' AND NOT hidden ORDER BY key"
    wait_for(
        lambda: copy_of(valkey, board) == [key for (key,) in api.sql(stored)], "the set to equal the table"
    )
    until_copied(api)


def test_ranks_come_from_the_copy(api, valkey):
    players = scoring(api, "best", 1, 2, 3)
    until_equal(api, valkey)
    api.sql("DELETE FROM board_entries WHERE account_id = $1", players[2].account)
    assert players[0].get("/api/boards/best/me")["me"]["rank"] == 3, "the set knows nothing of that"


def test_a_reader_corrects_for_what_the_copy_has_yet_to_get(api, valkey, monkeypatch):
    async def idle(call, each):
        return True

    players = scoring(api, "best", 1, 2, 3)
    until_equal(api, valkey)
    monkeypatch.setattr("grantlane.features.boards.copy_upkeep._apply_journal", idle)
    monkeypatch.setattr("grantlane.features.boards.queries.COUNT", None)
    players += scoring(api, "best", 0)
    for score in (4, 5):
        assert rows(submit(players[0], "best", score)) == 3
    ok(players[2].ops("ban", {"reason": "cheating"}))
    assert order("best", players) == [0, 1, 3]
    assert len(api.sql("SELECT FROM board_changes")) == 4


def test_a_flush_an_outage_and_an_old_snapshot(api, valkey, caplog):
    caplog.set_level(logging.INFO, "grantlane")
    players = scoring(api, "best", 1, 2)
    until_equal(api, valkey)
    valkey.client.save()
    valkey.client.flushall()
    players += scoring(api, "best", 3)
    assert order("best", players) == [2, 1, 0]
    until_equal(api, valkey)

    valkey.stop()
    ok(submit(players[0], "best", 9))
    assert order("best", players) == [0, 2, 1]
    valkey.start()
    assert order("best", players) == [0, 2, 1]
    until_equal(api, valkey)
    assert "Valkey is away" in caplog.text and PASSWORD not in caplog.text


def test_a_valkey_that_hangs_holds_up_no_score(api, valkey, monkeypatch):
    monkeypatch.setattr("grantlane.features.boards.copy_upkeep._BACKLOG", 2)
    valkey.process.send_signal(signal.SIGSTOP)
    players = scoring(api, "best", 1, 2, 3)
    assert order("best", players) == [2, 1, 0]
    wait_for(lambda: not api.sql("SELECT FROM board_changes"), "the journal to be given up")
    valkey.process.send_signal(signal.SIGCONT)
    until_equal(api, valkey)


def test_a_batch_that_reaches_the_set_but_never_commits(api, valkey, monkeypatch):
    async def die(self, *arguments):
        monkeypatch.setattr(Sets, "move", move)
        await move(self, *arguments)
        raise RuntimeError("the worker dies")

    move = Sets.move
    monkeypatch.setattr(Sets, "move", die)
    players = scoring(api, "best", 1, 2)
    wait_for(lambda: Sets.move is move, "the crash")
    assert order("best", players) == [1, 0]
    until_equal(api, valkey)


def test_copies_that_are_rebuilt_under_load_miss_nothing(api, valkey, serve):
    """One server has no Valkey, and two tend the copy."""
    url = api.database_url
    servers = [api, serve(GAME, url=url), serve(GAME, url=url, redis_url=valkey.url)]
    players = [server.player() for server in servers * 2]

    def play(player, seed):
        dice = Random(seed)
        for turn in range(30):
            ok(submit(player, "latest", dice.randint(1, 9)))
            if seed == 0 and turn % 8 == 1:
                api.sql("DELETE FROM board_copies WHERE board LIKE 'latest %'")

    together(*(partial(play, player, seed) for seed, player in enumerate(players)))
    assert sorted(order("latest", players)) == list(range(6))
    until_equal(api, valkey, "latest")


def test_a_restored_account_reaches_the_copy(api, valkey, tmp_path):
    site, players = Site(api, str(tmp_path), GAME), scoring(api, "best", 1, 2)
    site.back_up()
    site.lose_database()
    wait_for(lambda: copy_of(valkey) == [], "an empty copy")
    assert site.restore() == 0
    until_equal(api, valkey)
    assert order("best", players) == [1, 0]


def test_the_journal_ends_once_valkey_is_no_longer_used(own_database_url, serve, tmp_path):
    api = serve(GAME, url=own_database_url)
    api.sql("INSERT INTO board_copies VALUES ('best all best down', 'all', 'stamp')")
    [player] = scoring(api, "best", 1)
    assert len(api.sql("SELECT FROM board_changes")) == 1
    Site(api, str(tmp_path), GAME).run_job(JOB)
    ok(submit(player, "best", 2))
    assert api.sql("SELECT FROM board_changes") == []


@pytest.mark.parametrize(
    "url", ["localhost:6379", "redis://:hunter2@host:port", "redis://:hunter2@host?colour=1"]
)
def test_a_bad_url_is_named_but_not_shown(url):
    with pytest.raises(SettingsError, match="GRANTLANE_REDIS_URL") as caught:
        read_environment({"GRANTLANE_REDIS_URL": url})
    assert "hunter2" not in str(caught.value)
