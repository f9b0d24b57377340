"""The name by which other players see an account: a copy of what its save has at `[save] name`."""

import unicodedata
from collections.abc import Iterable
from uuid import UUID

from msgspec import Raw, Struct

from grantlane import facts
from grantlane.call import Call
from grantlane.db.query import Query
from grantlane.document.text import string_in
from grantlane.facade import Locked
from grantlane.web.revocations import BANNED_AMONG

_LENGTH = 40
# It holds emoji and several scripts together. The other invisible characters only hide or reorder text.
_JOINERS = "\u200c\u200d"

SET = Query(
    """
    INSERT INTO player_names AS p (account_id, name) VALUES ($1, $2)
    ON CONFLICT (account_id) DO UPDATE SET name = excluded.name WHERE p.name IS DISTINCT FROM excluded.name
    """,
    writes="player_names",
)
NAMES = Query("SELECT account_id, name FROM player_names WHERE account_id = ANY($1)")


class Player(Struct):
    """`name` is null if the player's save has none."""

    account_id: UUID
    name: str | None


async def listen(tx: Locked, fact: facts.Fact) -> None:
    """A save with nothing there, such as a new realm's, leaves the name as it is."""
    if isinstance(fact, facts.Changed) and (path := tx.game.save.name) and (value := fact.values.get(path)):
        await tx.db.run(SET, tx.account, _clean(value))


def _clean(value: Raw) -> str | None:
    text = string_in(value) or ""
    words = " ".join(text[: 10 * _LENGTH].split())
    shown = [
        each for each in words if unicodedata.category(each) not in ("Cc", "Cf", "Cs") or each in _JOINERS
    ]
    return "".join(shown[:_LENGTH]).strip() or None


async def of(call: Call, accounts: Iterable[UUID]) -> dict[UUID, str | None]:
    """Every one of the accounts is in the answer."""
    names = dict[UUID, str | None].fromkeys(accounts)
    if names and call.game.save.name:
        names.update((row[0], row[1]) for row in await call.db.fetch(NAMES, list(names)))
    return names


async def players(call: Call, accounts: Iterable[UUID | None]) -> dict[UUID | None, Player]:
    """Those who may be shown to others, which banned ones may not."""
    wanted = {account for account in accounts if account}
    if wanted:
        wanted -= {row[0] for row in await call.db.fetch(BANNED_AMONG, list(wanted), call.now)}
    return {account: Player(account, name) for account, name in (await of(call, wanted)).items()}
