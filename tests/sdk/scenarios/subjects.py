"""What a scenario can expect something of. Each takes the stage."""

from tests.sdk.driver import SAVES
from tests.sdk.steps import progress
from tests.support.client import ok

ROUTES = {
    "save": SAVES,
    "open": ("POST /api/save/open",),
    "aside": ("POST /api/save/aside",),
    "battle": ("POST /api/battle",),
    "buy": ("POST /api/shop/buy",),
    "dismantle": ("POST /api/dismantle",),
}
_RECORDED = ("state", "status", "statuses", "conflicts", "rewards", "errors", "whys", "reads")


def _requests(stage):
    def told(exchange):
        return {"fate": exchange.fate, "body": exchange.body, "answer": exchange.answer}

    return {
        name: [told(each) for each in stage.game.network.seen(*routes) if each.at >= stage.forgot_at]
        for name, routes in ROUTES.items()
    }


def _history(stage):
    player = stage.player
    return [ok(player.ops("version", id=each["id"])) for each in player.history()]


SUBJECTS = {name: lambda stage, name=name: stage.game.look()[name] for name in _RECORDED} | {
    "progress": lambda stage: progress(stage.game.state),
    "uids": lambda stage: stage.game.uids,
    "requests": _requests,
    "account": lambda stage: stage.player.account,
    "stored": lambda stage: stage.player.data(),
    "save": lambda stage: stage.player.get("/api/save"),
    "history": _history,
    "wallet": lambda stage: stage.player.wallet(),
    "pending": lambda stage: stage.player.pending(),
    "tombs": lambda stage: stage.player.inventory()["tombs"],
    "flags": lambda stage: sorted(stage.player.flags()),
}
