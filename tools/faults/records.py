"""What one account's clients sent and were told. An answer that contradicts it is a breach at once."""

from copy import copy
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest

from tools.faults.game import Json
from tools.faults.verdict import Invariant, Verdict

digest_of = xxh3_64_intdigest


@dataclass(frozen=True, slots=True)
class Write:
    """A save that was sent, or a dismantle. A save's `id` is also inside it, so no two have the same bytes."""

    id: str
    # The write whose save this one was made from.
    parent: str | None
    base_ver: int
    digest: int
    # The `seq` of each grant that it applied, and the reason of each uid that it claimed.
    applied: tuple[int, ...]
    claims: dict[str, str]


class Score(NamedTuple):
    board: str
    # By the servers' clock.
    day: date
    amount: int


class Deal(NamedTuple):
    """The tiles that it takes, if it is not just heat, and the bounds of its price."""

    takes: tuple[int, ...]
    least: int
    most: int


class Loaded(msgspec.Struct):
    """An answer to `open`, with the save as the bytes that came."""

    epoch: str
    ver: int
    write_id: str | None
    data: msgspec.Raw
    replayed: bool = False
    rewound: Json | None = None

    @property
    def write(self) -> str | None:
        if self.write_id or not self.ver:
            return self.write_id
        return dismantle_id(self.ver, digest_of(bytes(self.data)))


def dismantle_id(ver: int, digest: int) -> str:
    """The server's own write has no `write_id`, so it goes by the save that it must leave."""
    return f"dismantle-{ver}-{digest:x}"


@dataclass
class Records:
    name: str
    verdict: Verdict
    account_id: str = ""
    token: str = ""
    writes: dict[str, Write] = field(default_factory=dict)
    # The `ver` of each write that a server acknowledged or showed as stored.
    acknowledged: dict[str, int] = field(default_factory=dict)
    highest_ver: int = 0
    # The digests that the journal was seen to give for each `ver`. None is a version that it could not give.
    journal: dict[int, frozenset[int | None]] = field(default_factory=dict)
    # Each grant at its fullest, by `seq`.
    grants: dict[int, Json] = field(default_factory=dict)
    # What each gid that a client asked for must hold, as far as the client knows.
    asked: dict[str, Json] = field(default_factory=dict)
    # The offer and count of each purchase that was asked for, and the name of each reward, by gid.
    orders: dict[str, tuple[str, int]] = field(default_factory=dict)
    rewards: dict[str, str] = field(default_factory=dict)
    # The ids of the breedings that a server said had started.
    breedings: set[str] = field(default_factory=set)
    # The answer to each refund, by its payment's gid, and to each revoke, by its key.
    refunds: dict[str, Json] = field(default_factory=dict)
    revokes: dict[str, Json] = field(default_factory=dict)
    # What each request that counted has scored, by its key.
    scores: dict[str, list[Score]] = field(default_factory=dict)
    # By gid: each deal in tiles that was asked for, the price that was answered, and what the ledger took.
    deals: dict[str, Deal] = field(default_factory=dict)
    deal_prices: dict[str, int] = field(default_factory=dict)
    tile_charges: dict[str, int] = field(default_factory=dict)
    losses: dict[int, Json] = field(default_factory=dict)
    # How each match was said to have settled.
    matches: dict[str, Json] = field(default_factory=dict)
    # The keys of attacks, and whether each fight was won and with what rating, once it was said to have ended.
    attacks: set[str] = field(default_factory=set)
    fights: dict[str, tuple[bool, int] | None] = field(default_factory=dict)
    # In the arena as the week ended. None for a player who had not attacked.
    week_rating: int | None = None
    # The right time just after each move of the clocks.
    leaps: list[datetime] = field(default_factory=list)
    first_answers: dict[str, object] = field(default_factory=dict)
    # Epochs that no answered open is known to have replaced.
    standing_epochs: set[str] = field(default_factory=set)
    opens_begun: int = 0
    opens_ended: int = 0

    def copy(self) -> "Records":
        """What a field holds is replaced and never changed, so one level is enough."""
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items()}, verdict=self.verdict)
        return twin

    def breach(self, invariant: Invariant, what: str) -> None:
        self.verdict.breach(invariant, f"{self.name}: {what}")

    def saved(self, write_id: str, ver: int) -> None:
        self.highest_ver = max(self.highest_ver, ver)
        if (first := self.acknowledged.setdefault(write_id, ver)) != ver:
            self.breach(Invariant.SAVES, f"{write_id} was stored as ver {first}, and also as ver {ver}")

    def loaded(self, loaded: Loaded, at_least: int) -> None:
        """`at_least` is the highest `ver` that had been acknowledged when the request was sent."""
        if loaded.ver < at_least:
            self.breach(Invariant.SAVES, f"ver {loaded.ver} was loaded after ver {at_least} was acknowledged")
        if loaded.ver:
            write = self.writes.get(loaded.write or "")
            if write is None or write.digest != digest_of(bytes(loaded.data)):
                self.breach(
                    Invariant.SAVES, f"ver {loaded.ver} is not the bytes of its write, {loaded.write_id}"
                )
            if write is not None:
                self.saved(write.id, loaded.ver)

    def granted(self, grant: Json) -> None:
        """A sighting may lack items, since grants leave dead ones out, and an expiry, which an ack cancels."""
        first = self.grants.get(grant["seq"], grant)
        fewer, more = sorted((first["items"], grant["items"]), key=len)
        varying: Json = {"items": [], "expires_at": None}
        if first | varying != grant | varying or any(item not in more for item in fewer):
            self.breach(Invariant.REWARDS, f"grant {grant['seq']} was {first['gid']}, and changed: {grant}")
        self.grants[grant["seq"]] = grant | first | {"items": more}

    def revoked_seqs(self) -> set[int]:
        return {answer["seq"] for answer in self.revokes.values()}

    def revoked_uids(self) -> set[str]:
        return {uid for answer in self.revokes.values() for uid in answer["killed"]}

    def killed(self) -> set[str]:
        """The uids that died by a hatch or a revoke, and so by no claim."""
        hatched = {
            uid for each in self.grants.values() if each["source"] == "hatch" for uid in each["removes"]
        }
        return hatched | self.revoked_uids()

    def answered(self, key: str, outcome: object, invariant: Invariant = Invariant.REWARDS) -> None:
        if (first := self.first_answers.setdefault(key, outcome)) != outcome:
            self.breach(invariant, f"{key} was answered with {first}, and also with {outcome}")

    def lineage(self, last: str | None) -> list[Write]:
        """The writes that the save of `last` descends from, oldest first."""
        writes = []
        while last in self.writes:
            writes.append(self.writes[last])
            last = writes[-1].parent
        return writes[::-1]
