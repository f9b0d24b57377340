"""Keep PostgreSQL running for as long as its owner does."""

import logging
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from grantlane.base.db.embedded.address import socket_folder
from grantlane.base.db.embedded.errors import EmbeddedError
from grantlane.base.db.embedded.postmaster import Postmaster, stop

log = logging.getLogger("grantlane")

_CHECK_SECONDS = 0.25
# A cause such as a full disk needs a person, so do not flood the log meanwhile.
_RETRY_SECONDS = 5.0


@contextmanager
def supervised(postmaster: Postmaster) -> Iterator[None]:
    process = postmaster.start()
    stopping = threading.Event()
    watcher = threading.Thread(target=_watch, args=(postmaster, process, stopping), name="postgres")
    try:
        watcher.start()
        yield
    finally:
        stopping.set()
        if watcher.is_alive():
            watcher.join()


def _watch(postmaster: Postmaster, process: subprocess.Popen[str], stopping: threading.Event) -> None:
    try:
        while not stopping.wait(_CHECK_SECONDS):
            try:
                # Called for its effect: it mends a link that a cleaner of /tmp removed.
                socket_folder(postmaster.cluster)
                if process.poll() is not None:
                    log.warning("PostgreSQL ended with status %d; starting it again", process.returncode)
                    process = postmaster.start()
                    log.info("PostgreSQL is back")
            except (EmbeddedError, OSError) as error:
                log.error("%s", error)
                stopping.wait(_RETRY_SECONDS)
    finally:
        stop(process)
