"""What each part of a save holds. A name such as `~3` does not say."""

from collections.abc import Iterator

from msgspec import Struct

from grantlane.base.document import nodes
from grantlane.base.document.layout import Branch, Run
from grantlane.base.document.model import Document
from grantlane.base.document.pointer import Path, spell
from grantlane.base.errors import printable
from grantlane.base.offload import offload
from grantlane.core import facade
from grantlane.platform.call import Call
from grantlane.platform.web.door import door

_LISTED = 8


class PartPlaces(Struct):
    """`places` are pointers, which may end in a range such as `/bag/0-99`. `unlisted` counts those past 8."""

    name: str
    places: list[str]
    unlisted: int = 0


class Places(Struct):
    parts: list[PartPlaces]


@door("GET", "/api/ops/parts/places", "ops")
async def list_places(call: Call) -> Places:
    """Which places of the current save each part holds."""
    document = (await facade.read(call)).document or Document.empty()
    call.db.release()
    return await offload(document.size, lambda: _gather(document))


def _gather(document: Document) -> Places:
    parts = {name: PartPlaces(name, []) for name in document.parts()}
    for name, path in _walk(document, document.root, ()):
        if len(parts[name].places) < _LISTED:
            parts[name].places.append(printable(spell(path)))
        else:
            parts[name].unlisted += 1
    return Places(list(parts.values()))


def _walk(document: Document, branch: Branch, path: Path) -> Iterator[tuple[str, Path]]:
    position = 0
    for segment in branch.segments:
        if not isinstance(segment, Run):
            yield from _walk(document, segment.branch, (*path, segment.token(position)))
        elif branch.is_object:
            members = document.open(branch, segment)
            assert isinstance(members, nodes.Object)
            yield from ((segment.part, (*path, key)) for key in members.members)
        else:
            last = position + segment.count - 1
            yield segment.part, (*path, f"{position}-{last}" if last > position else str(position))
        position += segment.count


DOORS = [list_places]
