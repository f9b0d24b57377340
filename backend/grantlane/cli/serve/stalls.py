"""Have the kernel close a connection whose client has stopped taking its answer.

Granian waits on such a client for ever, and has no setting for it. Nor does it show its listening socket, whose
options every connection inherits, so that is looked for among the process's open files.
"""

import os
import socket
import sys
import time
from contextlib import suppress

from grantlane.platform.web.deadlines import PAUSE_SECONDS

_TRIES, _APART_SECONDS = 600, 0.02


def close_stalled_connections(seconds: float = PAUSE_SECONDS) -> None:
    """Returns once the worker listens. Only Linux has the option."""
    for _ in range(_TRIES if sys.platform == "linux" else 0):
        if [name for name in os.listdir("/proc/self/fd") if _limit_listener(int(name), seconds)]:
            return
        time.sleep(_APART_SECONDS)


def _limit_listener(descriptor: int, seconds: float) -> bool:
    with suppress(OSError):
        found = socket.socket(fileno=descriptor)
        try:
            if found.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                found.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(1000 * seconds))
                return True
        finally:
            found.detach()
    return False
