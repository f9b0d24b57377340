"""`grantlane import`."""

from grantlane.commands.arguments import Commands


def add(commands: Commands) -> None:
    pass
