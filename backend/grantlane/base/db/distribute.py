"""Spread the per-player tables over a Citus cluster, so that all of an account is on one node.

Shared tables stay on the coordinator. No save touches them. Citus is told of them all the same: only then does
it commit a transaction over a shared table and an account, such as a payment, in two phases.
"""

from collections.abc import Mapping

from sqlalchemy import Connection, Table, text

# Every other table is placed beside this one.
_ANCHOR = "accounts"


class NoCluster(Exception):
    pass


def per_player_tables(tables: Mapping[str, Table]) -> list[str]:
    names = [name for name, table in tables.items() if table.info.get("per_player")]
    return sorted(names, key=lambda name: name != _ANCHOR)


def is_distributed(connection: Connection) -> bool:
    return _has_citus(connection) and _ANCHOR in _distributed(connection)


def distribute(connection: Connection, tables: Mapping[str, Table]) -> list[str]:
    """Returns the tables that were not distributed before. Their rows move with them."""
    if not _has_citus(connection):
        raise NoCluster(
            "the database does not have the Citus extension; run CREATE EXTENSION citus on every node"
        )
    if not connection.scalar(text("SELECT count(*) FROM citus_get_active_worker_nodes()")):
        raise NoCluster("the Citus cluster has no workers; add them with citus_add_node")
    if not connection.scalar(text("SELECT count(*) FROM pg_dist_node WHERE groupid = 0")):
        raise NoCluster("Citus does not know its coordinator; name it with citus_set_coordinator_host")
    done = _distributed(connection)
    missing = [name for name in per_player_tables(tables) if name not in done]
    for name in missing:
        beside = "none" if name == _ANCHOR else _ANCHOR
        connection.execute(
            text(f"SELECT create_distributed_table('{name}', 'account_id', colocate_with => '{beside}')")
        )
    managed = set(connection.scalars(text("SELECT logicalrelid::text FROM pg_dist_partition")))
    for name in sorted(tables.keys() - managed):
        connection.execute(text(f"SELECT citus_add_local_table_to_metadata('{name}')"))
    return missing


def _has_citus(connection: Connection) -> bool:
    return bool(connection.scalar(text("SELECT count(*) FROM pg_extension WHERE extname = 'citus'")))


def _distributed(connection: Connection) -> set[str]:
    return set(
        connection.scalars(text("SELECT logicalrelid::text FROM pg_dist_partition WHERE partmethod = 'h'"))
    )
