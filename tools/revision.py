"""Write the migration that takes Grantlane's schema to its declared tables."""

import argparse
import tempfile
from pathlib import Path

from sqlalchemy import Connection

from grantlane.base.db.embedded import own_database
from grantlane.base.db.embedded.install import install, shared_prefix
from grantlane.db.history import History
from grantlane.db.migrate import migrate, with_schema_lock


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev revision", description=__doc__)
    parser.add_argument("message", help="a few words on the change")
    message, ours = parser.parse_args().message, History.ours()

    def write(connection: Connection) -> Path | None:
        return ours.write_next(connection, message) if ours.differences(connection) else None

    with (
        tempfile.TemporaryDirectory(prefix="grantlane-") as folder,
        own_database(Path(folder), programs=install(shared_prefix())) as url,
    ):
        migrate(url)
        print(with_schema_lock(url, write) or "The migrations already make the declared tables.")


if __name__ == "__main__":
    main()
