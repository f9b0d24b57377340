"""Periodic work, and imports."""
