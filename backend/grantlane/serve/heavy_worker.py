"""A worker's second process, which takes the requests that `web.handover` finds heavy."""

import asyncio
import logging
import os
import signal
import socket
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import NoReturn

from grantlane.app import create_heavy_service
from grantlane.game.model import Game
from grantlane.settings import Settings, heavy_pool_size
from grantlane.web.handover import Handover, Outcome, Request, take_requests

# When every core is busy, it gets about a tenth of what the worker does.
_NICENESS = 10


def start(game: Game, settings: Settings) -> Handover:
    """Forks, so that the two share the memory of the loaded code. The process must have no threads yet."""
    ours, theirs = socket.socketpair()
    if os.fork() == 0:
        try:
            ours.close()
            # It outlives a signal to the whole group, until its worker has finished the requests under way.
            for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(each, signal.SIG_IGN)
            os.nice(_NICENESS)
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                runner.run(
                    _serve(game, replace(settings, pool_size=heavy_pool_size(settings.pool_size)), theirs)
                )
        except Exception as error:
            logging.getLogger("grantlane").error("The heavy worker failed with %s", type(error).__name__)
        finally:
            os._exit(1)
    theirs.close()
    return Handover(ours)


async def _serve(game: Game, settings: Settings, control: socket.socket) -> NoReturn:
    """Until its first request it does nothing, and has no connection to the database."""
    service, doors, running = create_heavy_service(game, settings)
    named, background = {door.name: door for door in doors}, AsyncExitStack()
    started: asyncio.Task[None] | None = None

    async def serve(request: Request, body: bytes) -> tuple[Outcome, bytes]:
        nonlocal started
        started = started or asyncio.create_task(background.enter_async_context(running(service.call)))
        await started
        return await service.serve_handed(named[request.door], request, body)

    await take_requests(control, serve)
    # Nobody is left to take an answer, and it holds a copy of the worker's listening socket.
    os._exit(0)
