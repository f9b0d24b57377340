"""Ways to break a server's rules from outside, to show that the checker notices."""

import gc
import importlib
import inspect
import re
import sys
from collections.abc import Callable
from typing import Any


class StalePatch(Exception):
    """The server's code has changed, and a sabotage would no longer break it."""


def fence() -> None:
    """Any epoch and any base_ver will do."""
    replace("grantlane.save.fence", "check_epoch", lambda head, epoch: None)
    replace("grantlane.save.fence", "check_version", lambda head, base_ver: None)


def ack() -> None:
    """A grant counts as acked once it has been offered, whether or not a save ever holds it."""
    honest = find("grantlane.grants.pending", "page")
    offered: dict[object, int] = {}

    async def pending(call: Any, after: int) -> Any:
        grants, more = await honest(call, max(after, offered.get(call.account, 0)))
        if grants:
            offered[call.account] = grants[-1].seq
        return grants, more

    replace("grantlane.grants.pending", "page", pending)


def watermark() -> None:
    """The watermark moves on, and vouches for parts that kept their old content."""
    _rewrite("INSERT INTO save_parts (", r"(?s)DO UPDATE SET .*", "DO NOTHING")


def journal() -> None:
    """A delta leaves out what changed in the part `party`, though a worker's memory has it."""
    honest = find("grantlane.facade.entry", "delta")

    def delta(ver: int, changed: Any) -> Any:
        pieces = {name: texts for name, texts in changed.pieces.items() if name != "party"}
        return honest(ver, changed._replace(pieces=pieces))

    replace("grantlane.facade.entry", "delta", delta)


def tallies() -> None:
    """Purchases and claims of rewards are not counted."""

    async def write(tx: Any, head: Any, kind: str, name: str, scope: str, tally: Any) -> None:
        pass

    replace("grantlane.economy.tallies", "write", write)


SABOTAGES: dict[str, Callable[[], None]] = {
    each.__name__: each for each in (fence, ack, watermark, journal, tallies)
}


def find(module: str, name: str) -> Any:
    importlib.import_module("grantlane.app")
    if not hasattr(sys.modules.get(module), name):
        raise StalePatch(f"the server no longer has {module}.{name}")
    return getattr(sys.modules[module], name)


def replace(module: str, name: str, broken: Callable[..., object]) -> None:
    """Also in every module that imported the function by name."""
    honest = find(module, name)
    if list(inspect.signature(honest).parameters) != list(inspect.signature(broken).parameters):
        raise StalePatch(f"{module}.{name} now takes {inspect.signature(honest)}")
    for each in [loaded for path, loaded in sys.modules.items() if path.startswith("grantlane.")]:
        for alias in [alias for alias, value in vars(each).items() if value is honest]:
            setattr(each, alias, broken)


def _rewrite(marker: str, pattern: str, replacement: str) -> None:
    """Change, in place, every Query that says `marker`, whichever module or object holds it."""
    kind = find("grantlane.db.query", "Query")
    queries = [each for each in gc.get_objects() if type(each) is kind and marker in each.sql]
    if not queries:
        raise StalePatch(f"no Query says {marker} any more")
    for query in queries:
        sql, matches = re.subn(pattern, replacement, query.sql)
        if matches != 1:
            raise StalePatch(f"a Query that says {marker} matches {pattern} {matches} times, and not once")
        object.__setattr__(query, "sql", sql)
