"""Import every entry of a source, and say what came of each."""

from collections.abc import AsyncIterator, Callable
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from grantlane.base.document.text import Malformed
from grantlane.base.errors import Refusal
from grantlane.ops.importer import sources
from grantlane.ops.importer.rows import BadRow, read_row
from grantlane.ops.importer.seen import Seen
from grantlane.ops.importer.store import Result, adopting, store
from grantlane.platform.call import Call
from grantlane.platform.jobs.calls import calling
from grantlane.platform.web.flights import ENVELOPE_BYTES

# A file may be indented, and the limit on a save counts no white space.
_INDENT_FACTOR = 4
_GUESSABLE_LENGTH = 16


class Outcome(NamedTuple):
    where: str
    done: float | None
    result: Result | Literal["bad"]
    # Why it is bad, or else something that the person importing should know.
    note: str | None = None


async def import_saves(
    new_call: Callable[[], Call], path: Path, login: str, *, dry_run: bool
) -> AsyncIterator[Outcome]:
    """Raises BadSource, and `unavailable`."""
    game = adopting(new_call().game)
    with closing(Seen()) as seen:
        for entry in sources.entries(path, _INDENT_FACTOR * game.limits.save_bytes + ENVELOPE_BYTES):
            try:
                row = read_row(entry, login)
                if not seen.is_first(row):
                    raise BadRow(
                        f"this id has come up before with the realm {row.realm!r}; the first one counts"
                    )
                with calling(new_call) as call:
                    call.game = game
                    result = await store(call, row, login, dry_run=dry_run)
            except (BadRow, Malformed, Refusal) as error:
                if isinstance(error, Refusal) and error.code == "unavailable":
                    raise
                yield Outcome(entry.where, entry.done, "bad", str(error))
            else:
                yield Outcome(entry.where, entry.done, result, _warning(call, row.id, login))


def _warning(call: Call, player: str, login: str) -> str | None:
    if "import_not_credited" in call.flags:
        return "a premium balance was not credited; see the flags of the kind import_not_credited"
    if login == "device" and (len(player) < _GUESSABLE_LENGTH or player.isdigit()):
        return "a device id like this can be guessed, and whoever sends it gets the account; see --login"
    return None
