"""[starter], [shop] and [rewards]."""

from collections.abc import Mapping
from dataclasses import dataclass

from grantlane.config import bounds
from grantlane.config.descriptors import Descriptors
from grantlane.config.mistakes import show
from grantlane.config.model import MAX_INTEGER, Currency, Gives, NamedReward, Offer, Offline, Period, Scope
from grantlane.config.node import Node
from grantlane.config.paths import read_requires
from grantlane.config.read_rewards import read_extra, read_paid, read_price
from grantlane.config.tables import Tables

GIVES = ("items", "currency", "extra", "drops")
_PERIODS: tuple[Period, ...] = ("day", "week", "month")
_SCOPES: tuple[Scope, ...] = ("account", "realm")
_NOTHING = "gives nothing; add items, currency, extra or drops"


@dataclass(frozen=True)
class Stores:
    """All that a section can give from."""

    descriptors: Descriptors
    currencies: Mapping[str, Currency]
    tables: Tables

    def account_wide(self, gives: Gives) -> list[str]:
        """The account-wide currencies that it can give, but for premium ones, which are refused where named."""
        names = self.tables.best_case(gives).currency
        declared = {name: self.currencies.get(name, Currency()) for name in names}
        return [name for name, each in declared.items() if each.account_wide and not each.premium]


def read_starter(node: Node, stores: Stores) -> Gives | None:
    node.allow(*GIVES)
    gives = _read_gives(node, stores)
    for name in stores.account_wide(gives):
        _source(node, gives, name).refuse(
            f"gives the account-wide currency {show(name)}, which each realm would pay again; "
            'use a reward with per = "account"'
        )
    return None if _is_empty(gives) else gives


def read_offer(node: Node, stores: Stores) -> Offer:
    before = len(node.mistakes)
    node.allow("price", *GIVES, "stock", "every", "per", "requires")
    gives = read_something(node, stores, before)

    before = len(node.mistakes)
    node.require(price="what it costs, such as { gold = 5 }")
    price = read_price(node["price"])
    stock = _read_count(node["stock"], bounds.STOCK)
    if node["price"].given and len(node.mistakes) == before and stock is None and not any(price.values()):
        node["price"].refuse("is free, so it needs a stock, or a player could take it without end")
    every = node["every"].word(_PERIODS)
    if every and stock is None:
        node["every"].refuse("says when the stock comes back, but this offer has no stock")
    return Offer(
        price=price,
        gives=gives,
        stock=stock,
        every=every,
        per=node["per"].word(_SCOPES) or Offer.per,
        requires=read_requires(node["requires"]),
    )


def read_reward(node: Node, stores: Stores, *, computed: bool) -> NamedReward:
    """`computed` says that rules.py has compute_reward, which can fill an empty reward."""
    before = len(node.mistakes)
    node.allow(*GIVES, "every", "cooldown", "offline", "per", "requires", "expires_in")
    gives = _read_gives(node, stores)
    if _is_empty(gives) and not computed and len(node.mistakes) == before:
        node.refuse(f"{_NOTHING}, or define compute_reward in rules.py")
    if len(timings := [key for key in ("every", "cooldown", "offline") if node[key].given]) > 1:
        node.refuse(f"has {' and '.join(timings)}; a reward takes at most one of them")
    offline = _read_offline(node["offline"])
    if offline:
        _check_offline(node, offline, gives, stores)
    return NamedReward(
        gives=gives,
        every=node["every"].word(_PERIODS),
        cooldown=_read_count(node["cooldown"], bounds.SECONDS),
        offline=offline,
        # Counted by realm, an account-wide currency could be had again by resetting the realm.
        per=node["per"].word(_SCOPES) or ("account" if stores.account_wide(gives) else "realm"),
        requires=read_requires(node["requires"]),
        expires_in=_read_count(node["expires_in"], bounds.SECONDS),
    )


def read_something(node: Node, stores: Stores, before: int) -> Gives:
    """`before` counts the mistakes from before this table: a misspelt key is why it gives nothing."""
    gives = _read_gives(node, stores)
    if _is_empty(gives) and len(node.mistakes) == before:
        node.refuse(_NOTHING)
    return gives


def _read_gives(node: Node, stores: Stores) -> Gives:
    listed = node["items"]
    elements = listed.elements() if isinstance(listed.value, list) else [listed]
    gives = Gives(
        items=tuple(filter(None, map(stores.descriptors.read, elements))),
        currency=read_paid(node["currency"], stores.currencies),
        extra=read_extra(node["extra"]),
        drops=stores.tables.read_names(node["drops"]),
    )
    for what, limit in stores.tables.best_case(gives).excesses():
        node.refuse(f"can give {what} in one grant; the limit is {limit:,}")
    return gives


def _is_empty(gives: Gives) -> bool:
    return not (gives.items or any(gives.currency.values()) or gives.extra or gives.drops)


def _source(node: Node, gives: Gives, currency: str) -> Node:
    """The key through which a section gives this currency."""
    return node["currency"][currency] if gives.currency.get(currency) else node["drops"]


def _read_count(node: Node, most: int) -> int | None:
    return node.integer(1, 1, most) if node.given else None


def _read_offline(node: Node) -> Offline | None:
    before = len(node.mistakes)
    node.allow("seconds", "cap")
    node.require(seconds="the time away that earns the reward once", cap="the most seconds away that count")
    seconds, cap = (_read_count(node[key], bounds.SECONDS) for key in ("seconds", "cap"))
    if seconds is None or cap is None or len(node.mistakes) > before:
        return None
    if cap < seconds:
        node["cap"].refuse(f"{cap:,} is less than seconds ({seconds:,}), so nothing could be paid")
    return Offline(seconds, cap)


def _check_offline(node: Node, offline: Offline, gives: Gives, stores: Stores) -> None:
    if node["per"].value == "account":
        node["per"].refuse("an offline reward is always per realm")
    for key, given in (("items", gives.items), ("drops", gives.drops)):
        if given:
            node[key].refuse(f"an offline reward has no {key}, only currency and extra")
    for name in stores.account_wide(Gives(currency=gives.currency)):
        node["currency"][name].refuse(
            "an offline reward cannot give an account-wide currency, since each realm would pay it"
        )
    times = offline.cap // offline.seconds
    for name, amount in gives.currency.items():
        _check_multiplied(Node(amount, node["currency"][name].key, node.mistakes), times)
    _check_multiplied(Node(gives.extra, node["extra"].key, node.mistakes), times)


def _check_multiplied(node: Node, times: int) -> None:
    if isinstance(node.value, dict):
        for _, member in node.members():
            _check_multiplied(member, times)
    elif isinstance(node.value, list):
        for element in node.elements():
            _check_multiplied(element, times)
    elif isinstance(node.value, int | float):
        limit = MAX_INTEGER if isinstance(node.value, int) else bounds.EXTRA_FLOAT
        if abs(node.value) * times > limit:
            node.refuse(f"is paid {times:,} times at the cap, which takes it past the limit of {limit:,}")
