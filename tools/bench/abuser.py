"""The abusive account's client, as a process of its own. It ignores every Retry-After.

It reads a Target as one line, says `ready`, and begins at the next line. When its input ends, it prints a tally.
"""

import asyncio
import os
import secrets
import sys
import zlib
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import closing
from itertools import cycle

import asyncpg
import msgspec
import uvloop

_HOST = "127.0.0.1"
# Of each abuse: ten times an account's limit, and as many as all the honest players send.
_REQUESTS_A_SECOND = 200
_ZEROS = 7_900_000
_FORGED = 100_000
_STALLED = 24
_GZIP = "Content-Encoding: gzip\r\n"


class Target(msgspec.Struct):
    """An account on the benchmark's own server and database."""

    abuses: list[str]
    port: int
    database_url: str
    account: str
    token: str
    epoch: str
    ver: int


class _Upload:
    """The save is compressed once, and only the fields after it for each request."""

    def __init__(self, save: bytes) -> None:
        self._packer = zlib.compressobj(wbits=31)
        self._start = self._packer.compress(b'{"data":%b,' % save) + self._packer.flush(zlib.Z_SYNC_FLUSH)

    def body(self, fields: bytes) -> bytes:
        packer = self._packer.copy()
        return self._start + packer.compress(fields + b"}") + packer.flush()


class Abuser:
    def __init__(self, target: Target) -> None:
        self.tally: Counter[str] = Counter()
        self._target, self._ver = target, target.ver
        self._zeros = _Upload(b'{"zeros":[%b0]}' % (b"0," * (_ZEROS - 1)))
        # A few of each, since a save that changes nothing costs the server little.
        self._forged = cycle([_Upload(_forged_save(number)) for number in range(3)])
        self._noise = cycle(
            [_save(b'"noise":"%b"' % secrets.token_urlsafe(1_500_000).encode()) for _ in range(3)]
        )

    async def bomb(self) -> None:
        await self._repeat(1, self._bomb)

    async def flood(self) -> None:
        patch = b'{"patch":[{"op":"remove","path":"%b"}],' % (b"/a" * 100_000)
        await asyncio.gather(
            self._repeat(16, self._bomb, share=0.5),
            self._repeat(16, lambda: self._request("PATCH", "/api/save", patch + self._fields() + b"}"), 0.5),
        )

    async def lock(self) -> None:
        """No client can hold its own row, so this does it in the database, as a stuck transaction would."""
        connection = await asyncpg.connect(self._target.database_url)
        try:
            await connection.execute("BEGIN")
            await connection.execute(
                "SELECT FROM accounts WHERE account_id = $1 FOR UPDATE", self._target.account
            )
            await self._repeat(40, lambda: self._request("POST", "/api/save/open", b"{}"))
        finally:
            connection.terminate()

    async def stall(self) -> None:
        half = self._request("POST", "/api/save", b" " * 8_000_000)[:4_000_000]
        await asyncio.gather(*map(self._leave_hanging, [half, self._request("GET", "/api/save")] * _STALLED))

    async def forge(self) -> None:
        def upload() -> bytes:
            return self._request("POST", "/api/save", next(self._forged).body(self._fields()), _GZIP)

        await self._repeat(1, upload)

    async def spend(self) -> None:
        def upload() -> bytes:
            return self._request("POST", "/api/save", b'{"data":%b,%b}' % (next(self._noise), self._fields()))

        await self._repeat(1, upload, share=0.1)

    def _bomb(self) -> bytes:
        return self._request("POST", "/api/save", self._zeros.body(self._fields("wrong")), _GZIP)

    def _fields(self, epoch: str | None = None) -> bytes:
        fields = {
            "epoch": epoch or self._target.epoch,
            "base_ver": self._ver,
            "write_id": secrets.token_hex(8),
        }
        return msgspec.json.encode(fields)[1:-1]

    def _request(self, method: str, path: str, body: bytes = b"", headers: str = "") -> bytes:
        head = f"{method} {path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {self._target.token}\r\n"
        return f"{head}{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body

    async def _repeat(self, connections: int, request: Callable[[], bytes], share: float = 1) -> None:
        async def keep_sending() -> None:
            while True:
                reader, writer = await asyncio.open_connection(_HOST, self._target.port)
                with closing(writer):
                    try:
                        while True:
                            writer.write(request())
                            self.tally["sent"] += 1
                            await asyncio.sleep(connections / (_REQUESTS_A_SECOND * share))
                            await self._read_answer(reader)
                    except (OSError, RuntimeError, asyncio.IncompleteReadError):
                        self.tally["cut off"] += 1

        await asyncio.gather(*(keep_sending() for _ in range(connections)))

    async def _read_answer(self, reader: asyncio.StreamReader) -> None:
        _, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().strip().split("\r\n")
        length = dict(line.split(": ", 1) for line in lines)["content-length"]
        answer = msgspec.json.decode(await reader.readexactly(int(length)))
        self.tally[answer.get("code", "ok")] += 1
        self._ver = answer.get("ver", self._ver)

    async def _leave_hanging(self, sent: bytes) -> None:
        _, writer = await asyncio.open_connection(_HOST, self._target.port)
        with closing(writer):
            writer.write(sent)
            self.tally["sent"] += 1
            await asyncio.Event().wait()


ABUSES: dict[str, Callable[[Abuser], Awaitable[None]]] = {
    "Gzip of 7.9 million zeros, with a wrong epoch": Abuser.bomb,
    "Those and very long pointers, on 32 connections": Abuser.flood,
    "40 writes to a row that is locked": Abuser.lock,
    "24 half bodies, and 24 answers that are never read": Abuser.stall,
    "Saves of 100,000 forged uids": Abuser.forge,
    "Saves of 2 MB that spend its budgets": Abuser.spend,
}


def _save(members: bytes) -> bytes:
    return b'{"grantAck":{"through":0},%b}' % members


def _forged_save(number: int) -> bytes:
    return _save(b'"bag":[%b]' % b",".join(b'{"uid":"%d-%d"}' % (number, each) for each in range(_FORGED)))


async def _abuse(abuser: Abuser, names: list[str]) -> None:
    abusing = asyncio.gather(*(ABUSES[name](abuser) for name in names))
    await asyncio.to_thread(sys.stdin.read)
    if not abusing.cancel():
        abusing.result()  # it can only have failed
    await asyncio.wait([abusing])
    abusing.exception()


def main() -> None:
    target = msgspec.json.decode(sys.stdin.readline(), type=Target)
    abuser = Abuser(target)
    print("ready", flush=True)
    if sys.stdin.readline():
        # A real abuser has a machine of its own, and takes the server's cores only through the server.
        os.nice(19)
        uvloop.run(_abuse(abuser, target.abuses))
        print(msgspec.json.encode(abuser.tally).decode())


if __name__ == "__main__":
    main()
