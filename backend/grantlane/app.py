"""Wiring: every feature's doors, as one ASGI app."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from litestar import Litestar

from grantlane.clock import Clock, system_clock
from grantlane.config.model import Game
from grantlane.core import events, names
from grantlane.core.accounts import routes as accounts
from grantlane.core.accounts.running import running as accounts_running
from grantlane.core.facade import routes as parts
from grantlane.core.grants import revoking
from grantlane.core.grants import routes as grants
from grantlane.core.inventory import routes as inventory
from grantlane.core.save import aside, shape
from grantlane.core.save import ops_routes as history
from grantlane.core.save import routes as save
from grantlane.core.wallet import routes as wallet
from grantlane.features import arena, boards, pvp, tiles
from grantlane.features.battle import routes as battle
from grantlane.features.economy import dismantle, nursery, payments, payouts, rewards, shop
from grantlane.features.economy.welcome import welcome
from grantlane.ops import backup, console, support, upkeep
from grantlane.ops.usage import routes as usage
from grantlane.ops.usage.meter import Meter
from grantlane.ops.usage.watcher import RequestLog, Usage
from grantlane.platform import clockwatch
from grantlane.platform.call import Call
from grantlane.platform.flags import routes as flags
from grantlane.platform.flags.recorder import Recorder
from grantlane.platform.jobs import routes as jobs
from grantlane.platform.jobs import runner
from grantlane.platform.web.door import Door
from grantlane.platform.web.handover import Handover
from grantlane.platform.web.routing import Running, build_app
from grantlane.platform.web.service import Service
from grantlane.settings import Settings

_FEATURES = (
    accounts,
    save,
    aside,
    battle,
    grants,
    wallet,
    inventory,
    history,
    parts,
    flags,
    shop,
    rewards,
    nursery,
    dismantle,
    payments,
    payouts,
    revoking,
    support,
    jobs,
    shape,
    console,
    boards,
    tiles,
    pvp,
    arena,
)


JOBS = [*backup.JOBS, *upkeep.JOBS, *support.JOBS, *boards.JOBS, *pvp.JOBS, *arena.JOBS]
_LISTENERS = (names.listen, boards.listen, tiles.listen, pvp.listen, arena.listen)


def create_app(
    game: Game,
    settings: Settings,
    *,
    clock: Clock = system_clock,
    request_log: RequestLog | None = None,
    run_jobs: bool = False,
    handover: Handover | None = None,
) -> Litestar:
    """The database must be migrated. It need not be reachable yet."""
    watcher = Usage(game.limits, request_log)

    @asynccontextmanager
    async def running(new_call: Callable[[], Call]) -> AsyncIterator[None]:
        async with (
            # A clock that was handed in is meant to differ from the database's, unless jobs act on it.
            clockwatch.watching(new_call, is_on=run_jobs or clock is system_clock),
            watcher.storing(new_call),
            accounts_running(new_call),
            boards.running(new_call),
            pvp.running(new_call),
            runner.running(JOBS if run_jobs else (), new_call),
        ):
            yield

    service = _service(game, settings, clock, watcher, handover)
    return build_app(service, all_doors(watcher.meter), settings.cors_origins, running)


def create_heavy_service(game: Game, settings: Settings) -> tuple[Service, list[Door], Running]:
    """For the requests that a worker hands over. The last of the three must run while it serves."""

    # No upkeep of boards or matches, which would hold other players' locks at a low priority.
    @asynccontextmanager
    async def running(new_call: Callable[[], Call]) -> AsyncIterator[None]:
        async with clockwatch.watching(new_call), accounts_running(new_call):
            yield

    return create_service(game, settings), _doors(), running


def create_service(game: Game, settings: Settings, *, clock: Clock = system_clock) -> Service:
    """For work outside a request: `call()` gives a Call. Close its `pool` afterwards."""
    return _service(game, settings, clock, Usage(game.limits, None))


def all_doors(meter: Meter) -> list[Door]:
    return [*_doors(), *usage.doors(meter)]


def _doors() -> list[Door]:
    return [*(door for feature in _FEATURES for door in feature.DOORS), save.opening(welcome)]


def _service(
    game: Game, settings: Settings, clock: Clock, watcher: Usage, handover: Handover | None = None
) -> Service:
    service = Service(game, settings, clock, Recorder().store, watcher, handover)
    service.call().kept(events.Listeners).extend(_LISTENERS)
    return service
