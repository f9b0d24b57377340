"""The Python client of Grantlane. `connect` keeps a game's state saved, and applies its rewards."""

from grantlane_client._account import Account
from grantlane_client._connect import connect
from grantlane_client._errors import GrantlaneError
from grantlane_client._lane import Lane
from grantlane_client._types import Choice, Conflict, Login, Side, State, Status
from grantlane_client._wire import (
    BattleResult,
    Breeding,
    ExportPage,
    Grant,
    Item,
    LedgerPage,
    Me,
    Offer,
    Reward,
)

__all__ = [
    "Account",
    "BattleResult",
    "Breeding",
    "Choice",
    "Conflict",
    "ExportPage",
    "Grant",
    "GrantlaneError",
    "Item",
    "Lane",
    "LedgerPage",
    "Login",
    "Me",
    "Offer",
    "Reward",
    "Side",
    "State",
    "Status",
    "connect",
]
