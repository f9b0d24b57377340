"""A tab's own copy of the save, and what it has changed since the version that it follows."""

import zlib
from collections import deque
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import msgspec

from grantlane_client._edits import edits_between
from tools.faults.game import Json
from tools.faults.records import Write, digest_of

# The field of the request that carries a save.
Way = Literal["data", "patch", "edits"]
WAYS = get_args(Way)


@dataclass
class Draft:
    """A value is replaced and never changed in place, since the patch refers to it."""

    data: Json
    base_ver: int
    # The write that made that version.
    parent: str | None
    # Of the grants that the tab applied last, in this draft or an earlier one.
    receipts: deque[Json]
    patch: list[Json] = field(default_factory=list)
    applied: list[int] = field(default_factory=list)
    claims: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._base_text = msgspec.json.encode(self.data)

    def set(self, path: str, value: object) -> None:
        container, key = self._place(path)
        container[key] = value
        self.patch.append({"op": "replace", "path": path, "value": value})

    def insert(self, path: str, value: object) -> None:
        array, index = self._place(path)
        array.insert(index, value)
        self.patch.append({"op": "add", "path": path, "value": value})

    def remove(self, path: str) -> Any:
        container, key = self._place(path)
        self.patch.append({"op": "remove", "path": path})
        return container.pop(key)

    def stow(self, item: Json) -> None:
        self.insert(f"/bag/{len(self.data['bag'])}", item)

    def discard(self, uids: Container[str]) -> None:
        for index in reversed(range(len(self.data["bag"]))):
            if self.data["bag"][index]["uid"] in uids:
                self.remove(f"/bag/{index}")
        for index, member in enumerate(self.data["party"]):
            if member["weapon"] and member["weapon"]["uid"] in uids:
                self.set(f"/party/{index}/weapon", None)

    def follow(self, patch: list[Json]) -> None:
        """Apply the patch of a dismantle."""
        for operation in patch:
            if operation["op"] == "remove":
                self.remove(operation["path"])
            else:
                self.set(operation["path"], operation["value"])

    def acks(self, seq: int) -> bool:
        ack = self.data["grantAck"]
        return seq <= ack["through"] or seq in ack["also"]

    def apply(self, grant: Json) -> None:
        """It trusts the lane: items are not looked up by uid first, which would hide one that came twice."""
        if self.acks(grant["seq"]):
            return
        self.discard(grant["removes"])
        for item in grant["items"]:
            self.stow(
                {key: item[key] for key in ("uid", "id", "name", "lane", "tier", "grade", "origin", "attrs")}
            )
        if potions := grant["extra"].get("potions"):
            self.set("/potions", self.data["potions"] + potions)
        ack = self.data["grantAck"]
        self.set("/grantAck", ack | {"also": [*ack["also"], grant["seq"]]})
        self.applied.append(grant["seq"])
        self.receipts.append({"seq": grant["seq"], "gid": grant["gid"]})

    def ack_through(self, seq: int) -> None:
        ack = self.data["grantAck"]
        through = max(seq, ack["through"])
        self.set("/grantAck", {"through": through, "also": [each for each in ack["also"] if each > through]})

    def seal(self, write_id: str, way: Way) -> tuple[Write, Json]:
        """The record of this draft as a write, and its request's fields, all but the epoch."""
        parent = self.parent
        self.set("/run/write", write_id)
        text = msgspec.json.encode(self.data)
        fields: Json = {"base_ver": self.base_ver, "write_id": write_id}
        if way == "data" or parent is None:
            fields["data"] = msgspec.Raw(text)
        elif way == "patch":
            fields["patch"] = self.patch
        else:
            fields |= {"edits": edits_between(self._base_text, text), "crc32": zlib.crc32(text)}
        if self.claims:
            fields["consume"] = [{"uid": uid, "reason": reason} for uid, reason in self.claims.items()]
        return Write(
            write_id, parent, self.base_ver, digest_of(text), tuple(self.applied), self.claims
        ), fields

    def _place(self, path: str) -> tuple[Any, Any]:
        *parents, last = [int(token) if token.isdigit() else token for token in path.split("/")[1:]]
        container: Any = self.data
        for token in parents:
            container = container[token]
        return container, last
