"""Doors for helping players."""
