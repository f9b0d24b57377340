"""Tools for the author of a game: `check --save`, `advise` and `diff`. None needs a server."""
