"""The arena on both SDKs, and live matches in Python. tests/browser/game plays one in two browsers."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from grantlane_client import connect
from tests.support.client import ok


def test_an_attack_whose_answers_are_lost_is_fought_once(game, api):
    api.sql("DELETE FROM arena_defences")
    rival = api.player()
    ok(rival.save({"party": [{"id": "hero"}]}))
    ok(rival.request("POST", "/api/arena/enter", {}))
    game.play(party=[{"id": "hero"}])
    offer = game.call("arena.enter")["opponents"][0]["offer"]
    for door in ("attack", "act"):
        game.network.fail([f"POST /api/arena/{door}"], "lost")
    fight = game.call("arena.act", game.call("arena.attack", offer, autoplay=False), {"move": "buff"})
    ended = game.call("arena.act", fight, None)
    assert (
        ended["replay"]["actions"] == [{"move": "buff"}] and game.call("arena.fight", ended["fight"]) == ended
    )
    assert (game.call("arena.lobby")["tickets"], len(game.call("arena.log")["attacks"])) == (4, 1)
    sparred = game.call("battle", "sparring", won=False)
    assert sparred["credited"] and sparred["replay"]["defender"]["units"][0]["id"] == "rat"


def test_python_players_dodge_cancel_match_and_report(api, monkeypatch):
    async def player():
        state = {}
        return await connect(api.url, store=None, get=lambda: state, set=state.update, fresh=dict)

    async def play():
        async with await player() as first, await player() as second, await player() as dodger:
            queued = asyncio.Event()
            gone = asyncio.create_task(second.pvp.find("duel", on_ticket=lambda _: queued.set()))
            await queued.wait()
            gone.cancel()
            await asyncio.wait([gone])
            assert (await second.pvp.queues())["duel"]["ticket"]["status"] == "cancelled"

            stop = asyncio.Event()
            assert await second.pvp.find("duel", on_ticket=lambda _: stop.set(), stop=stop) is None

            changes = []
            finding = asyncio.create_task(first.pvp.find("duel", on_change=changes.append))
            assert await dodger.pvp.find("duel", on_ready_check=lambda _: False) is None
            theirs, ours = await second.pvp.find("duel"), await finding
            await asyncio.gather(theirs.send({"n": 1}), theirs.send({"n": 2}))
            await asyncio.gather(ours.report("win"), theirs.report("loss"))
            assert [(await each.ended)["rating_change"] for each in (ours, theirs)] == [162, -162]
            assert [turn["data"] for turn in changes[-1]["turns"]] == [{"n": 1}, {"n": 2}]

            # The player stops the search after accepting, and is offline until the match is over.
            def accepted(ticket):
                if ticket["accepted"] and not late.is_set():
                    late.set()
                    api.sql(
                        "UPDATE pvp_matches SET accepted = '{t,t}', state = 'ended', deadline = NULL,"
                        " ending = 'abandoned' WHERE state = 'ready_check'"
                    )
                    api.sql("UPDATE pvp_tickets SET status = 'done' WHERE status = 'ready_check'")

            api.sql("UPDATE ratings SET rating = 1500")
            late = asyncio.Event()
            found = await asyncio.gather(
                first.pvp.find("duel", on_ticket=accepted, stop=late),
                second.pvp.find("duel", on_ready_check=lambda _: asyncio.Event().wait()),
            )
            assert [(await each.ended)["ending"] for each in found] == ["abandoned"] * 2

    api.sql("TRUNCATE pvp_tickets")
    monkeypatch.setattr("grantlane_client._pvp._POLL_SECONDS", 0.02)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(play(), 30)).result()
