"""The Python client of Grantlane. `connect` keeps a game's state saved, and applies its rewards."""

from grantlane_client._account import Account
from grantlane_client._arena import Fight, Lobby
from grantlane_client._boards import Board, BoardEntry, BoardPage, Deal, OwnTiles, Standing, Tile, TilePage
from grantlane_client._connect import connect
from grantlane_client._errors import GrantlaneError
from grantlane_client._lane import Lane
from grantlane_client._pvp import Match, MatchState, Settled, Ticket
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
    Player,
    Reward,
)

__all__ = [
    "Account",
    "BattleResult",
    "Board",
    "BoardEntry",
    "BoardPage",
    "Breeding",
    "Choice",
    "Conflict",
    "Deal",
    "ExportPage",
    "Fight",
    "Grant",
    "GrantlaneError",
    "Item",
    "Lane",
    "LedgerPage",
    "Lobby",
    "Login",
    "Match",
    "MatchState",
    "Me",
    "Offer",
    "OwnTiles",
    "Player",
    "Reward",
    "Settled",
    "Side",
    "Standing",
    "State",
    "Status",
    "Ticket",
    "Tile",
    "TilePage",
    "connect",
]
