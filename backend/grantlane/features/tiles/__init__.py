"""Tiles: a fixed board of places, which players take from each other with currency, and whose heat decays."""
