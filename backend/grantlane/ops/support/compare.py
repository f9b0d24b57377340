"""Compare two versions, or one with the current save."""

from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from grantlane.base.document.cut import cut
from grantlane.base.document.model import Document
from grantlane.base.document.pointer import spell
from grantlane.base.document.text import shield
from grantlane.base.errors import Refusal, printable
from grantlane.base.offload import offload
from grantlane.config.model import Game
from grantlane.core import facade
from grantlane.core.inventory import scan
from grantlane.core.inventory.naming import names_of
from grantlane.core.save import rewind
from grantlane.core.save.rewind import Which
from grantlane.ops.support.differences import Difference, differences, excerpt
from grantlane.platform.call import Call
from grantlane.platform.web.door import door
from grantlane.platform.web.fields import Count


class WhichVersions(Struct):
    old: Count | None = None
    new: Count | None = None
    old_ver: Count | None = None
    new_ver: Count | None = None
    limit: Annotated[int, Meta(ge=1, le=5000)] = 200


class MovedItem(Struct):
    """`state` is JSON text, as in a difference. `name` is null unless the server minted it."""

    uid: str
    place: str
    state: str
    name: str | None = None


class Comparison(Struct):
    """`more` says that one of the lists was cut at `limit`."""

    changes: list[Difference]
    came: list[MovedItem]
    went: list[MovedItem]
    more: bool


@door("GET", "/api/ops/compare", "ops")
async def compare_versions(call: Call, query: WhichVersions) -> Comparison:
    """What changed from one version to another, or to the current save. An empty realm counts as `{}`.

    `old` and `new` are ids from history. `old_ver` and `new_ver` name a version by its `ver` instead.
    """
    if (query.old is None) == (query.old_ver is None) or None not in (query.new, query.new_ver):
        raise Refusal(
            "bad_request", "give one of `old` and `old_ver`, and at most one of `new` and `new_ver`"
        )
    old = await _text(call, Which(query.old, query.old_ver))
    new = await _text(call, Which(query.new, query.new_ver))
    return await compare(call, old, new, query.limit)


async def compare(call: Call, old: bytes, new: bytes, limit: int) -> Comparison:
    """Slow for large saves, so it holds no connection meanwhile."""
    call.db.release()
    found = await offload(len(old) + len(new), lambda: _compare(call.game, old, new, limit))
    moved = [*found.came, *found.went]
    names = await names_of(call, [item.uid for item in moved])
    for item in moved:
        item.name = names.get(item.uid)
    return found


async def _text(call: Call, which: Which) -> bytes:
    if which == Which():
        document = (await facade.read(call)).document or Document.empty()
        return await offload(document.size, document.text)
    return (await rewind.find(call, which)).text or b"{}"


def _compare(game: Game, old: bytes, new: bytes, limit: int) -> Comparison:
    changes = list(islice(differences(old, new), limit + 1))
    before, after = _items(game, old), _items(game, new)
    came, went = _only_in(after, before, limit + 1), _only_in(before, after, limit + 1)
    return Comparison(
        changes[:limit], came[:limit], went[:limit], max(len(changes), len(came), len(went)) > limit
    )


def _items(game: Game, text: bytes) -> dict[str, scan.Sighting]:
    if game.inventory is None:
        return {}
    return scan.census(cut(shield(text), game.save.parts, Document.empty()), game.inventory).new


def _only_in(these: dict[str, scan.Sighting], those: dict[str, scan.Sighting], most: int) -> list[MovedItem]:
    uids = sorted(these.keys() - those.keys() - {scan.UNUSABLE})[:most]
    return [MovedItem(uid, printable(spell(these[uid].place)), excerpt(these[uid].state)) for uid in uids]


DOORS = [compare_versions]
