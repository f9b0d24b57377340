"""Balances, and the append-only ledger that they sum from."""
