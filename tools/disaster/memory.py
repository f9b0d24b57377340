"""The peak memory of an export, a backup and a restore of one account with many large saves and copies."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random
from uuid import uuid4

import psutil

from grantlane.ops.backup.keyring import new_key
from tools.disaster.site import Site
from tools.probes.api import Api
from tools.probes.checks import Checks

_REALMS = 8
# In each realm, besides its save.
_COPIES = 4
_SAVE_BYTES = 15_000_000
_MOST_BYTES = 400_000_000
_GAME = "[limits]\nwrite_bytes_per_minute = 10_000_000_000\ncpu_ms_per_minute = 600_000\n"


def measure(site: Site, checks: Checks) -> None:
    site.use_game(_GAME)
    site.env["GRANTLANE_BACKUP_KEYS"] = new_key()[0]
    with site.serving() as api:
        account = _play(api)
    print(
        f"One account: {_REALMS} realms, each with a save and {_COPIES} pinned copies of {_SAVE_BYTES} bytes"
    )
    with site.serving() as api, _watching(site.pid) as peaks:
        sizes = list(_export(api, account))
    claim = f"export: {sum(sizes) / 1e6:.0f} MB in {len(sizes)} pages; peak {max(peaks) / 1e6:.0f} MB"
    checks.that(
        claim, sum(sizes) > _REALMS * (1 + _COPIES) * _SAVE_BYTES and max(peaks) < _MOST_BYTES, str(sizes)
    )
    _command(site, checks, "written", "run")
    site.lose_database()
    _command(site, checks, "brought back", "restore", "--all")


def _play(api: Api) -> str:
    login, dice = api.send("POST", "/api/auth/device", None, {"device_id": uuid4().hex}).ok(), Random(1)
    account: str = login["account_id"]
    for realm in (f"realm-{number}" for number in range(_REALMS)):
        epoch = api.send("POST", "/api/save/open", login["token"], {}, realm=realm).ok()["epoch"]
        for ver in range(1 + _COPIES):
            # No two have anything in common, and each compresses only to half.
            data = {str(n): dice.randbytes(_SAVE_BYTES // 200).hex() for n in range(100)}
            save = {"epoch": epoch, "base_ver": ver, "write_id": uuid4().hex, "data": data}
            api.send("POST", "/api/save", login["token"], save, realm=realm).ok()
            if ver < _COPIES:
                pin = {"request_id": uuid4().hex}
                api.send("POST", "/api/ops/pin", api.ops_key, pin, account=account, realm=realm).ok()
    return account


def _export(api: Api, account: str) -> Iterator[int]:
    after = 0
    while after is not None:
        answer = api.send("GET", "/api/ops/export", api.ops_key, account=account, after=after)
        after = answer.ok()["next"]
        yield len(answer.response.content)


def _command(site: Site, checks: Checks, result: str, *command: str) -> None:
    ran = site.backup(*command)
    claim = f"backup {' '.join(command)}: {ran.seconds:.0f} s; peak {ran.peak_bytes / 1e6:.0f} MB"
    checks.that(claim, f"Accounts: 1 {result}." in ran.output and ran.peak_bytes < _MOST_BYTES, ran.output)


@contextmanager
def _watching(pid: int) -> Iterator[list[int]]:
    """Samples of the memory of the server's largest process, PostgreSQL's aside."""
    server, done = psutil.Process(pid), threading.Event()
    own = [each for each in (server, *server.children(recursive=True)) if "postgres" not in each.name()]
    samples: list[int] = []

    def watch() -> None:
        while not done.wait(0.01):
            with suppress(psutil.NoSuchProcess):
                samples.append(max(each.memory_info().rss for each in own))

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()
