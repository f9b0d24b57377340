from contextlib import closing

from grantlane.core.facade.folding import MAX_ENTRIES
from tests.bench.climb import FREE
from tools.bench.http import Connection
from tools.bench.traces import cold, month
from tools.bench.traces.copies import copies_of
from tools.bench.traces.replay import Replay
from tools.bench.traces.walk import Walk
from tools.bench.traces.ways import Edits


def replaying(site, fleet, width=1):
    return Replay(site, fleet, Edits(FREE), Walk(len(FREE.saves)), 30, width)


async def parts(replay, player):
    with closing(Connection(replay.fleet.servers[0].port, replay.site.rig.ops_key)) as ops:
        return (await ops.send("GET", f"/api/ops/parts?account={player.account}")).json()


def test_copies_have_the_journals_of_their_originals_and_play_on(guarded):
    async def work(site, fleet):
        replay = replaying(site, fleet, width=2)
        await replay.begin(3, lead_in=9)
        replay.players += await copies_of(replay, replay.players, 5)
        found = [await parts(replay, player) for player in replay.players]
        assert [each["journal_entries"] for each in found] == [6, 3, 0, 6, 3, 0, 6, 3]
        assert all(each["in_step"] for each in found)
        await replay.play(2)
        await replay.require_intact(fleet.servers[0])

    guarded(work)


def test_the_longest_journal_is_one_save_short_of_a_fold(guarded):
    async def work(site, fleet):
        replay = replaying(site, fleet)
        await replay.begin(1)
        player, journal = await cold.at_longest_journal(replay, folds=1)
        assert (await parts(replay, player))["journal_entries"] == journal.journal_entries > MAX_ENTRIES // 2
        replay.players = [player]
        await replay.play(1)
        assert (await parts(replay, player))["journal_entries"] == 0

    guarded(work)


def test_the_nights_of_a_month_prune_the_journal(guarded):
    async def work(site, fleet):
        await site.forget_players()
        replay, began = replaying(site, fleet), fleet.clock()
        outcome = await month.live(replay, days=4, saves=MAX_ENTRIES // 2)
        assert (fleet.clock() - began).days == 4
        [player] = replay.players
        kept = await site.db.fetchval(
            "SELECT count(*) FROM save_journal WHERE account_id = $1", player.account
        )
        assert 0 < kept < player.ver
        assert outcome.packed["save_journal"] > 0 and outcome.retention.wal > 0 and outcome.vacuum.wal > 0
        await replay.require_intact(fleet.servers[0])

    guarded(work)
