"""Write into the given folder: `game`, the data folder `data`, and `record`, which is what the release said of it."""

import pickle
import shutil
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
from grantlane.db.embedded import own_database
from stories import STORIES, Past, harm
from tests.backup.site import Site

from grantlane import cli
from grantlane.resources import example_game_folder, migrations_folder
from tests.support.app import NO_RATE_LIMITS, TOWER, Clock, serving
from tests.support.client import Api, ok
from tests.support.postgres import cached_programs
from tests.support.server import running_server

# With a mirror, the reconcile sweep reads saves.
GAME = TOWER + '\n[currencies.gold]\nmirror = "/gold"\n' + NO_RATE_LIMITS


def data_of(response):
    ok(response)
    return response.content.partition(b',"data":')[2][:-1]


def described(player):
    history = player.history()
    return {
        **{name: getattr(player, name) for name in ("device", "account", "token", "realm", "epoch", "ver")},
        "last_write": player.last_write,
        "head": {k: v for k, v in player.get("/api/save").items() if k not in ("data", "server_time")},
        "text": player.text(),
        "history": history,
        "copies": {each["id"]: data_of(player.ops("version", id=each["id"])) for each in history},
        "changes": {each["id"]: ok(player.ops("compare", old=each["id"])) for each in history},
        "pending": player.pending(),
        "wallet": player.wallet(),
        "inventory": player.inventory(),
    }


def first_run(game, data):
    """`grantlane serve` makes the folder, its database and its secrets."""
    env = {"GRANTLANE_BACKUP_URL": "off"}
    with (
        running_server(game=game, data=data, env=env) as server,
        httpx.Client(base_url=server.url, trust_env=False, verify=False) as http,
    ):
        player = Past(Api(http, server.ops_key, None, None), None).player("first run")
        ok(player.save({"heroName": "First"}))
        return described(player)


def main(folder):
    assert migrations_folder().is_relative_to(Path.cwd())
    game, data = folder / "game", folder / "data"
    game.mkdir()
    (game / "game.toml").write_text(GAME)
    shutil.copy(example_game_folder() / "items.csv", game)
    realms = {"first run": first_run(game, data)}
    secret, ops_key = ((data / name).read_text().strip() for name in ("secret", "ops-key"))
    # The stories end before the real time, which `grantlane serve` and `grantlane backup` go by.
    clock = Clock()
    clock.now = datetime.now(UTC) - timedelta(hours=1)
    with own_database(data, programs=cached_programs()) as url:
        # The longest lifetime that GRANTLANE_TOKEN_HOURS allowed. A longer one passes for a wrong clock's.
        with serving(url, GAME, clock=clock, secret=secret, ops_key=ops_key, token_hours=720) as api:
            past = Past(api, Site(api, str(folder / "earlier-backups"), GAME))
            past.site.secret = secret
            for story in STORIES:
                story(past)
            realms |= {name: described(player) for name, player in past.realms.items()}
            harm(past)
        assert cli.main(["backup", "run", "--game", str(game), "--data", str(data)]) == 0
    record = {"realms": realms, "requests": past.requests, "secret": secret, "ops_key": ops_key}
    (folder / "record").write_bytes(pickle.dumps(record | {"now": datetime.now(UTC)}))


main(Path(sys.argv[1]))
