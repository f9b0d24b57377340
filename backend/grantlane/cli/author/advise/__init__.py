"""`grantlane advise`: from consecutive saves to a first game.toml."""
