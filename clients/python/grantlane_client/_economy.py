"""Battles, the wallet, the shop, rewards and creatures."""

import asyncio
import threading
from collections.abc import Callable, Iterable
from operator import itemgetter
from types import EllipsisType
from typing import Any, Protocol, TypeVar, cast

from grantlane_client._autosave import Autosave
from grantlane_client._errors import GrantlaneError
from grantlane_client._rules.battles import BATTLE
from grantlane_client._steps.outbox import DISMANTLE, claim_path
from grantlane_client._sync import Sync
from grantlane_client._wire import (
    Amounts,
    BattleResult,
    Breeding,
    Grant,
    LedgerPage,
    Offer,
    Quote,
    Reward,
    Uid,
)

_T = TypeVar("_T")
_GRANT = itemgetter("grant")
_LARGEST = 2**53 - 1
# The most to pay in all. By default it is the price that this lane last read, if it has read one. None is any.
_MaxPrice = Amounts | EllipsisType | None


class Write(Protocol):
    """Puts a keyed write in the outbox. `result` picks from its answer."""

    def __call__(
        self, path: str, body: dict[str, Any], result: Callable[[Any], _T]
    ) -> asyncio.Future[_T]: ...


class Economy:
    """A write is kept on the device by the call itself. Its future is done once its grant is applied."""

    def __init__(self, sync: Sync, autosave: Autosave) -> None:
        self._sync, self._autosave, self._session = sync, autosave, sync.link.session
        self._thread = threading.get_ident()
        # Copies, since the game is free to change what it was given.
        self._offered: dict[str, Amounts] = {}
        self._quoted: dict[frozenset[str], Amounts] = {}

    def battle(
        self, encounter: str, *, won: bool = True, chain: str = "main"
    ) -> asyncio.Future[BattleResult]:
        body = {"encounter": encounter, "won": won, "chain": chain}
        return self._write(BATTLE, body, _battle_result, key="event_id")

    async def wallet(self) -> Amounts:
        return cast(Amounts, (await self._session.get("/api/wallet"))["balances"])

    async def ledger(
        self, *, before: int | None = None, currency: str | None = None, limit: int | None = None
    ) -> LedgerPage:
        page = await self._session.get("/api/wallet/ledger", before=before, currency=currency, limit=limit)
        return cast(LedgerPage, page)

    async def shop(self) -> dict[str, Offer]:
        offers = cast(dict[str, Offer], (await self._session.get("/api/shop"))["offers"])
        self._offered |= {name: dict(offer["price"]) for name, offer in offers.items()}
        return offers

    def buy(self, offer: str, count: int = 1, *, max_price: _MaxPrice = ...) -> asyncio.Future[Grant]:
        limit = _limit(max_price, self._offered.get(offer), count)
        return self._write("/api/shop/buy", {"offer": offer, "count": count, **limit}, _GRANT)

    def spend(self, currency: Amounts, extra: dict[str, Any] | None = None) -> asyncio.Future[Grant]:
        return self._write("/api/spend", {"currency": currency, "extra": extra or {}}, _GRANT)

    async def rewards(self) -> dict[str, Reward]:
        return cast(dict[str, Reward], (await self._session.get("/api/rewards"))["rewards"])

    def claim(self, reward: str) -> asyncio.Future[Grant]:
        return self._write(claim_path(reward), {}, _GRANT)

    def hatch(self, egg: Uid) -> asyncio.Future[Grant]:
        return self._write("/api/hatch", {"uid": str(egg)}, _GRANT)

    async def breeding_quote(self, parents: Iterable[Uid]) -> Quote:
        first, second = map(str, parents)
        quote = cast(Quote, await self._session.get("/api/breed/quote", first=first, second=second))
        self._quoted[frozenset((first, second))] = dict(quote["price"])
        return quote

    def breed(self, parents: Iterable[Uid], *, max_price: _MaxPrice = ...) -> asyncio.Future[Breeding]:
        uids = [*map(str, parents)]
        limit = _limit(max_price, self._quoted.get(frozenset(uids)), 1)
        return self._write("/api/breed", {"parents": uids, **limit}, itemgetter("breeding"))

    async def breedings(self) -> list[Breeding]:
        return cast(list[Breeding], (await self._session.get("/api/breed"))["breedings"])

    def collect(self, breeding: str) -> asyncio.Future[Grant]:
        return self._write("/api/breed/collect", {"id": breeding}, _GRANT)

    def dismantle(self, uids: Iterable[Uid], reason: str = "dismantle") -> asyncio.Future[Grant | None]:
        """Have the server take the items out of the save, and pay for them."""
        return self._write(DISMANTLE, {"uids": [*map(str, uids)], "reason": reason}, _GRANT)

    def _write(
        self, path: str, body: dict[str, Any], result: Callable[[Any], _T], key: str = "request_id"
    ) -> asyncio.Future[_T]:
        self._require_open()
        future = self._sync.outbox.add(path, body, key, result, prompt=self._sync.trouble is None)
        self._autosave.hurry()
        self._sync.show()
        return future

    def _require_open(self) -> None:
        if threading.get_ident() != self._thread:
            raise GrantlaneError(
                "bad_request", "only `changed` may be called from another thread than the lane's"
            )
        if self._sync.is_closed:
            raise GrantlaneError("closed", "the lane is closed")


def _limit(given: _MaxPrice, shown: Amounts | None, count: int) -> dict[str, Amounts]:
    if isinstance(given, EllipsisType):
        given = shown and {name: min(each * count, _LARGEST) for name, each in shown.items()}
    return {} if given is None else {"max_price": dict(given)}


def _battle_result(answer: Any) -> BattleResult:
    return cast(BattleResult, {name: value for name, value in answer.items() if name != "replayed"})
