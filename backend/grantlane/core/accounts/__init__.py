"""Accounts, and the logins that lead to them."""
