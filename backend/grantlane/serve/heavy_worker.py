"""A worker's second process, which takes the requests that `web.handover` finds heavy."""

import asyncio
import os
import signal
import socket
from dataclasses import replace

from grantlane.app import create_heavy_service
from grantlane.db.embedded.children import on_parent_death
from grantlane.game.model import Game
from grantlane.settings import Settings, heavy_pool_size
from grantlane.web.handover import Handover, take_requests
from grantlane.web.service import bug

# When every core is busy, it gets about a tenth of what the worker does.
_NICENESS = 10


def start(game: Game, settings: Settings) -> Handover:
    """Forks, so that the two share the memory of the loaded code. The process must have no threads yet."""
    ours, theirs = socket.socketpair()
    die_with_worker = on_parent_death(signal.SIGKILL)
    assert die_with_worker, "only Linux has a heavy worker"
    if os.fork() == 0:
        try:
            ours.close()
            die_with_worker()
            # It outlives a signal to the whole group, while its worker finishes the requests under way.
            for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(each, signal.SIG_IGN)
            os.nice(_NICENESS)
            # Until its first request it does nothing, and has no connection to the database.
            if not theirs.recv(1, socket.MSG_PEEK):
                os._exit(0)
            own = replace(settings, pool_size=heavy_pool_size(settings.pool_size))
            asyncio.SelectorEventLoop().run_until_complete(_serve(game, own, theirs))
        except Exception as error:
            bug("The heavy worker", error)
        finally:
            os._exit(0)
    theirs.close()
    return Handover(ours)


async def _serve(game: Game, settings: Settings, control: socket.socket) -> None:
    service, doors, running = create_heavy_service(game, settings)
    named = {door.name: door for door in doors}
    async with running(service.call):
        await take_requests(
            control, lambda request, body: service.serve_handed(named[request.door], request, body)
        )
