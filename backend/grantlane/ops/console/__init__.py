"""Doors that gather what the console shows. They change nothing."""
