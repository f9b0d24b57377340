"""Showing both sides of a conflict, and carrying out the choice."""

import json
import time
from contextlib import suppress
from copy import deepcopy
from datetime import datetime, timedelta
from typing import Any

from grantlane_client._errors import GrantlaneError
from grantlane_client._json import encode
from grantlane_client._rules.telling import telling_differences
from grantlane_client._steps.link import Link
from grantlane_client._steps.opening import take
from grantlane_client._types import Choice, Conflict, Side


def describe(link: Link, refusal: GrantlaneError) -> Conflict:
    def decoded(save: object) -> Any:
        with suppress(GrantlaneError):
            return None if save is None else link.game.state_of(encode(save))
        return None

    problem, copy = deepcopy(refusal.problem), link.device.copy
    current, yours = problem["current"], problem["yours"]
    mine, theirs, now = json.loads(copy.state), current["data"], datetime.fromisoformat(yours["received_at"])
    played = now - timedelta(seconds=max(0, time.time() - copy.played_at))
    return Conflict(
        problem["code"],
        problem.get("path"),
        yours["received_at"],
        mine=Side(yours["summary"], played.isoformat().replace("+00:00", "Z"), decoded(mine)),
        theirs=Side(current["summary"], None if theirs is None else current["saved_at"], decoded(theirs)),
        differences=telling_differences(mine, theirs or {}, link.device.ack_path, now.timestamp()),
        rewound=link.hold.rewound_to is not None,
    )


def choose(link: Link, refusal: GrantlaneError, choice: Choice) -> None:
    current, copy, hold = refusal.problem["current"], link.device.copy, link.hold
    # An idle game has played on while the player thought.
    link.mirror.capture()
    if choice == "theirs":
        take(link, current, hold.epoch, "conflict", "conflict")
    elif choice == "mine":
        copy.follow(current, hold.epoch)
        copy.base, copy.force, hold.in_step = None, True, False
    else:
        raise ValueError(f'a choice is "mine" or "theirs", and this is {choice!r}')
    hold.refused, hold.rewound_to, hold.grants_wait = None, None, True
    link.device.keep()
