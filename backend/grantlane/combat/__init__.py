"""Fights that the server runs itself: teams from stored saves, and the engine."""

from grantlane.combat.bouts import run
from grantlane.combat.loadout import required_team, team_of

__all__ = ["required_team", "run", "team_of"]
