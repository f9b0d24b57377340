"""The checks that stand between a stale or shrunken save and the stored one."""

from collections.abc import Sequence

from grantlane.base.document import numbers
from grantlane.base.document.change import Change
from grantlane.base.document.pointer import Path, leads, spell
from grantlane.base.errors import Refusal, printable
from grantlane.config.model import SaveRules
from grantlane.core import facade
from grantlane.core.facade import Head, Locked

_RETIRED_BY = {
    "new": "the realm has not been opened",
    "open": "the realm was opened somewhere else",
    "rollback": "support rolled the save back",
    "reset": "support reset the realm",
    "restore": "the save was restored from another copy",
    "reconcile": "the server corrected a balance in the save",
}


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(
            "too_large", f"the save is {size} bytes, and the limit is {limit}", limit=limit, bytes=size
        )


def check_schema(head: Head, schema: int) -> None:
    if schema < head.schema:
        detail = f"the save was made by a newer build (schema {head.schema}, and this one is {schema}); update the game"
        raise Refusal("client_outdated", detail, schema=head.schema)


def check_epoch(head: Head, epoch: str) -> None:
    if epoch != head.epoch:
        cause = _RETIRED_BY.get(head.epoch_why, "the server changed the save")
        raise Refusal("stale_epoch", f"{cause}; open it to go on", why=head.epoch_why)


def check_version(head: Head, base_ver: int) -> None:
    if base_ver != head.ver:
        raise Refusal(
            "version_conflict", f"this save follows ver {base_ver}, and the stored one is ver {head.ver}"
        )


def _guarded_and_freed(change: Change, rules: SaveRules) -> tuple[Sequence[Path], Sequence[Path]]:
    """The paths that may not fall in this save, and those tied to a prestige counter that rises in it."""
    if not rules.prestige:
        return rules.grow_only, ()
    risen = [counter for counter in rules.prestige if any(map(_rose, change.at(counter)))]
    freed = [path for counter in risen for path in rules.prestige[counter]]
    tied = [path for paths in rules.prestige.values() for path in paths]
    return [
        path for path in dict.fromkeys([*rules.grow_only, *rules.prestige, *tied]) if path not in freed
    ], freed


def _rose(change: Change) -> bool:
    """A counter that was not there was 0."""
    old = numbers.parse("0") if change.old is None else numbers.number_in(change.old)
    new = numbers.number_in(change.new)
    return bool(old and new and old < new)


def check_growth(change: Change, rules: SaveRules) -> list[str]:
    """Raises `regression`. Returns the paths that changed but cannot be compared, since they held no number."""
    doubts = []
    guarded, freed = _guarded_and_freed(change, rules)
    for pattern in guarded:
        for each in change.at(pattern):
            if each.old is None or numbers.plainly_rose(each.old, each.new):
                continue
            # Through `*`, a guarded path and a freed one can reach the same place.
            if any(len(path) == len(each.path) and leads(path, each.path) for path in freed):
                continue
            old, new = numbers.number_in(each.old), numbers.number_in(each.new)
            # A number that could become null could come back as any other.
            if each.new is None or (old and (not new or new < old)):
                path = printable(spell(each.path))
                what = "is gone" if each.new is None else "fell" if new else "is no longer a number"
                raise Refusal("regression", f"{path} may only grow, and it {what}", path=path)
            if not old:
                doubts.append(spell(each.path))
    return doubts


async def holding(tx: Locked, epoch: str) -> Head:
    """The realm's head, if the client with this epoch still holds the realm."""
    head = await facade.read_head(tx) or Head()
    check_epoch(head, epoch)
    return head
