"""Access is checked when a request writes, not only when its headers arrive."""

import asyncio
from uuid import UUID

import pytest

from grantlane.core.save import walk
from grantlane.platform.web.revocations import Revocations
from tests.support.client import compact, key, ok
from tests.support.server import wait_for
from tests.support.wire import Stalled

SHUT_OUT = [("ban", {"reason": "cheating"}, (403, "banned")), ("logout", {}, (401, "unauthorized"))]


@pytest.mark.parametrize(("door", "fields", "answer"), SHUT_OUT)
@pytest.mark.parametrize("path", ["/api/save", "/api/battle", "/api/me/link/device"])
def test_a_body_that_is_finished_afterwards_writes_nothing(player, monkeypatch, door, fields, answer, path):
    battle = {"epoch": player.epoch, "event_id": key(), "chain": "run", "encounter": "floor-1", "won": True}
    body = player.body("data", {"n": 1}) if path == "/api/save" else compact(battle | {"device_id": key()})
    admitted, check = [], Revocations.check
    monkeypatch.setattr(
        Revocations,
        "check",
        lambda self, token, now: (check(self, token, now), admitted.append(token.account)),
    )
    with Stalled(player, "POST", path, body, sent=10) as stalled:
        wait_for(lambda: UUID(player.account) in admitted, "the headers to be admitted")
        ok(player.ops(door, fields))
        assert stalled.finish() == answer
    written = "SELECT (SELECT max(ver) FROM saves WHERE account_id = $1), count(*) FROM grants WHERE account_id = $1"
    assert tuple(player.api.sql(written, player.account)[0]) == (0, 0)


@pytest.mark.parametrize("saves_before", [0, 2], ids=["under the lock", "in one statement"])
def test_a_save_that_was_waiting_for_its_turn_writes_nothing(plain, monkeypatch, saves_before):
    player = plain.player()
    for n in range(saves_before):
        ok(player.save({"n": n}))

    async def meanwhile(*_):
        await asyncio.to_thread(lambda: ok(player.ops("ban", {"reason": "cheating"})))

    monkeypatch.setattr(walk, "judge", meanwhile)
    assert player.save({"n": 7}).status_code == 403
    assert plain.sql("SELECT ver FROM saves WHERE account_id = $1", player.account)[0][0] == saves_before
