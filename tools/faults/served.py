"""`python -m tools.faults.served NAME ARGS` is `grantlane ARGS`, hurried, and with the rule NAME broken, if any."""

import sys
from datetime import timedelta
from random import random
from typing import Any

from grantlane.cli import main
from tools.faults.sabotage import SABOTAGES, find, replace

HONEST = "none"

_LONGEST_JOURNAL = 8
_COPY_EVERY = timedelta(seconds=1)
_FORGETS = 0.2


def hurry() -> None:
    """So that a run of seconds meets many folds, history copies and workers with nothing in memory."""
    folding = "grantlane.facade.folding"
    _set(folding, "FULL", find(folding, "FULL") // find(folding, "MAX_ENTRIES") * _LONGEST_JOURNAL)
    _set("grantlane.save.thinning", "SPACING", _COPY_EVERY)
    honest, forget = (find("grantlane.facade.memory", name) for name in ("recall", "forget"))

    def recall(call: Any) -> Any:
        if random() < _FORGETS:
            forget(call, call.realm)
        return honest(call)

    replace("grantlane.facade.memory", "recall", recall)


def _set(module: str, name: str, value: object) -> None:
    find(module, name)
    setattr(sys.modules[module], name, value)


# A spawned worker imports this module under the second name, and has the same arguments.
if __name__ in ("__main__", "__mp_main__"):
    hurry()
    if sys.argv[1] != HONEST:
        SABOTAGES[sys.argv[1]]()

if __name__ == "__main__":
    sys.exit(main(sys.argv[2:]))
