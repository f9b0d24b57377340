"""Live matches: tickets, pairing, the ready check, turns and reports. Every deadline is on the database's clock."""
