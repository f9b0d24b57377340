"""Fights that the server runs itself: teams from stored saves, and the engine."""

from grantlane.features.combat.bouts import replay, run
from grantlane.features.combat.loadout import required_team, team_of

__all__ = ["replay", "required_team", "run", "team_of"]
