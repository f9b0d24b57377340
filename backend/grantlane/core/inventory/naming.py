"""Items by the names that they were minted with."""

from collections import Counter
from collections.abc import Iterable

import msgspec

from grantlane.base.db.words import words_of
from grantlane.core.inventory import queries
from grantlane.platform.call import Call

_KINDS_COUNTED = 20


async def names_of(call: Call, uids: Iterable[str]) -> dict[str, str]:
    """By uid. An item that the server did not mint has none."""
    wanted = list(set(uids))
    rows = await call.db.fetch(queries.KIND_OF_EACH, call.account, call.realm, wanted) if wanted else []
    return {uid: name for uid, kind in rows if (name := _read(kind)["name"])}


async def kinds_called(call: Call, search: str) -> list[str]:
    """Those of the realm's kinds of item whose name or id holds every word of `search`."""
    wanted = words_of(search)

    def matches(kind: str) -> bool:
        text = " ".join(words_of(" ".join(filter(None, _read(kind).values()))))
        return all(word in text for word in wanted)

    rows = await call.db.fetch(queries.KINDS, call.account, call.realm) if wanted else []
    return [kind for (kind,) in rows if matches(kind)]


def counted(names: Iterable[str]) -> dict[str, int]:
    """How many there are of each. Past 20 names, the rest count as `others`."""
    counts = Counter(names)
    most = Counter(dict(counts.most_common(_KINDS_COUNTED)))
    return dict(most + Counter(others=counts.total() - most.total()))


def _read(kind: str) -> dict[str, str | None]:
    return msgspec.json.decode(f"{{{kind}}}", type=dict[str, str | None])
