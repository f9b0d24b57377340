"""Install conda-forge packages: `python -m grantlane.base.db.embedded.download PREFIX CACHE SPEC...`.

A program of its own, so that the server neither keeps rattler's threads and memory nor changes its umask.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def download(prefix: Path, cache: Path, specs: list[str]) -> None:
    records = await solve(
        ["conda-forge"],
        specs,
        gateway=Gateway(cache_dir=cache / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(download(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:  # rattler's exceptions share no narrower base
        sys.exit(" ".join(str(error).split()))
    # One of rattler's threads can still call into Python as it shuts down, and crash an install that succeeded.
    os._exit(0)
