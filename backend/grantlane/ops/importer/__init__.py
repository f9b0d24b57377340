"""Bring in the saves of players that a game already has."""
