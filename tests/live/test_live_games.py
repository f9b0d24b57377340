"""Real saves of two games that know nothing of Grantlane, each served with a game.toml and nothing else."""

import json
import tomllib
from contextlib import ExitStack
from copy import deepcopy
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest

from grantlane.app import create_app
from grantlane.game.load import load_game
from grantlane.settings import Settings
from tests.support.app import NO_RATE_LIMITS, OPS_KEY, Clock, listening
from tests.support.client import Api, key, ok, refused

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples" / "saves"
# The tests' clock starts in January 2030.
AUTHORITIES = {
    "mirror": 'authority = "mirror"',
    "server": 'authority = "server"\nadopt_until = 2031-01-01',
    "too late": 'authority = "server"\nadopt_until = 2030-01-01',
}


class Game(NamedTuple):
    name: str
    items: int
    # Where a prestige leaves the path that is tied to its counter.
    restart: object

    @property
    def toml(self):
        return (Path(__file__).parent / self.name / "game.toml").read_text()

    @property
    def rules(self):
        return tomllib.loads(self.toml)

    @property
    def places(self):
        return self.rules["inventory"]["bags"] + self.rules["inventory"].get("slots", [])

    def sample(self, number=1):
        path = SAMPLES / f"{self.name}-{number}.json"
        if not path.exists():
            pytest.skip(f"no {path.name} in ../shared/samples/saves, beside the repository")
        return path.read_bytes().strip()

    def __str__(self):
        return self.name


TRIMPS, ANTIMATTER = Game("trimps", 217, 1), Game("antimatter", 32, "10")
each_game = pytest.mark.parametrize("game", [TRIMPS, ANTIMATTER], ids=str)
each_place = pytest.mark.parametrize(
    ("game", "place"), [(game, place) for game in (TRIMPS, ANTIMATTER) for place in game.places], ids=str
)
each_authority = pytest.mark.parametrize("authority", ["mirror", "server"])


@pytest.fixture(scope="module")
def served(database_url, tmp_path_factory):
    """`served(game, authority)` is a server. The usual fixtures would add an items.csv."""

    def start(game, authority):
        folder, clock = tmp_path_factory.mktemp(game.name), Clock()
        toml = game.toml.replace(AUTHORITIES["mirror"], AUTHORITIES[authority])
        (folder / "game.toml").write_text(toml + NO_RATE_LIMITS)
        settings = Settings(database_url=database_url, secret="secret-for-tests", ops_key=OPS_KEY)
        url = stack.enter_context(listening(create_app(load_game(folder), settings, clock=clock)))
        return Api(
            stack.enter_context(httpx.Client(base_url=url, trust_env=False)), OPS_KEY, clock, database_url
        )

    with ExitStack() as stack:
        yield cache(start)


@pytest.fixture
def veteran(served):
    """A player who has just uploaded the game's first sample."""

    def upload(game, authority):
        text = game.sample()
        player = served(game, authority).player()
        ok(player.save(text))
        return player

    return upload


def at(data, pointer):
    return reduce(getitem, pointer.split("/")[1:], data)


def put(data, pointer, value):
    parent, _, last = pointer.rpartition("/")
    at(data, parent)[last] = value


def lose(data, place):
    """The last item of a bag, or the one in a slot."""
    held = at(data, place)
    if isinstance(held, list):
        return held.pop()
    put(data, place, {})
    return held


def apply(data, grant):
    """As a client would, from nothing but the grant."""
    for item in grant["items"]:
        if isinstance(bag := at(data, item["place"]), list):
            bag.append(item["state"])
        else:
            put(data, item["place"], item["state"])
    data["grantAck"] = {"through": grant["seq"]}


def assert_all_held(player, game):
    table = player.inventory()
    assert [row["copies"] for row in table["rows"]] == [1] * game.items
    assert (table["tombs"], player.pending()) == ([], [])


