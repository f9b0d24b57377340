"""Tokens, bans and the other ways to log in."""
