"""For `grantlane ops`."""

from grantlane.platform.command import ACCOUNT, Command

COMMANDS = [
    Command("pvpq", "GET pvpq", "who is queued, and the last matches"),
    Command("ratings", "GET ratings", "a player's ratings", (ACCOUNT,)),
]
