"""A bucket that has only S3's plainest calls, and can be slow."""

import asyncio
import io
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from grantlane.ops.backup import bucket
from grantlane.ops.backup.bucket import Bucket
from grantlane.ops.backup.errors import BackupError


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """The path says how many bytes to send, and how many seconds to wait before each."""
        self.server.asked.append(self.path)
        count, pause = map(int, self.path.split("/")[-2:])
        self.send_response(200)
        self.send_header("Content-Length", str(count))
        self.end_headers()
        for _ in range(count):
            if self.server.closing.wait(pause):
                return
            self.wfile.write(b"x")

    def do_DELETE(self):
        self.server.deleted.append(self.path)
        self.send_response(204 if self.server.deleted.count(self.path) == 1 else 404)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def store(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.deleted, server.closing = [], [], threading.Event()
        for name in [
            name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")
        ]:
            monkeypatch.delenv(name)
        # With these, the client looks for credentials nowhere else.
        for name, value in {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
            "AWS_ALLOW_HTTP": "true",
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "tests",
            "AWS_SECRET_ACCESS_KEY": "tests",
        }.items():
            monkeypatch.setenv(name, value)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_deleting_needs_no_bulk_call_and_may_be_repeated(store):
    for _ in range(2):
        asyncio.run(Bucket("s3://saves/prefix").delete("shared/one"))
    assert store.deleted == ["/saves/prefix/shared/one"] * 2


def test_a_download_that_falls_silent_fails(store, monkeypatch):
    monkeypatch.setitem(bucket._CONFIG, "read_timeout", "100ms")
    with pytest.raises(BackupError, match="the bucket failed"):
        asyncio.run(Bucket("s3://saves").get("1/600", io.BytesIO()))
    assert store.asked


@pytest.mark.long
def test_a_download_takes_as_long_as_it_needs(store):
    asyncio.run(Bucket("s3://saves").get("32/1", file := io.BytesIO()))
    assert file.getvalue() == b"x" * 32
