"""Make sure of the address before anything slow starts."""

import errno
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from grantlane.cli.serve.errors import StartError


@dataclass(frozen=True)
class Address:
    ip: str
    port: int

    def __str__(self) -> str:
        return f"[{self.ip}]:{self.port}" if ":" in self.ip else f"{self.ip}:{self.port}"

    def answers(self) -> bool:
        ip = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.ip, self.ip)
        try:
            socket.create_connection((ip, self.port), timeout=1).close()
        except OSError:
            return False
        return True


@contextmanager
def claimed(host: str, port: int) -> Iterator[Address]:
    """Refuse an address that is taken.

    Granian binds with SO_REUSEPORT, so left alone a second server would start without complaint and
    take half of the first one's players.
    """
    family, address = _resolve(host, port)
    with socket.socket(socket.AF_UNIX) as claim:
        try:
            if sys.platform == "linux":
                # Covers the seconds until the workers listen. Such a name vanishes with its process.
                claim.bind(f"\0grantlane {address}")
            with socket.socket(family) as probe:
                # Connections that an earlier run left in TIME_WAIT are no obstacle.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((address.ip, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise StartError(f"{address} is already in use; choose another --port") from error
            raise StartError(f"cannot listen on {address}: {error.strerror}") from error
        yield address


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, Address]:
    """Granian takes only numeric addresses. A name that has both kinds means its IPv4 one."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError) as error:
        raise StartError(f"--host {host!r} is neither an address nor a known name") from error
    family, _, _, _, where = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, Address(str(where[0]), port)
