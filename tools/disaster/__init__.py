"""Lose the database, and see what the backups bring back."""
