"""Prices in requests, and the buyer's guard against one that has changed since it was shown."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from grantlane.base.errors import Refusal
from grantlane.config import bounds
from grantlane.config.model import MAX_INTEGER
from grantlane.core.facade import Locked
from grantlane.core.wallet import ledger
from grantlane.platform.web.fields import Count, Name

Price = Annotated[
    dict[Name, Annotated[int, Meta(ge=1, le=MAX_INTEGER)]],
    Meta(min_length=1, max_length=bounds.CURRENCIES_PER_ENTRY),
]
# Like the epoch, it is no part of a request's content: a repeat gets the first answer, whatever it says here.
MaxPrice = Annotated[dict[Name, Count], Meta(max_length=bounds.CURRENCIES_PER_ENTRY)] | None


async def charge(
    tx: Locked, price: Mapping[str, int], most: Mapping[str, int] | None, source: str, gid: str
) -> None:
    """The buyer will pay nothing in a currency that `most` leaves out."""
    if most is not None and any(amount > most.get(currency, 0) for currency, amount in price.items()):
        spelled = ", ".join(f"{amount} {currency}" for currency, amount in price.items())
        raise Refusal("price_rose", f"that costs {spelled} now", price=dict(price))
    await ledger.charge(tx, price, source, gid)
