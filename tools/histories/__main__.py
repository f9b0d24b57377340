"""Play seeded random histories of the JavaScript SDK against a real server, and check that nothing is lost."""

import argparse
import asyncio
import logging
import os
import secrets
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import asyncpg

from grantlane.base.db.embedded import EmbeddedError, own_database
from grantlane.base.db.embedded.install import install, shared_prefix
from grantlane.db.migrate import migrate
from grantlane.settings import Settings, read_environment
from tools.histories.report import History, Outcome
from tools.histories.run import RunError, run
from tools.histories.sabotage import SABOTAGES, StalePatch

_MOST = 1_000_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 if every invariant holds, 1 if one does not, and 2 if the run shows neither."""
    parser = argparse.ArgumentParser(prog="./dev histories", description=__doc__)
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10**9), help="the first; default: a new one"
    )
    parser.add_argument("--count", type=int, default=100, help="default: %(default)s")
    parser.add_argument("--steps", type=_numbers, help="take only these steps of each history, as in 3,17,18")
    parser.add_argument("--shrink", action="store_true", help="cut each failing history down to fewer steps")
    parser.add_argument("--trace", action="store_true", help="print what happens in those that pass too")
    parser.add_argument("--sabotage", choices=SABOTAGES, help="break this rule in the machine")
    given = parser.parse_args(arguments)
    if not 1 <= given.count <= _MOST:
        parser.error(f"--count must be from 1 to {_MOST:,}")
    histories = [History(given.seed + number, given.steps) for number in range(given.count)]
    print(f"Seeds {given.seed} to {histories[-1].seed}", flush=True)

    def watch(outcome: Outcome) -> None:
        if given.trace or outcome.breaches:
            print(*outcome.trace, sep="\n")
        if outcome.breaches:
            again = f"./dev histories --seed {outcome.seed} --count 1"
            if given.shrink or given.steps:
                again += f" --steps {','.join(map(str, outcome.steps))}"
            if given.sabotage:
                again += f" --sabotage {given.sabotage}"
            print(f"{outcome}\nTo replay it: {again}\n", flush=True)

    # The server warns of each rewind.
    logging.getLogger("grantlane").setLevel(logging.ERROR)
    # So that being told to stop unwinds the run, which ends its processes and removes its folder.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with _database() as url:
            report = run(url, histories, sabotage=given.sabotage, shrinks=given.shrink, watch=watch)
    except (RunError, StalePatch, EmbeddedError) as error:
        print(f"The run could not be made: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(report)
    if unseen := report.unseen():
        print(f"The run was too short to meet: {', '.join(unseen)}")
    if given.sabotage and not report.breaking(SABOTAGES[given.sabotage].invariant):
        print("The sabotage was not caught: the run is too short.", file=sys.stderr)
        return 2
    return int(bool(report.failures))


@contextmanager
def _database() -> Iterator[str]:
    """Of the caller's GRANTLANE_* settings, it takes only those that say how to run PostgreSQL."""
    given = read_environment({name: value for name, value in os.environ.items() if "_POSTGRES_" in name})
    with (
        tempfile.TemporaryDirectory(prefix="grantlane-histories-") as folder,
        own_database(
            Path(folder).resolve(),
            connections=Settings.pool_size + 2,
            programs=given.postgres_bin or install(shared_prefix()),
            user=given.postgres_user,
        ) as url,
    ):
        migrate(url)
        asyncio.run(_spare_the_disk(url))
        yield url


async def _spare_the_disk(url: str) -> None:
    """No history kills PostgreSQL, so no commit need wait."""
    connection = await asyncpg.connect(url)
    await connection.execute("ALTER ROLE CURRENT_USER SET synchronous_commit = off")
    await connection.close()


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(each) for each in text.split(",") if each)


if __name__ == "__main__":
    sys.exit(main())
