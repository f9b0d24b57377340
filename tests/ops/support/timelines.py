"""Saves with known times, and ways to age and to harm their journal."""

from grantlane.ops.upkeep import feature as upkeep
from tests.platform.jobs.support import run
from tests.support.client import key, ok


def write(player, door, **body):
    return player.ops(door, {"request_id": key(), **body})


def play(player, *saves, minutes=1):
    """Returns the time of each. The clock moves on after each."""
    times = []
    for each in saves:
        times.append(player.api.clock.now)
        ok(player.save(each))
        player.api.clock.advance(minutes=minutes)
    return times


def prune(api):
    """Only each realm's last version stays in the journal."""
    api.clock.advance(days=2)
    run(api, *upkeep.FEATURE.jobs)


def damage(player, ver):
    player.api.sql(
        "UPDATE save_journal SET delta = 'junk', base = CASE WHEN base IS NOT NULL THEN 'junk'::bytea END"
        " WHERE account_id = $1 AND ver = $2",
        player.account,
        ver,
    )


def bases(player):
    sql = "SELECT ver FROM save_journal WHERE account_id = $1 AND base IS NOT NULL ORDER BY ver"
    return [ver for (ver,) in player.api.sql(sql, player.account)]


def spelled(moment):
    return moment.isoformat().replace("+00:00", "Z")
