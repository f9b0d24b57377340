"""The promises: accounts, saves, grants, items and wallets, all written through the facade."""
