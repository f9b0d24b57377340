"""For `grantlane ops`."""

from grantlane.platform.command import LIMIT, Command, argument

COMMANDS = [
    Command("tiles", "GET tiles", "the tiles, hottest first", (LIMIT, argument("--cursor"))),
    Command(
        "freeze-tile",
        "POST tiles/freeze",
        "stop a tile from being taken or heated",
        (
            argument("tile", type=int, metavar="TILE"),
            argument("--thaw", dest="frozen", action="store_false", help="undo it"),
        ),
    ),
]
