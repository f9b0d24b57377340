"""A real Valkey on loopback, for tests and benchmarks."""

import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import valkey

from grantlane.base.db.embedded.children import on_parent_death
from tools.conda import program

PASSWORD = "valkey-password"


class OwnValkey:
    """It can be stopped and started again on its port, and then loads its last SAVE."""

    def __init__(self, folder: str, settings: dict[str, object]) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.client: Any = valkey.Valkey.from_url(self.url)
        self._folder, self._settings = folder, settings
        self.start()

    def start(self) -> None:
        options = {
            "bind": "127.0.0.1",
            "port": self.port,
            "requirepass": PASSWORD,
            "save": "",
            "dir": self._folder,
            **self._settings,
        }
        self.process = subprocess.Popen(
            [
                program("valkey-server", "valkey-server"),
                *(word for name, value in options.items() for word in (f"--{name}", str(value))),
            ],
            stdout=subprocess.DEVNULL,
            preexec_fn=on_parent_death(signal.SIGKILL),
        )
        while self.process.poll() is None:
            try:
                self.client.ping()
                return
            except valkey.ConnectionError:
                time.sleep(0.01)
        raise RuntimeError("Valkey did not start")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def own_valkey(settings: dict[str, object] | None = None) -> Iterator[OwnValkey]:
    with tempfile.TemporaryDirectory(prefix="grantlane-valkey-") as folder:
        server = OwnValkey(folder, settings or {})
        try:
            yield server
        finally:
            server.stop()
