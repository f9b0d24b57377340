"""Requests over a bare socket, for a client that stops in the middle."""

import json
import socket
from http.client import HTTPResponse


class Stalled:
    """A request whose headers and first `sent` bytes are out."""

    def __init__(self, player, method, path, body=b"", sent=None):
        self._rest = b"" if sent is None else body[sent:]
        self.socket = socket.socket()
        # So that the kernel does not take a large answer on the client's behalf.
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        self.socket.settimeout(30)
        self.socket.connect(("127.0.0.1", player.api.http.base_url.port))
        head = f"{method} {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {player.token}\r\n"
        self.socket.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body[:sent])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def send(self, size):
        self.socket.sendall(self._rest[:size])
        self._rest = self._rest[size:]

    def finish(self):
        self.socket.sendall(self._rest)
        return self.answer()

    def begin(self):
        response = HTTPResponse(self.socket)
        response.begin()
        return response

    def answer(self):
        """The status, and the problem's code if there is one."""
        response = self.begin()
        return response.status, json.load(response).get("code")
