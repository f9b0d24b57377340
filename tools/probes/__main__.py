"""Run probes against a server of the example game."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import httpx

from tools.probes import boards, droplane, facade, fence, flagstorm, tombs, writecost
from tools.probes.api import Api, Unexpected
from tools.probes.checks import Checks

PROBES: dict[str, Callable[[Api, Checks], None]] = {
    "droplane": droplane.run,
    "tombs": tombs.run,
    "fence": fence.run,
    "facade": facade.run,
    "flagstorm": flagstorm.run,
    "boards": boards.run,
    "writecost": writecost.run,
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.probes", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(PROBES)} (default: all)")
    parser.add_argument("--url", default="http://127.0.0.1:8000", help="default: %(default)s")
    parser.add_argument(
        "--data",
        type=Path,
        default=Path("grantlane-data"),
        metavar="DIR",
        help="where the file ops-key is, unless GRANTLANE_OPS_KEY is set (default: ./%(default)s)",
    )
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in PROBES]:
        parser.error(f"there is no probe {unknown[0]!r}; choose from {', '.join(PROBES)}")
    try:
        ops_key = os.environ.get("GRANTLANE_OPS_KEY") or (options.data / "ops-key").read_text()
    except OSError as error:
        parser.error(f"cannot read {error.filename}: {error.strerror}; give --data or set GRANTLANE_OPS_KEY")
    try:
        # No proxy from the environment: the ops key goes to --url and nowhere else.
        http = httpx.Client(base_url=options.url, trust_env=False, timeout=60)
    except httpx.InvalidURL as error:
        parser.error(f"--url: {error}")
    with http:
        results = [_run(name, Api(http, ops_key.strip())) for name in options.names or PROBES]
    if len(results) > 1:
        print(f"all {sum(each.passed for each in results)}/{sum(each.total for each in results)}")
    return int(any(each.passed < each.total for each in results))


def _run(name: str, api: Api) -> Checks:
    checks = Checks()
    print(name)
    try:
        PROBES[name](api, checks)
    # The last two are an answer that lacks what the next step needs.
    except (Unexpected, httpx.HTTPError, LookupError, TypeError) as error:
        checks.that("the probe runs to its end", False, f"{type(error).__name__}: {error}")
    print(f"{name} {checks.passed}/{checks.total}\n")
    return checks


if __name__ == "__main__":
    sys.exit(main())
