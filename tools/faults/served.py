"""`python -m tools.faults.served NAME ARGS` is `grantlane ARGS`, hurried, and with the rule NAME broken, if any."""

import os
import sys
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import random
from typing import Any

import grantlane.clock
from grantlane.cli import main
from tools.faults.clocks import VARIABLE, servers_clock
from tools.faults.sabotage import SABOTAGES, find, replace

HONEST = "none"

_LONGEST_JOURNAL = 8
_COPY_EVERY = timedelta(seconds=1)
_FORGETS = 0.2
_HANDS_OVER = 0.05


def hurry() -> None:
    """So that a run of seconds meets many folds, history copies, heavy workers and workers with nothing in memory."""
    folding = "grantlane.core.facade.folding"
    _set(folding, "FULL", find(folding, "FULL") // find(folding, "MAX_ENTRIES") * _LONGEST_JOURNAL)
    _set("grantlane.core.save.thinning", "SPACING", _COPY_EVERY)
    honest, forget = (find("grantlane.core.facade.memory", name) for name in ("recall", "forget"))

    def recall(call: Any) -> Any:
        if random() < _FORGETS:
            forget(call, call.realm)
        return honest(call)

    replace("grantlane.core.facade.memory", "recall", recall)
    handover = find("grantlane.platform.web.handover", "Handover")
    most_to_keep = handover.most_to_keep
    handover.most_to_keep = lambda *given: 0 if random() < _HANDS_OVER else most_to_keep(*given)


def hurry_jobs() -> None:
    """So that a leap is noticed, a pass is begun and a dead worker's job is taken over within seconds."""
    runner = "grantlane.platform.jobs.runner"
    _set("grantlane.platform.clockwatch.watch", "_LOOK_SECONDS", 0.25)
    _set(runner, "running", partial(find(runner, "running"), poll_seconds=0.25))
    _set(runner, "_LOOK_AGAIN", timedelta(seconds=1))
    _set("grantlane.platform.jobs.lease", "_SECONDS", 5)
    _set("grantlane.platform.jobs.progress", "PAUSE", timedelta(seconds=1))


def _set(module: str, name: str, value: object) -> None:
    find(module, name)
    setattr(sys.modules[module], name, value)


# A spawned worker imports this module under the second name, and has the same arguments.
if __name__ == "__mp_main__":
    grantlane.clock.system_clock = servers_clock(Path(os.environ[VARIABLE]))  # before anything imports it
    hurry()
    hurry_jobs()

# In the main process too, which a patch that no longer applies then ends.
if __name__ in ("__main__", "__mp_main__") and sys.argv[1] != HONEST:
    SABOTAGES[sys.argv[1]]()

if __name__ == "__main__":
    sys.exit(main(sys.argv[2:]))
