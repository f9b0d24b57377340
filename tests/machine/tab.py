"""A client: the save in its memory, what it does to it, and the write that it is waiting on."""

import zlib
from copy import deepcopy
from dataclasses import dataclass
from random import Random

from grantlane_client._edits import edits_between
from tests.machine import saves
from tests.support.client import compact, key

# With this on each item, a few of them fill more than one part.
NOTES_BYTES = 1500


@dataclass
class Write:
    method: str
    body: bytes
    write_id: str
    data: dict
    claims: list


class Tab:
    def __init__(self, player):
        self.player = player
        self.generation = None
        # Everything that it ever destroyed, for the bug that brings one back.
        self.sold = []
        self.open()

    def open(self, *, keep_mine=False):
        """Take the realm over. The player may keep the save in memory, unless it is of an older generation."""
        opened = self.player.open()
        self.stored, self.waiting = opened["data"], None
        self.force = keep_mine and opened["generation"] == self.generation
        self.generation = opened["generation"]
        if not self.force:
            self.data, self.claims = deepcopy(self.stored) or saves.new_save(), []

    def write(self, way):
        """The write that is still unanswered, or else a new one."""
        if self.waiting is None:
            self.data["tick"] += 1
            fields = {"write_id": key(), "consume": self.claims, "force": self.force}
            data = deepcopy(self.data)
            if way == "whole" or not self.stored:
                request = "POST", self.player.body("data", data, **fields)
            elif way == "edits":
                edits = edits_between(compact(self.stored), compact(data))
                request = "PATCH", self.player.body("edits", edits, crc32=zlib.crc32(compact(data)), **fields)
            else:
                patch = saves.difference(self.stored, data)
                data = saves.patched(self.stored, patch)
                assert data == self.data
                request = "PATCH", self.player.body("patch", patch, **fields)
            self.waiting = Write(*request, fields["write_id"], data, list(self.claims))
        return self.waiting

    def hear(self, saved):
        self.player.ver, self.stored = saved["ver"], self.waiting.data
        del self.claims[: len(self.waiting.claims)]
        self.waiting, self.force = None, False

    def drain(self, *, skip_first=False):
        """Only in step with the stored save: what is pending for that one may not be all that this one lacks."""
        if self.waiting or self.force:
            return
        unapplied = [grant for grant in self.player.pending() if not saves.acks(self.data, grant["seq"])]
        for grant in unapplied[skip_first:]:
            self._apply(grant)
        if unapplied:
            seqs = [grant["seq"] for grant in unapplied]
            through = seqs[0] - 1 if skip_first else seqs[-1]
            also = {*self.data["grantAck"]["also"], *seqs[skip_first:]}
            self.data["grantAck"] = {"through": through, "also": sorted(seq for seq in also if seq > through)}

    def _apply(self, grant):
        saves.remove(self.data, grant["removes"])
        for item in grant["items"]:
            uid = item["uid"]
            if uid not in saves.copies(self.data) and all(uid != str(each["uid"]) for each in self.claims):
                fresh = {"uid": uid, "notes": Random(uid).randbytes(NOTES_BYTES).hex()}
                self.data["party" if item["lane"] == "creature" else "bag"].append(item.get("state", fresh))

    def act(self, action, pick):
        """`action` names a method below, and `pick` chooses the item."""
        if action in ("forge", "revive", "sell_again", "ignore_grants"):
            getattr(self, action)(pick)
        elif spots := saves.spots(self.data):
            getattr(self, action)(*spots[pick % len(spots)])

    HONEST = ("level", "stash", "equip", "recruit", "sell")

    def level(self, container, place):
        container[place]["level"] = container[place].get("level", 0) + 1

    def stash(self, container, place):
        item, stash = self._unarmed(container, place), self.data["stash"]
        stash[next(f"s{n}" for n in range(len(stash) + 1) if f"s{n}" not in stash)] = item

    def equip(self, container, place):
        item = self._unarmed(container, place)
        if hero := next((each for each in self.data["party"] if not each.get("weapon")), None):
            hero["weapon"] = item
        else:
            self.data["bag"].insert(0, item)

    def recruit(self, container, place):
        self.data["party"].insert(0, saves.take(container, place))

    def sell(self, container, place):
        self.sold.append(self._unarmed(container, place))
        self.claims.append({"uid": self.sold[-1]["uid"], "reason": "sell"})

    def _unarmed(self, container, place):
        item = saves.take(container, place)
        if weapon := item.pop("weapon", None):
            self.data["bag"].append(weapon)
        return item

    BUGS = ("drop", "duplicate", "forge", "revive", "sell_and_keep", "sell_again", "ignore_grants")

    def drop(self, container, place):
        saves.take(container, place)

    def duplicate(self, container, place):
        self.data["bag"].append(deepcopy(container[place]))

    def forge(self, pick):
        self.data["bag"].append({"uid": pick})

    def revive(self, pick):
        if self.sold:
            self.data["bag"].append(deepcopy(self.sold[pick % len(self.sold)]))

    def sell_and_keep(self, container, place):
        self.sold.append(deepcopy(container[place]))
        self.sell_again(-1)

    def sell_again(self, pick):
        if self.sold:
            self.claims.append({"uid": self.sold[pick % len(self.sold)]["uid"], "reason": "sell"})

    def ignore_grants(self, pick):
        if pending := self.player.pending():
            self.data["grantAck"] = {"through": pending[-1]["seq"], "also": []}
