"""Saves of the example game."""

from collections.abc import Iterable
from typing import Any

from tools.probes.api import Json


def small(**fields: Any) -> Json:
    return {
        "heroName": "Probe",
        "maxFloor": 1,
        "playerXp": 10,
        "run": {"floor": 1, "hp": 30},
        "party": [{"name": "Wisp", "xp": 0}],
        "bag": [],
        "grantAck": {"through": 0},
    } | fields


def large(**fields: Any) -> Json:
    """Large enough that the server cuts it into several parts besides the game's own two."""
    return small(journal=[f"Day {day}: {day**7 * 7919:x} steps up the tower" for day in range(1000)]) | fields


def drained(data: Json, grants: Iterable[Json]) -> Json:
    """The save after applying and acking `grants`, which are all that is pending."""
    for grant in grants:
        bag = {item["uid"]: item for item in data["bag"] if item["uid"] not in grant["removes"]}
        for item in grant["items"]:
            bag.setdefault(item["uid"], item.get("state") or {"uid": item["uid"], "id": item["id"]})
        data = data | {"bag": list(bag.values()), "grantAck": {"through": grant["seq"]}}
    return data


def uids_in(grants: Iterable[Json]) -> list[str]:
    return [item["uid"] for grant in grants for item in grant["items"]]


def replace(path: str, value: object) -> Json:
    return {"op": "replace", "path": path, "value": value}
