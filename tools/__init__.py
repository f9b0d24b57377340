"""Programs that examine a server from outside. They do not ship in the wheel."""
