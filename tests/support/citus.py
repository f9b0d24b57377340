"""Databases on the Citus cluster whose coordinator is at GRANTLANE_TEST_CITUS_URL."""

import os
import uuid
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from grantlane.assembly import BUILT_IN
from grantlane.base.db.distribute import distribute
from grantlane.db.migrate import migrate, with_schema_lock
from tests.support.postgres import query

URL = os.environ.get("GRANTLANE_TEST_CITUS_URL")


@contextmanager
def empty_database():
    """Citus does not pass CREATE DATABASE on, so it is made on each node, and they are joined again."""
    name = f"test_{uuid.uuid4().hex}"
    nodes = query(URL, "SELECT nodename, nodeport FROM pg_dist_node ORDER BY groupid")
    parts = urlsplit(URL)
    user = "".join(parts.netloc.rpartition("@")[:2])
    with ExitStack() as stack:
        urls = []
        for host, port in nodes:
            node = parts._replace(netloc=f"{user}{host}:{port}")
            query(node.geturl(), f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
            stack.callback(query, node.geturl(), f"DROP DATABASE {name} WITH (FORCE)")
            urls.append(node._replace(path=f"/{name}").geturl())
            query(urls[-1], "CREATE EXTENSION citus")
        query(urls[0], "SELECT citus_set_coordinator_host($1, $2)", *nodes[0])
        for node in nodes[1:]:
            query(urls[0], "SELECT citus_add_node($1, $2)", *node)
        yield urls[0]


@contextmanager
def distributed_database():
    with empty_database() as url:
        migrate(url)
        with_schema_lock(url, lambda connection: distribute(connection, BUILT_IN.tables))
        yield url