@each_game
@each_authority
def test_the_first_upload_keeps_its_bytes_and_its_items(veteran, game, authority):
    player = veteran(game, authority)
    assert player.text() == game.sample()
    assert_all_held(player, game)
    assert {(row["minted"], row["origin"]["source"]) for row in player.inventory()["rows"]} == {
        (False, "adopted")
    }


@each_place
@each_authority
def test_a_lost_item_comes_back_as_it_was_and_where_it_was(veteran, game, place, authority):
    player, original = veteran(game, authority), json.loads(game.sample())
    data = deepcopy(original)
    item = lose(data, place)
    ok(player.save(data))
    [tomb] = player.inventory()["tombs"]
    assert (tomb["uid"], tomb["reason"], tomb["dead"]) == (str(item["id"]), "missing", False)
    assert (tomb["state"], tomb["place"]) == (item, place)

    request = {"request_id": key(), "uid": item["id"]}
    if authority == "mirror":
        assert player.pending() == []
        answer = ok(player.ops("redeliver", request))
        assert ok(player.ops("redeliver", request)) == answer | {"replayed": True}
    else:  # the server has already sent it, and support cannot send a second one
        refused(player.ops("redeliver", request), 409, "item_unavailable")
    [grant] = player.pending()
    apply(data, grant)
    ok(player.save(data))
    assert player.data() == original | {"grantAck": {"through": grant["seq"]}}
    assert_all_held(player, game)


@each_game
def test_support_redelivers_what_the_server_has_given_up_on(veteran, game):
    player, original = veteran(game, "server"), json.loads(game.sample())
    data = deepcopy(original)
    item = lose(data, game.places[0])
    ok(player.save(data))
    for _ in range(3):
        [correction] = player.pending()
        ok(player.save(data | {"grantAck": {"through": correction["seq"]}}))
    assert player.pending() == []
    grant = ok(player.ops("redeliver", {"request_id": key(), "uid": item["id"]}))["grant"]
    apply(data, grant)
    ok(player.save(data))
    assert player.data() == original | {"grantAck": {"through": grant["seq"]}}
    assert_all_held(player, game)


@each_game
def test_only_the_first_save_is_adopted(veteran, game):
    player, data = veteran(game, "server"), json.loads(game.sample())
    bag = at(data, game.places[0])
    bag.append(bag[0] | {"id": 10**9})
    ok(player.save(data))
    assert [grant["removes"] for grant in player.pending()] == [[str(10**9)]]


@each_game
def test_a_first_upload_after_the_cut_off_is_not_adopted(veteran, game):
    [correction] = veteran(game, "too late").pending()
    assert len(correction["removes"]) == game.items


@each_game
def test_a_mirrored_player_keeps_every_item_through_the_switch(veteran, served, game):
    player = served(game, "too late").player(veteran(game, "mirror").device)
    ok(player.save(game.sample()))
    assert_all_held(player, game)


@each_authority
def test_two_consecutive_saves(veteran, authority):
    player = veteran(TRIMPS, authority)
    ok(player.save(TRIMPS.sample(2)))
    assert player.text() == TRIMPS.sample(2)
    assert_all_held(player, TRIMPS)
    assert refused(player.save(TRIMPS.sample(1)), 409, "regression")["path"] == "/global/world"


@each_game
def test_a_path_falls_only_with_its_prestige_counter(veteran, game):
    player, data = veteran(game, "mirror"), json.loads(game.sample())
    [(counter, [tied])] = game.rules["save"]["prestige"].items()
    put(data, tied, game.restart)
    assert refused(player.save(data), 409, "regression")["path"] == tied

    put(data, counter, at(data, counter) + 1)
    too_much, record = deepcopy(data), game.rules["save"]["grow_only"][0]
    put(too_much, record, game.restart)
    assert refused(player.save(too_much), 409, "regression")["path"] == record
    ok(player.save(data))
    assert player.data() == data
