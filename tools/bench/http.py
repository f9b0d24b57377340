"""One keep-alive connection. A general client would take more of the two cores than the server does."""

import asyncio
import secrets
import time
from dataclasses import dataclass
from typing import Any

import msgspec


class Refused(RuntimeError):
    """Any answer but a 200."""


@dataclass
class Reply:
    body: bytes
    rows: int
    trips: int

    def json(self) -> Any:
        return msgspec.json.decode(self.body)


class _Problem(msgspec.Struct):
    code: str
    detail: str


def _cause(content: bytes) -> str:
    try:
        problem = msgspec.json.decode(content, type=_Problem)
    except msgspec.DecodeError:
        return repr(content[:300])
    return f"({problem.code}: {problem.detail})"


class Connection:
    def __init__(self, port: int, bearer: str = "") -> None:
        self.port = port
        self.bearer = bearer
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, method: str, path: str, body: bytes = b"") -> Reply:
        """Raises Refused."""
        self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self._streams
        head = f"{method} {path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {self.bearer}\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.lower().split(": ", 1) for line in lines)
        content = await reader.readexactly(int(headers["content-length"]))
        if " 200 " not in status:
            raise Refused(f"{method} {path}: {status} {_cause(content)}")
        rows, trips = (int(each.partition("=")[2]) for each in headers["grantlane-cost"].split(", "))
        return Reply(content, rows, trips)

    async def post(self, path: str, body: object) -> Any:
        return (await self.send("POST", path, msgspec.json.encode(body))).json()

    def close(self) -> None:
        """The next request connects again. Servers close a connection that idles through other rounds."""
        if self._streams:
            self._streams[1].close()
        self._streams = None


class Bot:
    """A new account that has opened its realm."""

    def __init__(self, http: Connection, account: str, epoch: str) -> None:
        self.account, self.epoch, self._http, self._used_at = account, epoch, http, time.monotonic()

    @classmethod
    async def new(cls, port: int) -> "Bot":
        http = Connection(port)
        login = await http.post("/api/auth/device", {"device_id": secrets.token_hex(16)})
        http.bearer = login["token"]
        return cls(http, login["account_id"], (await http.post("/api/save/open", {}))["epoch"])

    async def read(self, path: str) -> Any:
        return (await self._connection().send("GET", path)).json()

    async def write(self, path: str, **fields: object) -> Any:
        return await self._connection().post(
            path, {"epoch": self.epoch, "request_id": secrets.token_hex(8), **fields}
        )

    def _connection(self) -> Connection:
        if time.monotonic() - self._used_at > 5:
            self._http.close()
        self._used_at = time.monotonic()
        return self._http
