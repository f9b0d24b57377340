"""Child processes that do not outlive this one."""

import ctypes
import os
import signal
import sys
from collections.abc import Callable

_PR_SET_PDEATHSIG = 1


def on_parent_death(send: signal.Signals) -> Callable[[], None] | None:
    """A `preexec_fn` that has Linux signal the child when the *thread* that started it ends.

    Elsewhere there is no such call, and the next start deals with whatever is left.
    """
    if sys.platform != "linux":
        return None
    # Looked up before the fork: the child of a threaded process must not enter the dynamic loader.
    prctl = ctypes.CDLL(None).prctl
    parent = os.getpid()

    def arm() -> None:
        prctl(_PR_SET_PDEATHSIG, int(send), 0, 0, 0)
        if os.getppid() != parent:
            os._exit(1)

    return arm
