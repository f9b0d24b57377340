"""The item table: which uids are live, held or gone, and how a save differs from it."""
