"""Subcommands of `grantlane` that act on a deployment. Each module has an `add` for the parser."""
