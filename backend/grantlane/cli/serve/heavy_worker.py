"""A worker's second process, which takes the requests that `web.handover` finds heavy."""

import asyncio
import logging
import os
import signal
import socket
import time
from collections.abc import Callable
from dataclasses import replace

from grantlane.app import create_heavy_service
from grantlane.base.db.embedded.children import on_parent_death
from grantlane.config.model import Game
from grantlane.platform.web.handover import Handover, take_requests
from grantlane.platform.web.service import bug
from grantlane.settings import Settings, heavy_pool_size

log = logging.getLogger("grantlane")

# When every core is busy, it gets about a tenth of what the worker does.
_NICENESS = 10
_RESTART_SECONDS = 0.5


def start(game: Game, settings: Settings) -> Handover:
    """Forks, so that the two share the memory of the loaded code. The process must have no threads yet."""
    ours, theirs = socket.socketpair()

    def keep() -> None:
        """A worker has threads by the time that its heavy worker is killed. So this process forks the next one."""
        ours.close()
        # It outlives a signal to the whole group, while its worker finishes the requests under way.
        for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(each, signal.SIG_IGN)
        os.nice(_NICENESS)
        while os.WIFSIGNALED(status := os.waitpid(_fork(work), 0)[1]):
            log.error("The heavy worker was killed by signal %d; starting another", os.WTERMSIG(status))
            time.sleep(_RESTART_SECONDS)

    def work() -> None:
        # Until its first request it does nothing, and has no connection to the database.
        if theirs.recv(1, socket.MSG_PEEK):
            own = replace(settings, pool_size=heavy_pool_size(settings.pool_size))
            asyncio.SelectorEventLoop().run_until_complete(_serve(game, own, theirs))

    _fork(keep)
    theirs.close()
    return Handover(ours)


def _fork(run: Callable[[], None]) -> int:
    die_with_parent = on_parent_death(signal.SIGKILL)
    assert die_with_parent, "only Linux has a heavy worker"
    if pid := os.fork():
        return pid
    try:
        die_with_parent()
        run()
    except Exception as error:
        bug("The heavy worker", error)
    finally:
        os._exit(0)


async def _serve(game: Game, settings: Settings, control: socket.socket) -> None:
    service, doors, running = create_heavy_service(game, settings)
    named = {door.name: door for door in doors}
    async with running(service.call):
        await take_requests(
            control, lambda request, body: service.serve_handed(named[request.door], request, body)
        )
