"""A storm of refused requests is recorded, and writes almost nothing."""

from collections import Counter
from collections.abc import Callable
from itertools import cycle, islice

from tools.probes import saves
from tools.probes.api import Answer, Api
from tools.probes.checks import Checks
from tools.probes.player import Player

REQUESTS = 120
# Five kinds of flag and `rate_limited`, twice if the minute turns, and one refused save kept in history.
MOST_ROWS = 13


def run(api: Api, check: Checks) -> None:
    player = Player(api)
    player.open()
    data = saves.small()
    player.save(data).ok()
    mistakes: dict[str, Callable[[], Answer]] = {
        "stale_epoch": lambda: player.save(data, epoch="retired"),
        "version_conflict": lambda: player.save(data, base_ver=0),
        "regression": lambda: player.save(saves.small(maxFloor=0)),
        "bad_patch": lambda: player.patch(saves.replace("/absent", 1)),
        "bad_request": lambda: player.send("POST", "/api/save", b'{"epoch":'),
    }
    codes = list(islice(cycle(mistakes), REQUESTS))
    answers = [mistakes[code]() for code in codes]
    check.equal(
        f"{REQUESTS} requests are refused, each with its code", [each.code for each in answers], codes
    )
    rows = sum(each.cost.rows for answer in answers for each in (*answer.earlier, answer))
    check.that(f"they write at most {MOST_ROWS} rows ({rows})", rows <= MOST_ROWS, "too many")

    flags = player.ops("flags").ok()["flags"]
    check.equal("each kind left a flag", mistakes.keys() - {flag["kind"] for flag in flags}, set())
    minutes = Counter((flag["kind"], flag["at"][: len("2030-01-07T12:00")]) for flag in flags)
    check.equal(
        "at most one for a kind and a minute", [key for key, count in minutes.items() if count > 1], []
    )
    kept = [each for each in player.history() if each["why"] == "refused"]
    check.equal("one refused save is kept", len(kept), 1)
    check.equal("those are all the rows that the answers reported", len(flags) + len(kept), rows)
    check.equal("the save is untouched", player.load()["ver"], player.ver)
    check.equal("the player can still save", player.save(data).status, 200)
