"""Doors that gather what the console shows."""

from grantlane.web.door import Door

DOORS: list[Door] = []
