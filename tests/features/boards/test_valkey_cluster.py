"""Hosts sell Valkey in cluster mode even when it is one machine."""

from contextlib import contextmanager

import pytest

from grantlane.cli.serve.errors import StartError
from grantlane.cli.serve.shards import refuse_sharded
from tests.features.boards.conftest import until_copied
from tests.features.boards.steps import GAME, scoring
from tests.support.server import free_port, wait_for
from tools.own_valkey import own_valkey


@contextmanager
def shard(first, last):
    bus = free_port()
    with own_valkey({"cluster-enabled": "yes", "cluster-port": bus}) as server:
        server.client.execute_command("CLUSTER", "ADDSLOTSRANGE", first, last)
        yield server, bus


def test_a_cluster_of_one_shard_holds_the_copies(serve, own_database_url):
    with shard(0, 16383) as (server, _):
        refuse_sharded(server.url)
        api = serve(GAME, url=own_database_url, redis_url=server.url)
        players = scoring(api, "best", 1, 2, 3)
        until_copied(api)
        api.sql("DELETE FROM board_entries WHERE account_id = $1", players[2].account)
        assert players[0].get("/api/boards/best/me")["me"]["rank"] == 3, "the copy knows nothing of that"


def test_several_shards_are_refused_at_the_start():
    with shard(0, 99) as (first, _), shard(100, 16383) as (second, bus):
        first.client.execute_command("CLUSTER", "MEET", "127.0.0.1", second.port, bus)
        wait_for(lambda: len(first.client.execute_command("CLUSTER", "SLOTS")) == 2, "the shards to meet")
        with pytest.raises(StartError, match="several shards"):
            refuse_sharded(first.url)


def test_a_plain_server_or_an_absent_one_is_not():
    with own_valkey() as server:
        assert refuse_sharded(server.url) is None
        server.stop()
        assert refuse_sharded(server.url) is None
