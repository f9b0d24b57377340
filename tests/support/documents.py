import json

from msgspec import Raw

from grantlane.base.document import patch
from grantlane.base.document.model import Document
from grantlane.base.document.text import admit, compact
from grantlane.base.document.upload import cut_upload
from grantlane.core.facade.snapshot import Snapshot


def upload(text, old=None, groups=None):
    data = text if isinstance(text, bytes) else text.encode()
    return cut_upload(b'{"n":1,"data":%b}' % data, "data", groups or {}, old or Document.empty())[1]


def patched(document, text, groups=None, limit=16_000_000):
    return patch.apply(document, patch.parse(Raw(compact(admit(text.encode())))), groups or {}, limit)


def stored(document):
    """The document as it comes back from the database: its pieces, and nothing else."""
    snapshot = Snapshot().then(document)
    return Snapshot.joined(snapshot.pieces(), snapshot.checksum).document


def changed_parts(old, new):
    before = old.parts()
    return {name for name, runs in new.parts().items() if before.get(name) != runs}


def dump(data):
    return json.dumps(data, separators=(",", ":"))


def edited(document, *operations, **options):
    """`patched`, for operations whose spelling does not matter. Each is (op, path) or (op, path, value)."""
    written = [
        dict(zip(("op", "path", "from" if each[0] in ("move", "copy") else "value"), each, strict=False))
        for each in operations
    ]
    return patched(document, dump(written), **options)
