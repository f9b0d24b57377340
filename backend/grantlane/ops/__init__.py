"""What the people who run a game use: backups, support, the console, upkeep, usage and imports."""
