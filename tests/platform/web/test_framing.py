"""Where a body ends, on the real HTTP server."""

import json
import socket
from http.client import HTTPResponse
from uuid import uuid4

from tests.support.server import running_server


def framings(body):
    """Headers, and the pieces that follow them."""
    first, rest = body[:20], body[20:]
    chunks = [b"%x\r\n%b\r\n" % (len(piece), piece) for piece in (first, rest, b"")]
    return [
        (b"Content-Length: %d" % len(body), [body]),
        (b"Content-Length: %d" % len(body), [first, rest]),
        (b"Content-Length: 00%d" % len(body), [first, rest]),
        (b"Transfer-Encoding: chunked", chunks),
        # The chunks decide, though the length is that of the first.
        (b"Content-Length: %d\r\nTransfer-Encoding: chunked" % len(first), chunks),
    ]


def test_a_body_is_read_whole_however_it_is_framed_and_its_connection_serves_on(database_url):
    body = json.dumps({"device_id": uuid4().hex}).encode()
    accounts = set()
    with (
        running_server(database_url=database_url) as server,
        socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection,
    ):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for headers, pieces in framings(body):
            connection.sendall(b"POST /api/auth/device HTTP/1.1\r\nHost: test\r\n%b\r\n\r\n" % headers)
            for piece in pieces:
                connection.sendall(piece)
            answer = HTTPResponse(connection)
            answer.begin()
            assert answer.status == 200, (headers, answer.read())
            accounts.add(json.load(answer)["account_id"])
    assert len(accounts) == 1
