"""Write the migration that takes Grantlane's schema to its declared tables."""

import argparse
from functools import partial

from grantlane.base.db.embedded import scratch_database
from grantlane.db.history import History
from grantlane.db.migrate import migrate, with_schema_lock


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev revision", description=__doc__)
    parser.add_argument("message", help="a few words on the change")
    write = partial(History.ours().write_if_needed, message=parser.parse_args().message)
    with scratch_database() as url:
        migrate(url)
        print(with_schema_lock(url, write) or "The migrations already make the declared tables.")


if __name__ == "__main__":
    main()
