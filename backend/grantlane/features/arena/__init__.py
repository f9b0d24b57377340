"""The arena: players attack snapshots of each other's teams, and the server fights."""
