"""Play, back up, play on, lose the database, restore, and compare."""

from uuid import uuid4

from tools.disaster.client import Client
from tools.disaster.site import Site
from tools.probes.checks import Checks

_PAYMENT = {"payment_id": "order-1", "currency": {"gems": 100}}


def play(site: Site, checks: Checks) -> None:
    with site.serving() as api:
        idle, ahead, reborn = players = [Client(api) for _ in range(3)]
        for player in players:
            player.advance()
            player.advance()
        idle.save(consume=[{"uid": idle.copy["bag"].pop()["uid"], "reason": "sell"}]).ok()
        idle.ops("payments", _PAYMENT)
        reborn.reset()
        reborn.take(reborn.open())
        reborn.advance()

        accounts, before = [each.account for each in players], [each.on_server() for each in players]
        ran = site.backup("run")
        checks.that(
            "a backup runs beside the server", ran.status == 0 and "3 written" in ran.output, ran.output
        )

        ahead.advance()
        ahead.advance()
        first_life = next(each for each in reborn.ops("history")["versions"] if each["why"] == "reset")
        reborn.ops("rollback", {"request_id": uuid4().hex, "id": first_life["id"]})
        reborn.reset()
        reborn.take(reborn.open())
        reborn.advance()

    site.lose_database()
    ran = site.backup("restore", "--all")
    checks.that("all are restored into an empty database", "3 brought back" in ran.output, ran.output)

    with site.serving() as api:
        for player in players:
            player.log_in(api)
        checks.equal("each device finds its account", [each.account for each in players], accounts)
        after = [each.on_server() for each in players]
        for part in before[0]:
            checks.equal(
                f"as at the backup: {part}", [each[part] for each in after], [each[part] for each in before]
            )
        _in_step(idle, checks)
        _ahead(ahead, checks)
        _across_resets(reborn, checks)


def _in_step(player: Client, checks: Checks) -> None:
    checks.refused("an epoch from before the loss is stale", player.save(), 409, "stale_epoch")
    checks.equal("a client that lost nothing can tell", player.standing(player.open()), "in step")
    checks.equal("a payment is not credited again", player.ops("payments", _PAYMENT)["replayed"], True)


def _ahead(player: Client, checks: Checks) -> None:
    opened, mine = player.open(), player.uids()
    checks.equal("a client that is ahead can tell", player.standing(opened), "ahead")
    checks.that("ver is above any before", player.ver < opened["ver"] < 2**53, str(opened["ver"]))
    checks.refused("its save is a conflict", player.save(), 409, "version_conflict")
    gift = player.gift()
    checks.equal("it can keep its progress", player.keep_mine(opened).status, 200)
    checks.equal("its ack covers no later grant, and nothing is corrected", player.pending(), [gift])
    held = {row["uid"] for row in player.ops("inv")["rows"]}
    checks.equal("the items that it won since the backup are held", held, mine)
    player.copy["bag"].append({"uid": "a" * 20})
    player.save().ok()
    checks.equal("a forged item is still removed", player.pending()[-1]["removes"], ["a" * 20])


def _across_resets(player: Client, checks: Checks) -> None:
    """Reset, backup, a rollback across that reset, a second reset, then the loss."""
    opened, mine, lost_generation = player.open(), player.uids(), player.generation
    checks.equal("a client from a lost generation is ahead, not older", player.standing(opened), "ahead")
    checks.refused("its save is a conflict too", player.save(), 409, "version_conflict")
    checks.equal("it too can keep its progress", player.keep_mine(opened).status, 200)
    player.drain()
    player.save().ok()
    checks.equal("it keeps its items, and is in step", (mine - player.uids(), player.pending()), (set(), []))
    player.reset()
    opened = player.open()
    checks.equal("a later reset is told apart", player.standing(opened), "older generation")
    player.generation = lost_generation
    checks.equal("even by a device that slept through it all", player.standing(opened), "older generation")
