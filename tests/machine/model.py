"""What the server should hold, worked out from the requests that reached it."""

from collections import Counter
from copy import deepcopy
from datetime import datetime
from typing import NamedTuple

from tests.machine import saves


class Correction(NamedTuple):
    seq: int
    # None for a hatch, which removes its egg and does not count toward the three.
    once_dead: bool | None


class Model:
    def __init__(self, authority, clock):
        self.is_server, self.clock = authority == "server", clock
        self.generation, self.saved_at = 1, None
        self.data, self.ver, self.epoch, self.write_id = None, 0, None, None
        # The save of each `ver` and when it was stored, and the text of each whole save that was refused.
        self.versions, self.times, self.refused = {}, {}, set()
        # The journal owes every version that has stood since this moment, which the last pruning set.
        self.horizon = None
        # Every grant by `seq`, and the last one that a reset closed.
        self.grants, self.closed_through = {}, 0
        self.minted, self.adopted, self.dead = {}, set(), set()
        self.corrections = {}
        self.wallet = Counter()
        # The revoked grants, and when each of those expires that no stored save has taken up.
        self.revoked, self.expiries = set(), {}

    @property
    def live(self):
        return (self.minted.keys() | self.adopted) - self.dead

    def expired(self):
        return {seq for seq, time in self.expiries.items() if time <= self.clock.now}

    def uids_of(self, seqs):
        return {item["uid"] for seq in seqs for item in self.grants[seq]["items"]}

    def lapsed(self):
        return self.uids_of(self.expired())

    def pending(self):
        closed = self.revoked | self.expired()
        unacked = [seq for seq in self.grants if seq > self.closed_through and not saves.acks(self.data, seq)]
        return [seq for seq in unacked if seq not in closed]

    def on_the_way(self):
        return self.uids_of(self.pending())

    def faults(self):
        """The uids that the stored save has wrong, each with whether to remove it and whether to offer it."""
        copies, on_the_way = saves.copies(self.data), self.on_the_way()
        found = {uid: (True, False) for uid in self.dead if copies[uid]}
        for uid in self.live - self.lapsed():
            if copies[uid] > 1 and uid in self.minted:
                found[uid] = (True, True)
            elif self.is_server and not copies[uid] and uid not in on_the_way:
                found[uid] = (False, True)
        return found

    def is_being_corrected(self, uid):
        return any(each.seq in self.pending() for each in self.corrections.get(uid, ()))

    def is_given_up(self, uid):
        return sum(each.once_dead == (uid in self.dead) for each in self.corrections.get(uid, ())) >= 3

    def corrections_due(self):
        faults = self.faults().items()
        return {
            uid: fix for uid, fix in faults if not (self.is_being_corrected(uid) or self.is_given_up(uid))
        }

    def mint(self, grant):
        assert grant["seq"] > max(self.grants, default=0)
        self.grants[grant["seq"]] = grant
        if "expires_at" in grant:
            self.expiries[grant["seq"]] = datetime.fromisoformat(grant["expires_at"])
        if grant["source"] == "correction":
            for uid in {*grant["removes"], *(item["uid"] for item in grant["items"])}:
                self.corrections.setdefault(uid, []).append(Correction(grant["seq"], uid in self.dead))
        else:
            for item in grant["items"]:
                assert item["uid"] not in self.minted
                self.minted[item["uid"]] = item
            for uid in grant["removes"]:
                self.dead.add(uid)
                self.corrections.setdefault(uid, []).append(Correction(grant["seq"], None))

    def store(self, data, write_id=None, claims=()):
        for uid in (str(claim["uid"]) for claim in claims):
            if uid in self.live:
                self.dead.add(uid)
                self.wallet.update(saves.price(self.minted[uid]) if uid in self.minted else {})
        unknown = saves.copies(data).keys() - self.minted.keys() - self.adopted
        (self.dead if self.is_server else self.adopted).update(unknown)
        self.data, self.ver, self.write_id = data, self.ver + 1, write_id
        self.versions[self.ver], self.saved_at = data, data and self.clock.now
        self.times[self.ver] = self.clock.now
        # An ack in time cancels an expiry. So does an item that the client took up in time and saved late.
        held, expired = saves.copies(data).keys() - self.dead, self.expired()
        for seq in list(self.expiries):
            in_time = seq > self.closed_through and seq not in expired and saves.acks(data, seq)
            if in_time or held & self.uids_of([seq]):
                del self.expiries[seq]
                self.grants[seq] = {
                    name: each for name, each in self.grants[seq].items() if name != "expires_at"
                }

    def roll_back(self, ver):
        data = deepcopy(self.versions[ver])
        saves.remove(data, self.dead)
        self.store(data)
        self.epoch = None

    def reset(self):
        self.dead |= self.live
        self.closed_through = max(self.grants, default=0)
        self.wallet["gold"], self.generation = 0, self.generation + 1
        self.store(None)
        self.epoch = None
