"""Fights that the server runs itself: teams from stored saves, and the engine."""
