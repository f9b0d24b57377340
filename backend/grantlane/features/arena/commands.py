"""For `grantlane ops`."""

from grantlane.platform.command import ACCOUNT, Command

COMMANDS = [
    Command("arena", "GET arena", "a player's defence, its hidden rating, and their last fights", (ACCOUNT,)),
]
