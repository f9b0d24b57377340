"""Bring existing players' saves in."""
