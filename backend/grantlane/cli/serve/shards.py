"""A Valkey that cannot work is refused at the start. One that is merely away is not, since no score needs it."""

from contextlib import suppress
from typing import Any

from grantlane.cli.serve.errors import StartError

_SECONDS = 2


def refuse_sharded(url: str) -> None:
    import valkey  # slow to load

    client: Any = valkey.Valkey.from_url(url, socket_timeout=_SECONDS, socket_connect_timeout=_SECONDS)
    # One that is no cluster answers with an error.
    with suppress(valkey.ValkeyError, OSError), client:
        shards = client.execute_command("CLUSTER", "SLOTS")
        if len({tuple(primary[:2]) for _, _, primary, *_ in shards}) > 1:
            raise StartError(
                "GRANTLANE_REDIS_URL is a cluster with several shards; use a single server, or a cluster of one shard"
            )
