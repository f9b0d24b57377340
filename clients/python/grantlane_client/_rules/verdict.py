"""How a device's copy stands to the save that an open has brought."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal, NamedTuple

from grantlane_client._json.differences import equal, is_played_from
from grantlane_client._json.pointer import Path
from grantlane_client._rules.copy import Copy
from grantlane_client._rules.lineage import builds_on, is_written_by
from grantlane_client._rules.receipts import distrust

# A time that another device stamped is compared with the server's, so their clocks may differ by this much.
_STAMP_SECONDS = 300

# `reset` and `overruled`: support's save stands. `behind`: the stored save has all that the copy has.
# `ahead`: the copy has all that the stored save has. `diverged`: each has something of its own.
Kind = Literal["reset", "overruled", "behind", "ahead", "diverged"]
IsFresh = Callable[[Any, float], bool]


class Verdict(NamedTuple):
    kind: Kind
    # The server has lost the version that the copy follows.
    is_lost: bool
    # The copy may hold progress that the server never had, or no longer has.
    is_unique: bool


def seen_by(copy: Copy) -> dict[str, Any]:
    """What an open tells the server, so that it can tell a rewind."""
    grants = [each for each in copy.receipts if each["seq"]]
    return {"ver": copy.ver, "epoch": copy.epoch, "saved_at": copy.saved_at, "grants": grants}


def judge(copy: Copy, opened: dict[str, Any], ack_path: Path, is_fresh: IsFresh) -> Verdict:
    """It first settles the copy's flight and its ack, by what the answer shows."""
    if rewound := opened.get("rewound"):
        distrust(copy, rewound["ack_through"], ack_path)
    is_lost = _has_lost(copy, opened)
    if copy.flight and not is_lost and builds_on(opened["write_id"], copy.flight["write_id"]):
        is_last = copy.flight["write_id"] == opened["write_id"]
        copy.landed(opened["ver"] if is_last else copy.ver + 1, opened["epoch"])
    copy.did_not_land()
    is_unique = is_lost or copy.played or copy.force or bool(copy.claims)
    return Verdict(_kind(copy, opened, is_lost, is_fresh), is_lost, is_unique)


def _kind(copy: Copy, opened: dict[str, Any], is_lost: bool, is_fresh: IsFresh) -> Kind:
    state, data = json.loads(copy.state), opened["data"]
    if copy.generation is not None and opened["generation"] > copy.generation:
        return "reset"
    if opened.get("overruled"):
        return "overruled"
    if data is None and (is_lost or copy.ver == 0):
        return "ahead"
    if is_lost:
        return "ahead" if equal(state, data) else "diverged"
    if copy.ver == opened["ver"] or (copy.ver, opened["ver"]) in _lost_ranges(opened):
        return "ahead"
    has_played = copy.played and not (copy.ver == 0 and is_fresh(state, copy.played_at))
    if not (has_played or copy.claims or copy.force):
        return "behind"
    if equal(state, data):
        return "ahead"
    # This device's own later save, which its store failed to note, was made from the copy's state.
    if is_written_by(opened["write_id"], copy.writer):
        return "behind"
    if data is None:
        return "diverged"
    # The other device may only have been opened: it stamped the time, or saved a new game.
    saved_at = datetime.fromisoformat(opened["saved_at"]).timestamp()
    if copy.ver == 0:
        return "ahead" if is_fresh(data, saved_at) else "diverged"
    base = json.loads(copy.base or "null")
    return "diverged" if is_played_from(data, base, saved_at, _STAMP_SECONDS) else "ahead"


def _has_lost(copy: Copy, opened: dict[str, Any]) -> bool:
    if (opened.get("rewound") or {}).get("save") or opened["ver"] < copy.ver:
        return True
    if any(after < copy.ver < before for after, before in _lost_ranges(opened)):
        return True
    # With no epoch to ask by, only the save itself shows that its number was given out again.
    is_unchecked = copy.epoch is None and opened["ver"] == copy.ver
    return is_unchecked and copy.base is not None and not equal(json.loads(copy.base), opened["data"])


def _lost_ranges(opened: dict[str, Any]) -> list[tuple[int, int]]:
    return [(each["after_ver"], each["before_ver"]) for each in opened.get("lost", ())]
