"""For `grantlane ops`."""

from grantlane.platform.command import ACCOUNT, LIMIT, PLAYER, REQUEST_ID, Command, argument

_BOARD = argument("board", metavar="BOARD")
_PERIOD = argument("--period", help="`previous`, or a day such as 2027-01-31; default: the present one")

COMMANDS = [
    Command("boards", "GET boards", "list the leaderboards"),
    Command(
        "board", "GET board", "a page of one leaderboard", (_BOARD, _PERIOD, LIMIT, argument("--cursor"))
    ),
    Command("scores", "GET scores", "a player's entries on every board", (ACCOUNT,)),
    Command(
        "score",
        "POST scores",
        "count a score",
        (*PLAYER, _BOARD, argument("score", metavar="SCORE", help="put -- before one such as -1e5")),
        key=REQUEST_ID,
    ),
    Command(
        "remove-score",
        "POST scores/remove",
        "take a player off a board",
        (ACCOUNT, _BOARD, _PERIOD),
        key=REQUEST_ID,
        warning="This deletes the entry.",
    ),
]
