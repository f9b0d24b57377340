"""The page of flags."""

from grantlane.assembly import BUILT_IN

_INTRODUCTION = """\
# Flags

A flag is a note that the server makes about an account when it refuses a request or finds something doubtful. It has no
effect on the player. Read the flags after each release of your game, to catch bugs in the client.

List them with `grantlane ops flags`, in [the console](console.md), or at [`GET /api/ops/flags`](routes.md#monitoring).
The server stores at most one flag for each account, kind and minute, so a count is of minutes and not of requests.

| Kind | Raised when |
|---|---|
| An [error's](errors.md) `code` | A logged-in player's request gets that 4xx error. |
| `game` | The game's [`feature.py`](feature-py.md#the-player) calls `flag`. |
"""


def page() -> str:
    rows = (f"| `{kind}` | {when} |\n" for each in BUILT_IN.features for kind, when in each.flags.items())
    return _INTRODUCTION + "".join(rows)
