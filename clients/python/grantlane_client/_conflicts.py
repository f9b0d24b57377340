"""Showing both sides of a conflict, and carrying out the choice."""

import json
import time
from copy import deepcopy
from datetime import datetime, timedelta

from grantlane_client._device import Device
from grantlane_client._errors import GrantlaneError
from grantlane_client._opening import take
from grantlane_client._types import Choice, Conflict, Side


def describe(device: Device, refusal: GrantlaneError) -> Conflict:
    problem = deepcopy(refusal.problem)
    current, yours = problem["current"], problem["yours"]
    idle = timedelta(seconds=max(0, time.time() - device.copy.played_at))
    played = datetime.fromisoformat(yours["received_at"]) - idle
    return Conflict(
        problem["code"],
        problem.get("path"),
        yours["received_at"],
        mine=Side(yours["summary"], played.isoformat().replace("+00:00", "Z"), json.loads(device.copy.state)),
        theirs=Side(
            current["summary"], None if current["data"] is None else current["saved_at"], current["data"]
        ),
    )


def choose(device: Device, refusal: GrantlaneError, choice: Choice) -> None:
    current, copy = refusal.problem["current"], device.copy
    if choice == "theirs":
        take(device, current)
    elif choice == "mine":
        copy.ver, copy.generation = current["ver"], current["generation"]
        copy.base, copy.force = None, True
    else:
        raise ValueError(f'a choice is "mine" or "theirs", and this is {choice!r}')
    device.keep()
