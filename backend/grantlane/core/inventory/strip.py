"""Take items out of a save, for a write that the server makes."""

from collections.abc import Container

from msgspec import Raw

from grantlane.base.document.model import Document
from grantlane.base.document.patch import Operation
from grantlane.config.model import InventoryRules
from grantlane.core.inventory.scan import whereabouts


def removals(document: Document, rules: InventoryRules, uids: Container[str]) -> list[Operation]:
    """A patch that takes every copy of `uids` out of its bag, or leaves its slot null."""
    found = [(path, is_slot) for uid, path, is_slot in whereabouts(document, rules) if uid in uids]
    # From the back, and from the inside out, so that no removal moves a later one.
    found.sort(key=lambda each: [(len(token), token) for token in each[0]], reverse=True)
    return [
        Operation("replace", path, Raw(b"null")) if is_slot else Operation("remove", path)
        for path, is_slot in found
    ]
