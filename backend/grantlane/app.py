"""Wiring: every feature's doors, as one ASGI app."""

from litestar import Litestar

from grantlane.accounts import routes as accounts
from grantlane.battle import routes as battle
from grantlane.clock import Clock, system_clock
from grantlane.economy import dismantle, nursery, payments, rewards, shop
from grantlane.economy.welcome import welcome
from grantlane.facade import routes as parts
from grantlane.flags import routes as flags
from grantlane.flags.recorder import Recorder
from grantlane.game.model import Game
from grantlane.grants import recall
from grantlane.grants import routes as grants
from grantlane.inventory import routes as inventory
from grantlane.save import ops_routes as history
from grantlane.save import routes as save
from grantlane.settings import Settings
from grantlane.usage import routes as usage
from grantlane.usage.watcher import RequestLog, Usage
from grantlane.wallet import routes as wallet
from grantlane.web.routing import build_app
from grantlane.web.service import Service

_FEATURES = (
    accounts,
    save,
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
    recall,
)


def create_app(
    game: Game, settings: Settings, *, clock: Clock = system_clock, request_log: RequestLog | None = None
) -> Litestar:
    """The database must be migrated. It need not be reachable yet."""
    watcher = Usage(game.limits, request_log)
    doors = [
        *(door for feature in _FEATURES for door in feature.DOORS),
        save.opening(welcome),
        *usage.doors(watcher.meter),
    ]
    service = Service(game, settings, clock, store_flags=Recorder().store, watcher=watcher)
    return build_app(service, doors, settings.cors_origins, watcher.storing)
