"""Bundle the harness with the SDK's source, and have Node play histories against a server."""

import asyncio
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import uvloop

from tools.histories.host import hosting
from tools.histories.report import History, Outcome, Report
from tools.histories.sabotage import apply_sabotage

_ROOT = Path(__file__).parents[2]
_SDK = "clients/js/src"
_HARNESS = "tools/histories"
_ESBUILD = _ROOT / "node_modules/.bin/esbuild"
# Of one history's line, which has its trace.
_LONGEST_LINE = 2**26


class RunError(Exception):
    """The run cannot go on, for a reason that is no invariant's."""


def missing_tools() -> str | None:
    if shutil.which("node") and _ESBUILD.exists():
        return None
    return "the histories need Node.js 20 or later, and `npm ci`"


def run(
    database_url: str,
    histories: Sequence[History],
    *,
    sabotage: str | None = None,
    shrinks: bool = False,
    watch: Callable[[Outcome], None] = lambda outcome: None,
) -> Report:
    if missing := missing_tools():
        raise RunError(missing)
    with tempfile.TemporaryDirectory(prefix="grantlane-histories-") as folder:
        script = _bundle(Path(folder), sabotage)
        order = {"histories": msgspec.to_builtins(histories), "shrinks": shrinks}
        return uvloop.run(_play(database_url, script, order, watch))


def _bundle(folder: Path, sabotage: str | None) -> Path:
    for source in (_SDK, _HARNESS):
        shutil.copytree(_ROOT / source, folder / source)
    if sabotage:
        apply_sabotage(folder / _SDK, sabotage)
    script = folder / "histories.mjs"
    options = ["--bundle", "--platform=node", "--format=esm", "--log-level=error", f"--outfile={script}"]
    built = subprocess.run(
        [_ESBUILD, folder / _HARNESS / "main.ts", *options], capture_output=True, text=True
    )
    if built.returncode:
        raise RunError(built.stderr)
    return script


async def _play(
    database_url: str, script: Path, order: dict[str, object], watch: Callable[[Outcome], None]
) -> Report:
    async with hosting(database_url) as address:
        node = await asyncio.create_subprocess_exec(
            "node", script, stdin=subprocess.PIPE, stdout=subprocess.PIPE, limit=_LONGEST_LINE
        )
        assert node.stdin
        assert node.stdout
        try:
            node.stdin.write(json.dumps(order | {"port": address.port, "opsKey": address.ops_key}).encode())
            node.stdin.close()
            report = msgspec.json.decode(await node.stdout.readline(), type=Report)
            async for line in node.stdout:
                outcome = msgspec.json.decode(line, type=Outcome)
                report.add(outcome)
                watch(outcome)
            if await node.wait():
                raise RunError("the harness failed; the cause is above")
            return report
        finally:
            with suppress(ProcessLookupError):
                node.kill()
